#pragma once

#include "app/server/access/MemberStore.h"
#include "app/server/jobs/lifecycle/Dispatcher.h"
#include "app/server/engines/EngineRegistry.h"
#include "app/server/jobs/files/Snapshots.h"
#include "app/server/storage/ClusterStore.h"

namespace ty::server {

/// What those who look after jobs on clusters work with.
struct ClusterParts {
    Database& database;
    JobStore& store;
    JobLedger& ledger;
    Dispatcher& dispatcher;
    LibraryService& library;
    const Members& members;
    const RuleBook& rules;
    Sites& sites;
    Snapshots snapshots;
    JobFiles files;

    ClusterStore clusterStore() const { return ClusterStore(database); }

    bool belongsTo(const Site& site, const QString& cluster, const QString& account) const
    {
        return cluster == site.status().cluster && sites.engineOf(cluster) == site.status().engine
               && &files.accounts->named(account) == &site.local();
    }

    /// The unfinished ones: those that have started, oldest first, and then the queue.
    QList<Job> jobsAt(const Site& site) const
    {
        QList<Job> jobs = ledger.onClusters();
        jobs.removeIf([&](const Job& job) { return !belongsTo(site, job.spec.cluster, job.account); });
        const auto waiting = std::ranges::stable_partition(jobs, holdsResources, &Job::status);
        std::ranges::sort(jobs.begin(), waiting.begin(), {}, &Job::listedAt);
        return jobs;
    }
};

} // namespace ty::server
