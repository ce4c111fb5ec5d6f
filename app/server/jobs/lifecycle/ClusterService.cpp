#include "app/server/jobs/lifecycle/ClusterService.h"

#include "app/server/library/ComputeCards.h"
#include "app/server/jobs/submit/EnvironmentBuild.h"
#include "app/server/engines/kubernetes/PodReconciler.h"

namespace ty::server {

ClusterService::ClusterService(ClusterParts parts) : m_parts(std::move(parts))
{
    connect(&m_parts.sites, &Sites::added, this, &ClusterService::attend);
    connect(&m_parts.sites, &Sites::changed, this, &ClusterService::offerCards);
    connect(&m_parts.ledger, &JobLedger::changed, this, &ClusterService::noteChange);
    connect(&m_parts.ledger, &JobLedger::moving, this, [this](const Job& job) { adoptBuild(job, m_parts); });
    connect(&m_parts.library, &LibraryService::changed, this, &ClusterService::forgetRemovedClusters);
    const auto removeObjectsOf = [this](const Job& job) {
        if (job.isInPods() && !job.current().schedulerId.isEmpty())
            m_parts.clusterStore().addRemoval({job.current().schedulerId, job.spec.cluster, job.account, ""});
    };
    connect(&m_parts.ledger, &JobLedger::removing, this, [this, removeObjectsOf](const Job& job) {
        if (hasEnded(job.status()))
            return;
        removeObjectsOf(job);
        if (job.engine == EngineKind::Slurm && job.current().handedAt && !job.external)
            m_parts.clusterStore().addRemoval({job.id, job.spec.cluster, job.account, ""});
    });
    connect(&m_parts.ledger, &JobLedger::purging, this, [this](const Job& job) {
        if (job.clusterFolder.isEmpty())
            return;
        m_parts.clusterStore().addRemoval({job.id, job.spec.cluster, job.account, job.clusterFolder});
        if (Site* site = m_parts.sites.of(job))
            site->wake();
    });

    connect(&m_parts.ledger, &JobLedger::attemptEnded, this, removeObjectsOf);

    m_parts.clusterStore().pruneExternals();
    for (Job job : m_parts.ledger.onClusters()) {
        // Anything may have happened since the last server.
        if (!std::exchange(job.stale, true))
            m_parts.ledger.save(job);
        noteChange(job);
    }
    for (const ClusterRemoval& removal : m_parts.clusterStore().removals()) {
        if (Site* site = m_parts.sites.find(removal.cluster, removal.account))
            site->wake();
    }
}

void ClusterService::attend(Site* site)
{
    switch (site->status().engine) {
    case EngineKind::Kubernetes:
        new PodWatch(m_parts, *qobject_cast<KubeSite*>(site), this);
        break;
    case EngineKind::Slurm:
        m_watches[site] = new SlurmWatch(m_parts, *qobject_cast<SlurmSite*>(site), this);
        m_queues[site] = new SlurmQueue(m_parts, *qobject_cast<SlurmSite*>(site), this);
        connect(m_queues[site], &SlurmQueue::moved, this, &ClusterService::queueChanged);
        break;
    case EngineKind::Local:
        break;
    }
}

void ClusterService::noteChange(const Job& job)
{
    if (Site* site = job.spec.isOnCluster() && !hasEnded(job.status()) ? m_parts.sites.of(job) : nullptr) {
        site->wake();
        if (SlurmWatch* watch = m_watches.value(site))
            watch->noteChange(job);
    }
}

/// Only for a cluster that has none, so that those which an admin has changed or deleted stay so.
void ClusterService::offerCards(const Site* site)
{
    const ClusterStatus& cluster = site->status();
    if (cluster.state != ClusterState::Ready || m_offered.contains(cluster.cluster))
        return;
    m_offered << cluster.cluster;
    if (std::ranges::any_of(m_parts.library.library().ofKind(LibraryKind::Compute),
                            [&cluster](const LibraryItem& item) { return item.spec.cluster == cluster.cluster; }))
        return;
    for (const LibraryItem& card : computeCardsFor(cluster))
        std::ignore = m_parts.library.save(Member::sole({}), card); // One whose name is taken is left out.
}

/// Trainyard's own jobs keep their cluster from being deleted. Those of plain sbatch go with it, and run on.
void ClusterService::forgetRemovedClusters()
{
    const QStringList clusters = m_parts.sites.clusters();
    m_offered.removeIf([&clusters](const QString& name) { return !clusters.contains(name); });
    for (const Job& job : m_parts.ledger.onClusters()) {
        if (job.external && !clusters.contains(job.spec.cluster))
            m_parts.ledger.purge(job);
    }
}

} // namespace ty::server
