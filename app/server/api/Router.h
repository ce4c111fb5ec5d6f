#pragma once

#include "app/server/api/Route.h"
#include "app/server/http/HttpServer.h"

namespace ty::server {

/// Every route. The tests hold this list against resources/openapi.yaml.
const QList<Route>& apiRoutes();

/// Checks the token and the size of each request, and hands it to its route.
http::Handlers apiHandlers(const Services& services);

} // namespace ty::server
