#include "app/server/api/Router.h"

#include "models/domain/Limits.h"
#include "models/domain/Text.h"

#include <QUuid>

namespace ty::server {
namespace {

constexpr QLatin1String apiRoot("/api/v1");

bool isPublic(const http::Request& request)
{
    return std::ranges::any_of(apiRoutes(), [&request](const Route& route) {
        return route.needs == Needs::Nothing && route.method == request.method && apiRoot + route.path == request.path;
    });
}

Result<http::BodyRule> admitRequest(const http::Request& request, const Tokens& tokens, const QString& scratch)
{
    if (isPublic(request))
        return http::BodyRule{16 * KiB, Tr::tr("A sign-in may be 16 KiB at most.")};
    if (const Result<Caller> caller = tokens.identify(request.headers.value("authorization")); !caller)
        return caller.error();
    if (request.method == "POST" && request.path == apiRoot + "/snapshots") {
        constexpr qint64 tarOverhead = 2 * KiB * limits::snapshotFiles;
        return http::BodyRule{limits::snapshotBytes + tarOverhead,
                              Tr::tr("A snapshot may be %1 at most.").arg(formatSize(limits::snapshotBytes)),
                              scratch + '/' + QUuid::createUuid().toString(QUuid::Id128)};
    }
    if (request.method == "PUT" && request.path == apiRoot + "/paths/content")
        return http::BodyRule{limits::uploadPiece,
                              Tr::tr("A piece of a file may be %1 at most.").arg(formatSize(limits::uploadPiece))};
    return http::BodyRule{limits::documentBytes,
                          Tr::tr("A request may be %1 at most.").arg(formatSize(limits::documentBytes))};
}

/// Gives what stands for each `{…}`, if the path fits.
std::optional<QStringList> matchPath(const QString& pattern, const QString& path)
{
    const QStringList wanted = (apiRoot + pattern).split('/');
    const QStringList given = path.split('/');
    if (wanted.size() != given.size())
        return std::nullopt;
    QStringList ids;
    for (qsizetype i = 0; i < wanted.size(); ++i) {
        if (wanted[i].startsWith('{'))
            ids << given[i];
        else if (wanted[i] != given[i])
            return std::nullopt;
    }
    return ids;
}

Result<> authorize(Needs needs, RouteCall& call)
{
    const Member& member = call.member;
    if (needs == Needs::Nothing || needs == Needs::Member)
        return {};
    if (needs == Needs::Admin || needs == Needs::Work)
        return forbid(needs == Needs::Admin ? member.whyNotAdmin() : member.whyNotWork());
    const Result<Job> job = call.services.jobs.findSeenBy(member, call.id);
    if (!job)
        return job.error();
    call.job = *job;
    // What a plain sbatch job prints was never meant for a project.
    if (needs == Needs::SeeJob && job->external && call.exchange.request().path.contains("/log"))
        needs = Needs::EnterJob;
    return forbid(needs == Needs::ControlJob ? member.whyNotControl(job->owner, job->spec.project)
                  : needs == Needs::EnterJob ? member.whyNotEnter(job->owner, job->spec.project)
                                             : std::nullopt);
}

/// Also ends the exchange as soon as its token ends, or its member loses a right.
Result<std::pair<Caller, Member>> recognize(const Services& services, http::Exchange& exchange)
{
    if (isPublic(exchange.request()))
        return {};
    // Again, since the token may have been revoked while the body came.
    const Result<Caller> caller = services.tokens.identify(exchange.request().headers.value("authorization"));
    if (!caller)
        return caller.error();
    const std::optional<Member> member = services.members.find(caller->member);
    if (!member || member->disabled)
        return Error{ErrorCode::Unauthorized,
                     Tr::tr("An admin has disabled the member %1.").arg(inQuotes(caller->member))};
    services.tokens.bind(*caller, &exchange);
    QObject::connect(&services.members, &Members::changed, &exchange,
                     [&exchange, name = member->name](const Member& before, const Member& after) {
                         if (before.name == name && !after.covers(before))
                             exchange.deleteLater();
                     });
    return std::pair(*caller, *member);
}

Result<> callRoute(const Route& route, RouteCall call)
{
    for (const auto& [name, value] : call.exchange.request().queryItems) {
        if (!route.parameters.contains(name))
            return Error::at(
                {{name, Tr::tr("This route has no such parameter.")
                            + (route.parameters.isEmpty() ? QString() : suggestion(name, route.parameters))}});
    }
    try {
        const Result<> allowed = authorize(route.needs, call);
        return allowed ? route.handle(call) : allowed;
    } catch (const std::exception& exception) {
        qWarning("%s %s: %s", route.method.constData(), qUtf8Printable(route.path), exception.what());
        return Error{ErrorCode::Internal, Tr::tr("The server could not answer: %1").arg(fromUtf8(exception.what()))};
    }
}

void handleRequest(const Services& services, http::Exchange& exchange)
{
    const http::Request& request = exchange.request();
    const Result<std::pair<Caller, Member>> who = recognize(services, exchange);
    if (!who) {
        exchange.respond(http::Response::problem(who.error()));
        return;
    }

    QByteArrayList allowed;
    for (const Route& route : apiRoutes()) {
        const std::optional<QStringList> ids = matchPath(route.path, request.path);
        if (ids && route.method == request.method) {
            if (const Result<> result = callRoute(route, {services, exchange, who->first, who->second, *ids}); !result)
                exchange.respond(http::Response::problem(result.error()));
            return;
        }
        if (ids)
            allowed << route.method;
    }
    if (allowed.isEmpty()) {
        exchange.respond(http::Response::problem(
            {ErrorCode::NotFound,
             Tr::tr("There is no route %1. See /api/v1/openapi.yaml.").arg(inQuotes(request.path))}));
        return;
    }
    http::Response refusal =
        http::Response::problem({ErrorCode::MethodNotAllowed, Tr::tr("This route takes %1.").arg(allowed.join(", "))});
    refusal.headers.emplace_back("Allow", allowed.join(", "));
    exchange.respond(refusal);
}

} // namespace

const QList<Route>& apiRoutes()
{
    static const QList<Route> routes = jobRoutes() + lifeCycleRoutes() + logRoutes() + telemetryRoutes() + curveRoutes()
                                       + fileRoutes() + viewerRoutes() + terminalRoutes() + libraryRoutes()
                                       + queueRoutes() + clusterRoutes() + usageRoutes() + accessRoutes()
                                       + memberRoutes() + signInRoutes() + pathRoutes() + serverRoutes();
    return routes;
}

http::Handlers apiHandlers(const Services& services)
{
    return {[&tokens = services.tokens, scratch = services.files.data.scratch()](const http::Request& request) {
                return admitRequest(request, tokens, scratch);
            },
            [&services](http::Exchange& exchange) { handleRequest(services, exchange); }};
}

} // namespace ty::server
