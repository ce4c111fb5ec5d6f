#pragma once

#include "app/server/jobs/JobService.h"
#include "models/domain/Background.h"
#include "models/domain/Usage.h"

namespace ty::server {

/// Measures what the jobs and the download cache take of the disk, and removes what an admin has chosen.
struct DiskService {
    const JobStore& store;
    const JobLedger& ledger;
    JobService& jobs;
    JobFiles files;

    /// Takes the list of jobs now. The function that it gives walks their folders, and belongs on a worker thread.
    std::function<DiskUse(const Cancelled&)> survey() const;
    /// What has been started or used again since the preview stays.
    CleanUp cleanUp(const CleanUp& wanted, const std::function<void(const Job&)>& deleted) const;

private:
    QSet<QString> sourcesInUse() const;
    Result<Job> removeJob(const QString& id) const;
    Result<> removeSource(const QString& id) const;
};

} // namespace ty::server
