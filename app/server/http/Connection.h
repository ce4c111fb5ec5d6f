#pragma once

#include "app/server/http/HttpServer.h"
#include "app/server/http/Stream.h"

namespace ty::http {

/// Answers the requests of one client until it goes. Exchanges are made as children of `mainThread`.
void serveConnection(Socket socket, boost::asio::ssl::context* tls, const Handlers& handlers, QObject& mainThread);

} // namespace ty::http
