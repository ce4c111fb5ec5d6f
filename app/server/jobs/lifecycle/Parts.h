#pragma once

#include "app/server/access/MemberStore.h"
#include "app/server/engines/EngineRegistry.h"
#include "app/server/jobs/files/Snapshots.h"
#include "app/server/jobs/lifecycle/Dispatcher.h"
#include "app/server/storage/ClusterStore.h"

namespace ty::server {

/// What those who look after jobs on clusters work with.
struct ClusterParts {
    Database& database;
    JobStore& store;
    JobRepository& repository;
    Dispatcher& dispatcher;
    LibraryService& library;
    const MemberStore& members;
    const QueuePolicyStore& rules;
    EngineRegistry& engines;
    Snapshots snapshots;
    JobFiles files;

    ClusterStore clusterStore() const { return ClusterStore(database); }

    bool belongsTo(const ClusterConnection& connection, const QString& cluster, const QString& account) const
    {
        return cluster == connection.status().cluster && engines.engineOf(cluster) == connection.status().engine
               && &files.accounts->named(account) == &connection.local();
    }

    /// The unfinished ones: those that have started, oldest first, and then the queue.
    QList<Job> jobsAt(const ClusterConnection& connection) const
    {
        QList<Job> jobs = repository.onClusters();
        jobs.removeIf([&](const Job& job) { return !belongsTo(connection, job.spec.cluster, job.account); });
        const auto waiting = std::ranges::stable_partition(jobs, holdsResources, &Job::status);
        std::ranges::sort(jobs.begin(), waiting.begin(), {}, &Job::listedAt);
        return jobs;
    }
};

} // namespace ty::server
