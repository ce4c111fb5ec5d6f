#pragma once

#include "app/server/jobs/lifecycle/JobRepository.h"
#include "app/server/engines/EngineRegistry.h"
#include "app/server/jobs/files/Snapshots.h"

namespace ty::server {

/// Removes the files of purged jobs, and the checkpoints that a Stop has discarded.
class JobSweeper : public QObject {
    Q_OBJECT

public:
    JobSweeper(JobStore& store, JobLedger& ledger, Sites& sites, Snapshots snapshots, JobFiles files);

    /// The files of jobs that are purged from now on stay until `holder` is destroyed.
    void keepFilesFor(QObject* holder);

private:
    void removeFiles(const QString& id);
    void discardCheckpoints(const Job& changed);

    JobStore& m_store;
    JobLedger& m_ledger;
    Sites& m_sites;
    Snapshots m_snapshots;
    JobFiles m_files;
    QHash<QString, QString> m_snapshotsOfRemoved;
    int m_keepers = 0;
};

} // namespace ty::server
