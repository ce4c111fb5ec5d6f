#include "app/server/api/Router.h"

#include "app/server/api/Link.h"
#include "app/server/host/Log.h"
#include "app/server/jobs/actions/JobService.h"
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
    QByteArrayList otherMethods; ///< If there is no route: the methods that the path does take.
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
    TRY(to.dialect->identify(request, tokens, false));
    if (request.method == "POST" && request.path == apiRoot + "/snapshots") {
        constexpr qint64 tarOverhead = 2 * KiB * limits::snapshotFiles;
        return http::BodyRule{limits::snapshotBytes + tarOverhead,
                              Tr::tr("A snapshot may be %1 at most.").arg(formatSize(limits::snapshotBytes)),
                              data.newScratchPath()};
    }
    if (request.method == "POST" && request.path == apiRoot + "/imports")
        return http::BodyRule{GiB, Tr::tr("A run's results may be %1 at most.").arg(formatSize(GiB)),
                              data.newScratchPath()};
    if (request.method == "PUT" && request.path == apiRoot + "/paths/content")
        return http::BodyRule{limits::uploadPiece,
                              Tr::tr("A piece of a file may be %1 at most.").arg(formatSize(limits::uploadPiece))};
    return http::BodyRule{limits::documentBytes,
                          Tr::tr("A request may be %1 at most.").arg(formatSize(limits::documentBytes))};
}

Result<> authorize(const Destination& to, RouteCall& call, const JobService& jobs)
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
    const Result<Job> job = jobs.findSeenBy(member, call.id);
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
Result<Member> recognize(const ServiceRegistry& services, http::Exchange& exchange, const Caller& caller)
{
    const std::optional<Member> member = services.get<MemberStore>().find(caller.member);
    if (!member || member->disabled)
        return Error{ErrorCode::Unauthorized,
                     Tr::tr("An admin has disabled the member %1.").arg(inQuotes(caller.member))};
    services.get<Tokens>().bind(caller, &exchange);
    QObject::connect(&services.get<MemberStore>(), &MemberStore::changed, &exchange,
                     [&exchange, name = member->name](const Member& before, const Member& after) {
                         if (before.name == name && !after.covers(before))
                             exchange.deleteLater();
                     });
    return *member;
}

Handled callRoute(const ServiceRegistry& services, Destination to, http::Exchange& exchange, Caller caller,
                  Member member)
{
    const RequestBasics basics{services.get<Database>(), services.get<AuditLog>(), services.get<LibraryService>(),
                               services.get<JobFiles>()};
    RouteCall call(basics, exchange, std::move(caller), std::move(member), to.ids);
    const Route& route = *to.route;
    for (const auto& [name, value] : exchange.request().queryItems) {
        if (route.parameters.contains(name) || to.dialect->ignoresUnknownParameters)
            continue;
        const QString hint = route.parameters.isEmpty() ? QString() : suggestion(name, route.parameters);
        co_return Error::at({{name, Tr::tr("This route has no such parameter.") + hint}});
    }
    CO_TRY(authorize(to, call, services.get<JobService>()));
    co_return co_await route.handle(call, services);
}

Handled followLink(RouteCall& call, const ServiceRegistry& services)
{
    const Link link = CO_TRY(Link::open(call.id, call.libraries.vault(), now()));
    if (!services.get<Tokens>().hasLastedSince(link.maker, link.madeAt))
        co_return Error{ErrorCode::Forbidden, Tr::tr("The token that made this link has ended. Ask for a new link.")};
    const Member member = CO_TRY(recognize(services, call.exchange, link.maker));
    call.exchange.retarget((apiRoot + link.target).toUtf8());
    call.exchange.present(link.contentType.toUtf8(), link.fileName);
    const Destination to = destinationOf(call.exchange.request(), {});
    if (!to.route)
        co_return Error{ErrorCode::NotFound, Tr::tr("This link leads nowhere any more.")};
    co_return co_await callRoute(services, to, call.exchange, link.maker, member);
}

Result<> refuseUnknownRoute(http::Exchange& exchange, const Destination& to)
{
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

Handled handleRequest(const ServiceRegistry& services, http::Exchange& exchange, Destination to)
{
    if (to.isPublic())
        co_return co_await callRoute(services, to, exchange, Caller(), Member());
    // The token is checked again, since it may have been revoked while the body came.
    const Caller caller = CO_TRY(to.dialect->identify(exchange.request(), services.get<Tokens>(), true));
    const Member member = CO_TRY(recognize(services, exchange, caller));
    if (!to.route)
        co_return refuseUnknownRoute(exchange, to);
    co_return co_await callRoute(services, to, exchange, caller, member);
}

Async<> answer(const ServiceRegistry& services, http::Exchange& exchange, Destination to)
{
    const Owner client(&exchange);
    Result<> outcome;
    try {
        outcome = co_await handleRequest(services, exchange, to);
    } catch (const std::exception& exception) {
        qCWarning(logApi, "%s failed: %s",
                  to.route ? forLog(to.route->method + ' ' + to.route->path).data() : "A request", exception.what());
        outcome = Error{ErrorCode::Internal, Tr::tr("The server could not answer: %1").arg(fromUtf8(exception.what()))};
    }
    if (!outcome && client)
        exchange.respond(http::Response::problem(outcome.error()));
}

} // namespace

Result<Caller> identifyBearer(const http::Request& request, const Tokens& tokens, bool)
{
    return tokens.identifyBearer(request.headers.value("authorization"));
}

const QList<Route>& apiRoutes()
{
    static const QList<Route> routes = jobRoutes() + jobActionRoutes() + webhookRoutes() + logRoutes()
                                       + telemetryRoutes() + curveRoutes() + resultRoutes() + fileRoutes()
                                       + viewerRoutes() + terminalRoutes() + libraryRoutes() + queueRoutes()
                                       + quotaRoutes() + nodeRoutes() + clusterRoutes() + usageRoutes() + accessRoutes()
                                       + memberRoutes() + signInRoutes() + pathRoutes() + serverRoutes()
                                       + QList<Route>{{"GET", "/links/{key}", Needs::Nothing, {}, followLink}};
    return routes;
}

http::Handlers apiHandlers(const ServiceRegistry& services, const QList<const Dialect*>& others)
{
    return {
        [&tokens = services.get<Tokens>(), data = services.get<JobFiles>().data, others](const http::Request& request) {
            return admitRequest(request, destinationOf(request, others), tokens, data);
        },
        [&services, others](http::Exchange& exchange) {
            spawn(answer(services, exchange, destinationOf(exchange.request(), others)));
        },
        [others](const http::Request& request, const http::Response& refusal) {
            http::Response reworded = destinationOf(request, others).dialect->refusal(*refusal.error);
            reworded.headers = refusal.headers;
            return reworded;
        }};
}

} // namespace ty::server
