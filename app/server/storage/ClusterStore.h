#pragma once

#include "app/server/storage/Database.h"

namespace ty::server {

/// A deleted job's folder on a cluster, which may be out of reach for a long time. Without a folder, `job` is the name
/// of a launch on Kubernetes, whose objects are to go, or a job that Slurm is only to cancel.
struct ClusterRemoval {
    QString job;
    QString cluster;
    QString account;
    QString folder;
};

/// A job that was started with plain sbatch. The row outlasts the job, so that a deleted one is not listed again.
struct ExternalJob {
    QString key; ///< Slurm's ids come round again, so this has the time of submission too.
    QString job;
    QString output;
    QString errors;
};

class ClusterStore {
public:
    explicit ClusterStore(Database& database) : m_database(database) {}

    void addRemoval(const ClusterRemoval& removal);
    QList<ClusterRemoval> removals() const;
    /// Leaves a removal with a folder that has replaced this one meanwhile.
    void markRemoved(const QString& job, const QString& folder);

    void saveExternal(const ExternalJob& external);
    /// By its key, or by the id of its job.
    std::optional<ExternalJob> findExternal(const QString& keyOrJob) const;
    /// Of the jobs that were deleted and that Slurm has long forgotten.
    void pruneExternals();

private:
    Database& m_database;
};

} // namespace ty::server
