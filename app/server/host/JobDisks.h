#pragma once

#include "models/core/DataFolder.h"
#include "models/core/Result.h"

#include <mutex>

namespace ty::server {

/// The folders that have a `jobs` and a `snapshots`: the data folder, and each that has been chosen for new jobs since.
/// A job or a snapshot stays where it began. Any thread may call this.
class JobDisks {
public:
    explicit JobDisks(const DataFolder& data);

    /// The one for new jobs is last.
    QList<DataFolder> all() const;
    DataFolder current() const { return all().last(); }

    QString jobFolder(const QString& id) const { return find("/jobs/" + id); }
    QString snapshotFolder(const QString& id) const { return find("/snapshots/" + id); }

    /// Makes the folder fit for jobs, or says why it is not. On a team server, members get their own folders in it.
    Result<> prepare(const QString& folder, bool isTeam) const;
    /// New jobs go to this prepared folder, also after a restart.
    Result<> choose(const QString& folder);

private:
    QString find(const QString& entry) const;

    DataFolder m_data;
    mutable std::mutex m_mutex;
    QList<DataFolder> m_disks;
};

} // namespace ty::server
