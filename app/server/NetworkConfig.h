#pragma once

#include "app/server/TeamConfig.h"
#include "app/server/http/HttpServer.h"
#include "app/server/viewers/RunningViewer.h"
#include "app/server/webhooks/TargetRule.h"

namespace ty::server {

/// How the server is reached, and what it may reach.
struct NetworkConfig {
    http::Endpoint endpoint;
    LinkPorts links;
    TargetRule webhooks;
    QString fingerprint;

    static NetworkConfig personal(quint16 port) { return {{.port = port}, {}, TargetRule::fromEnvironment()}; }
    /// Reads the certificate and its key.
    static Result<NetworkConfig> of(const TeamConfig& config);

    /// For a client on the same computer.
    QString localUrl(quint16 port) const;
};

} // namespace ty::server
