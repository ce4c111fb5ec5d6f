#include "app/server/api/Router.h"

#include "app/server/api/Link.h"
#include "models/core/Limits.h"
#include "models/core/Text.h"

namespace ty::server {
namespace {

constexpr QLatin1String apiRoot("/api/v1");

const Dialect& ownDialect()
{
    static const Dialect dialect{apiRoot, {}, apiRoutes(), identifyBearer, http::Response::problem, false};
    return dialect;
}

/// Where a request leads.
struct Destination {
    const Dialect* dialect = nullptr;
    const Route* route = nullptr;
    QByteArrayList otherMethods; ///< That its path takes, if there is no route.
    QStringList ids;             ///< What stands for each `{…}`.
    std::optional<QString> project;

    bool isPublic() const { return route && route->needs == Needs::Nothing; }
};

std::optional<Destination> matchPath(const Dialect& dialect, const Route& route, const QStringList& given)
{
    Destination found{&dialect, &route};
    qsizetype i = 0;
    for (const QStringView text : {QStringView(dialect.root), QStringView(route.path)}) {
        for (const QStringView wanted : text.tokenize(u'/', Qt::SkipEmptyParts)) {
            ++i;
            if (i == given.size() || (!wanted.startsWith('{') && wanted != given[i]))
                return std::nullopt;
            if (wanted == u"{project}")
                found.project = given[i];
            else if (wanted.startsWith('{'))
                found.ids << given[i];
        }
    }
    return i + 1 == given.size() && given.first().isEmpty() ? std::optional(found) : std::nullopt;
}

Destination destinationOf(const http::Request& request, const QList<const Dialect*>& others)
{
    const QStringList parts = request.path.split('/');
    for (const Dialect* dialect : request.path.startsWith(apiRoot) ? QList{&ownDialect()} : others) {
        QByteArrayList methods;
        for (const Route& route : dialect->routes) {
            const std::optional<Destination> found = matchPath(*dialect, route, parts);
            if (found && route.method == request.method)
                return *found;
            if (found)
                methods << route.method;
        }
        if (!methods.isEmpty())
            return {dialect, nullptr, methods};
    }
    for (const Dialect* dialect : others) {
        if (std::ranges::any_of(dialect->territory,
                                [&request](const QString& start) { return request.path.startsWith(start); }))
            return {dialect};
    }
    return {&ownDialect()};
}

Result<http::BodyRule> admitRequest(const http::Request& request, const Destination& to, const Tokens& tokens,
                                    const DataFolder& data)
{
    if (to.isPublic())
        return http::BodyRule{16 * KiB, Tr::tr("A sign-in may be 16 KiB at most.")};
    if (const Result<Caller> caller = to.dialect->identify(request, tokens, false); !caller)
        return caller.error();
    if (request.method == "POST" && request.path == apiRoot + "/snapshots") {
        constexpr qint64 tarOverhead = 2 * KiB * limits::snapshotFiles;
        return http::BodyRule{limits::snapshotBytes + tarOverhead,
                              Tr::tr("A snapshot may be %1 at most.").arg(formatSize(limits::snapshotBytes)),
                              data.newScratchPath()};
    }
    if (request.method == "PUT" && request.path == apiRoot + "/paths/content")
        return http::BodyRule{limits::uploadPiece,
                              Tr::tr("A piece of a file may be %1 at most.").arg(formatSize(limits::uploadPiece))};
    return http::BodyRule{limits::documentBytes,
                          Tr::tr("A request may be %1 at most.").arg(formatSize(limits::documentBytes))};
}

Result<> authorize(const Destination& to, RouteCall& call)
{
    const Member& member = call.member;
    const Needs needs = to.route->needs;
    if (to.project) {
        const Result<LibraryItem> project = call.library().identified(LibraryKind::Project, *to.project);
        if (!project)
            return project.error().orAt("project");
        call.scope = project->name;
    }
    if (needs == Needs::Nothing || needs == Needs::Member)
        return {};
    if (needs == Needs::Admin || needs == Needs::Work)
        return forbid(needs == Needs::Admin ? member.whyNotAdmin() : member.whyNotWork());
    const Result<Job> job = call.services.jobs.findSeenBy(member, call.id);
    if (!job)
        return to.dialect == &ownDialect() ? job.error() : job.error().orAt("id");
    if (to.project && job->spec.project != call.scope)
        return Error{ErrorCode::NotFound,
                     Tr::tr("The job %1 belongs to the project %2.").arg(job->id, inQuotes(job->spec.project))};
    call.job = *job;
    if (needs == Needs::SeeJob || needs == Needs::ReadLog)
        return needs == Needs::ReadLog ? call.checkLogRight() : Result<>();
    return forbid(needs == Needs::ControlJob ? member.whyNotControl(job->owner, job->spec.project)
                                             : member.whyNotEnter(job->owner, job->spec.project));
}

/// Also ends the exchange as soon as the caller's token ends, or their member loses a right.
Result<Member> recognize(const Services& services, http::Exchange& exchange, const Caller& caller)
{
    const std::optional<Member> member = services.members.find(caller.member);
    if (!member || member->disabled)
        return Error{ErrorCode::Unauthorized,
                     Tr::tr("An admin has disabled the member %1.").arg(inQuotes(caller.member))};
    services.tokens.bind(caller, &exchange);
    QObject::connect(&services.members, &MemberStore::changed, &exchange,
                     [&exchange, name = member->name](const Member& before, const Member& after) {
                         if (before.name == name && !after.covers(before))
                             exchange.deleteLater();
                     });
    return *member;
}

Result<> callRoute(const Destination& to, RouteCall call)
{
    const Route& route = *to.route;
    for (const auto& [name, value] : call.exchange.request().queryItems) {
        if (!route.parameters.contains(name) && !to.dialect->ignoresUnknownParameters)
            return Error::at(
                {{name, Tr::tr("This route has no such parameter.")
                            + (route.parameters.isEmpty() ? QString() : suggestion(name, route.parameters))}});
    }
    try {
        const Result<> allowed = authorize(to, call);
        return allowed ? route.handle(call) : allowed;
    } catch (const std::exception& exception) {
        qWarning("%s %s: %s", route.method.constData(), qUtf8Printable(route.path), exception.what());
        return Error{ErrorCode::Internal, Tr::tr("The server could not answer: %1").arg(fromUtf8(exception.what()))};
    }
}

Result<> followLink(RouteCall& call)
{
    const Result<Link> link = Link::open(call.id, call.services.library.vault(), now());
    if (link && !call.services.tokens.hasLastedSince(link->maker, link->madeAt))
        return Error{ErrorCode::Forbidden, Tr::tr("The token that made this link has ended. Ask for a new link.")};
    const Result<Member> member = link ? recognize(call.services, call.exchange, link->maker) : link.error();
    if (!member)
        return member.error();
    call.exchange.retarget((apiRoot + link->target).toUtf8());
    call.exchange.present(link->contentType.toUtf8(), link->fileName);
    const Destination to = destinationOf(call.exchange.request(), {});
    if (!to.route)
        return Error{ErrorCode::NotFound, Tr::tr("This link leads nowhere any more.")};
    return callRoute(to, {call.services, call.exchange, link->maker, *member, to.ids});
}

Result<> handleRequest(const Services& services, http::Exchange& exchange, const Destination& to)
{
    if (to.isPublic())
        return callRoute(to, {services, exchange, {}, {}, to.ids});
    // Again, since the token may have been revoked while the body came.
    const Result<Caller> caller = to.dialect->identify(exchange.request(), services.tokens, true);
    const Result<Member> member = caller ? recognize(services, exchange, *caller) : caller.error();
    if (!member)
        return member.error();
    if (to.route)
        return callRoute(to, {services, exchange, *caller, *member, to.ids});
    if (to.otherMethods.isEmpty())
        return Error{ErrorCode::NotFound,
                     Tr::tr("There is no route %1.").arg(inQuotes(exchange.request().path))
                         + (to.dialect == &ownDialect() ? Tr::tr(" See /api/v1/openapi.yaml.") : QString())};
    const QByteArray allowed = to.otherMethods.join(", ");
    http::Response refusal =
        http::Response::problem({ErrorCode::MethodNotAllowed, Tr::tr("This route takes %1.").arg(allowed)});
    refusal.headers.emplace_back("Allow", allowed);
    exchange.respond(refusal);
    return {};
}

} // namespace

Result<Caller> identifyBearer(const http::Request& request, const Tokens& tokens, bool)
{
    return tokens.identifyBearer(request.headers.value("authorization"));
}

const QList<Route>& apiRoutes()
{
    static const QList<Route> routes =
        jobRoutes() + jobActionRoutes() + webhookRoutes() + logRoutes() + telemetryRoutes() + curveRoutes()
        + fileRoutes() + viewerRoutes() + terminalRoutes() + libraryRoutes() + queueRoutes() + quotaRoutes()
        + nodeRoutes() + clusterRoutes() + usageRoutes() + accessRoutes() + memberRoutes() + signInRoutes()
        + pathRoutes() + serverRoutes() + QList<Route>{{"GET", "/links/{key}", Needs::Nothing, {}, followLink}};
    return routes;
}

http::Handlers apiHandlers(const Services& services, const QList<const Dialect*>& others)
{
    return {[&tokens = services.tokens, data = services.files.data, others](const http::Request& request) {
                return admitRequest(request, destinationOf(request, others), tokens, data);
            },
            [&services, others](http::Exchange& exchange) {
                if (const Result<> result =
                        handleRequest(services, exchange, destinationOf(exchange.request(), others));
                    !result)
                    exchange.respond(http::Response::problem(result.error()));
            },
            [others](const http::Request& request, const http::Response& refusal) {
                http::Response reworded = destinationOf(request, others).dialect->refusal(*refusal.error);
                reworded.headers = refusal.headers;
                return reworded;
            }};
}

} // namespace ty::server
