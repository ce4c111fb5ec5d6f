#pragma once

#include "models/core/Async.h"
#include "models/core/DataFolder.h"
#include "models/domain/access/ServerInfo.h"

namespace ty {

bool isLoopbackHost(const QString& host);

/// Knows where the server is, and how to start a personal one.
struct ServerLocator {
    DataFolder data;
    QString serverProgram;
    std::optional<ServerAddress> remote;

    /// That of the standard data folder.
    static ServerLocator personal();
    /// From TRAINYARD_URL, TRAINYARD_TOKEN and TRAINYARD_FINGERPRINT if the first is set, else the personal server.
    static ServerLocator standard();

    bool isPersonal() const { return !remote; }
    /// What `~` stands for in a path on the server. Another computer is left to expand it.
    QString home() const { return remote ? "~" : QString(); }
    /// Whether some server holds the data folder's lock.
    bool isLocked() const;
    /// Trusts server.json only while its writer holds the lock. Another program may have a dead server's port.
    Result<ServerAddress> find() const;
    /// Starts the personal server if none is running.
    Call<> ensureRunning() const;
};

} // namespace ty
