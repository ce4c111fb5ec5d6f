#pragma once

#include "app/server/jobs/actions/JobTrash.h"
#include "models/core/Background.h"
#include "models/domain/queue/Usage.h"

namespace ty::server {

/// Measures what the jobs and the download cache take of the disk, and removes what an admin has chosen.
struct DiskService {
    const JobStore& store;
    JobRepository& repository;
    JobTrash& trash;
    JobFiles files;

    /// The function that it gives walks the jobs' folders, and belongs on a worker thread.
    std::function<Result<DiskUse>(const Cancelled&)> survey() const;
    /// What has been started or used again since the preview stays, and so does a job whose export failed.
    /// The other jobs are purged, since the trash would free no space.
    Async<Result<CleanUp>> cleanUp(Owner owner, CleanUp wanted, std::function<void(const Job&)> deleted) const;
    /// New jobs and snapshots go there. The others stay where they are.
    Result<> chooseJobsFolder(const QString& folder) const;

private:
    QSet<QString> sourcesInUse() const;
    Result<Job> removeJob(const QString& id, const FileUsers& users) const;
    Result<> removeSource(const QString& id) const;
};

} // namespace ty::server
