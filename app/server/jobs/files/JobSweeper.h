#pragma once

#include "app/server/engines/EngineRegistry.h"
#include "app/server/jobs/files/Snapshots.h"
#include "app/server/jobs/lifecycle/JobRepository.h"

namespace ty::server {

/// Removes the files of purged jobs, and the checkpoints that a Stop has discarded.
class JobSweeper : public QObject {
    Q_OBJECT

public:
    JobSweeper(JobStore& store, JobRepository& repository, EngineRegistry& engines, Snapshots snapshots,
               JobFiles files);

    /// The files of jobs that are purged from now on stay until `holder` is destroyed.
    void keepFilesFor(QObject* holder);

private:
    void removeFiles(const QString& id);
    void discardCheckpoints(const Job& changed);

    JobStore& m_store;
    JobRepository& m_repository;
    EngineRegistry& m_engines;
    Snapshots m_snapshots;
    JobFiles m_files;
    QHash<QString, QString> m_snapshotsOfRemoved;
    int m_holders = 0;
};

} // namespace ty::server
