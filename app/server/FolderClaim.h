#pragma once

#include "app/common/system/File.h"
#include "models/core/DataFolder.h"
#include "models/core/Result.h"

#include <QFileSystemWatcher>
#include <QTimer>

namespace ty::server {

/// Keeps a data folder to one server, for as long as this exists.
class FolderClaim {
public:
    explicit FolderClaim(DataFolder data) : m_data(std::move(data)) {}

    /// Makes the folder and takes its locks. Conflict means that another server has it. A team's folder is never taken
    /// for a personal one, or its jobs would run as the server's account.
    Result<> take(bool isTeam);
    /// Writes the address file. From then on it and the lock file come back if they are removed, and the event loop
    /// ends if the database is.
    Result<> publish(const QByteArray& address);
    /// While jobs run, the folder stays this computer's.
    void withdraw(bool jobsRun);

private:
    bool lock();
    void mend();

    DataFolder m_data;
    sys::File m_lockFile; ///< Tells clients which process is the server.
    sys::File m_folder;   ///< Its lock holds even if the lock file is removed.
    sys::File m_database;
    QByteArray m_address;
    QFileSystemWatcher m_watcher;
    QTimer m_settling;
};

} // namespace ty::server
