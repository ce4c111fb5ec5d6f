#pragma once

#include "app/server/api/RouteCall.h"

namespace ty::server {

/// What the router checks before a route is called. A route may ask for more.
enum class Needs {
    Admin,
    Nothing,
    Member,
    Work, ///< To be a researcher somewhere, with a Unix account.
    SeeJob,
    ReadLog,
    ControlJob,
    EnterJob,
};

struct Route {
    QByteArray method;
    QString path; ///< Below its dialect's root.
    Needs needs = Needs::Admin;
    QStringList parameters; ///< Of the query. Any other is refused, since it is likely a slip.
    /// Answers through the exchange, now or later, or returns the refusal.
    std::function<Result<>(RouteCall&)> handle;
};

/// For the routes that need a right to a job.
inline std::function<Result<>(RouteCall&)> withJob(Result<> (*handle)(RouteCall&, const Job&))
{
    return [handle](RouteCall& call) { return handle(call, call.job); };
}

QList<Route> jobRoutes();
QList<Route> jobActionRoutes();
QList<Route> webhookRoutes();
QList<Route> logRoutes();
QList<Route> telemetryRoutes();
QList<Route> curveRoutes();
QList<Route> fileRoutes();
QList<Route> viewerRoutes();
QList<Route> terminalRoutes();
QList<Route> libraryRoutes();
QList<Route> queueRoutes();
QList<Route> quotaRoutes();
QList<Route> nodeRoutes();
QList<Route> clusterRoutes();
QList<Route> usageRoutes();
QList<Route> accessRoutes();
QList<Route> memberRoutes();
QList<Route> signInRoutes();
QList<Route> pathRoutes();
QList<Route> serverRoutes();

} // namespace ty::server
