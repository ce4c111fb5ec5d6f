#pragma once

#include "models/core/Result.h"

namespace ty::server {

/// The config file of a team server. docs/admin.md describes its keys.
struct TeamConfig {
    QString dataFolder = "/var/lib/trainyard";
    QString listen = "127.0.0.1";
    std::optional<int> port = 8443;
    QString certificate;
    QString key;
    QString viewerPorts;
    QStringList webhookAllow;

    /// Refuses one that would serve a network without TLS.
    static Result<TeamConfig> read(const QString& file);
    /// Both 0 for any free port.
    std::pair<int, int> viewerRange() const;
};

} // namespace ty::server
