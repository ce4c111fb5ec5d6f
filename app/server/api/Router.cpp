#include "app/server/api/Router.h"

#include "models/domain/Limits.h"
#include "models/domain/Text.h"

#include <QUuid>

namespace ty::server {
namespace {

constexpr QLatin1String apiRoot("/api/v1");

Result<http::BodyRule> admitRequest(const http::Request& request, const Tokens& tokens, const QString& scratch)
{
    if (const Result<Caller> caller = tokens.identify(request.headers.value("authorization")); !caller)
        return caller.error();
    if (request.method == "POST" && request.path == apiRoot + "/snapshots") {
        constexpr qint64 tarOverhead = 2 * KiB * limits::snapshotFiles;
        return http::BodyRule{limits::snapshotBytes + tarOverhead,
                              Tr::tr("A snapshot may be %1 at most.").arg(formatSize(limits::snapshotBytes)),
                              scratch + '/' + QUuid::createUuid().toString(QUuid::Id128)};
    }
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

Result<> callRoute(const Route& route, RouteCall call)
{
    for (const auto& [name, value] : call.exchange.request().queryItems) {
        if (!route.parameters.contains(name))
            return Error::at(
                {{name, Tr::tr("This route has no such parameter.")
                            + (route.parameters.isEmpty() ? QString() : suggestion(name, route.parameters))}});
    }
    try {
        return route.handle(call);
    } catch (const std::exception& exception) {
        qWarning("%s %s: %s", route.method.constData(), qUtf8Printable(route.path), exception.what());
        return Error{ErrorCode::Internal, Tr::tr("The server could not answer: %1").arg(fromUtf8(exception.what()))};
    }
}

void handleRequest(const Services& services, http::Exchange& exchange)
{
    const http::Request& request = exchange.request();
    // Again, since the token may have been revoked while the body came.
    const Result<Caller> caller = services.tokens.identify(request.headers.value("authorization"));
    if (!caller) {
        exchange.respond(http::Response::problem(caller.error()));
        return;
    }
    services.tokens.bind(*caller, &exchange);
    QByteArrayList allowed;
    for (const Route& route : apiRoutes()) {
        const std::optional<QStringList> ids = matchPath(route.path, request.path);
        if (ids && route.method == request.method) {
            if (const Result<> result = callRoute(route, {services, exchange, *caller, *ids}); !result)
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
                                       + queueRoutes() + usageRoutes() + accessRoutes() + serverRoutes();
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
