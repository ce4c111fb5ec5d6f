#pragma once

#include "app/server/access/Tokens.h"
#include "app/server/api/Route.h"
#include "app/server/http/HttpServer.h"

namespace ty::server {

/// Routes with their own ways of signing in and of refusing. Our own API is one.
struct Dialect {
    QString root; ///< What its routes' paths lie below.
    /// Paths that begin so get its refusal if no dialect has a route for them.
    QStringList territory;
    QList<Route> routes;
    /// Called on the network thread before the body has come, and on the main thread with the body.
    std::function<Result<Caller>(const http::Request&, const Tokens&, bool hasBody)> identify;
    /// Runs on the network thread.
    std::function<http::Response(const Error&)> refusal;
    bool ignoresUnknownParameters = true;
};

/// From the Authorization header.
Result<Caller> identifyBearer(const http::Request& request, const Tokens& tokens, bool hasBody);

/// Every route of our own API. The tests hold this list against resources/openapi.yaml.
const QList<Route>& apiRoutes();

/// Checks the token and the size of each request, and hands it to its route.
http::Handlers apiHandlers(const ServiceRegistry& services, const QList<const Dialect*>& others);

} // namespace ty::server
