#include "app/server/jobs/lifecycle/ClusterService.h"

#include "app/server/engines/kubernetes/PodReconciler.h"
#include "app/server/jobs/submit/EnvironmentBuild.h"
#include "app/server/library/ComputeCards.h"

namespace ty::server {

ClusterService::ClusterService(ClusterParts parts) : m_parts(std::move(parts))
{
    connect(&m_parts.engines, &EngineRegistry::added, this, &ClusterService::attend);
    connect(&m_parts.engines, &EngineRegistry::changed, this, &ClusterService::offerCards);
    connect(&m_parts.repository, &JobRepository::changed, this, &ClusterService::noteChange);
    connect(&m_parts.repository, &JobRepository::moving, this, [this](const Job& job) { adoptBuild(job, m_parts); });
    connect(&m_parts.library, &LibraryService::changed, this, &ClusterService::forgetRemovedClusters);
    const auto removeObjectsOf = [this](const Job& job) {
        if (job.isInPods() && !job.current().schedulerId.isEmpty())
            m_parts.clusterStore().addRemoval({job.current().schedulerId, job.spec.cluster, job.account, ""});
    };
    connect(&m_parts.repository, &JobRepository::removing, this, [this, removeObjectsOf](const Job& job) {
        if (hasEnded(job.status()))
            return;
        removeObjectsOf(job);
        if (job.engine == EngineKind::Slurm && job.current().handedAt && !job.external)
            m_parts.clusterStore().addRemoval({job.id, job.spec.cluster, job.account, ""});
    });
    connect(&m_parts.repository, &JobRepository::purging, this, [this](const Job& job) {
        if (job.clusterFolder.isEmpty())
            return;
        m_parts.clusterStore().addRemoval({job.id, job.spec.cluster, job.account, job.clusterFolder});
        if (ClusterConnection* connection = m_parts.engines.of(job))
            connection->wake();
    });

    connect(&m_parts.repository, &JobRepository::attemptEnded, this, removeObjectsOf);

    m_parts.clusterStore().pruneExternals();
    for (Job job : m_parts.repository.onClusters()) {
        // Anything may have happened since the last server.
        if (!std::exchange(job.stale, true))
            m_parts.repository.save(job);
        noteChange(job);
    }
    for (const ClusterRemoval& removal : m_parts.clusterStore().removals()) {
        if (ClusterConnection* connection = m_parts.engines.find(removal.cluster, removal.account))
            connection->wake();
    }
}

void ClusterService::attend(ClusterConnection* connection)
{
    switch (connection->status().engine) {
    case EngineKind::Kubernetes:
        new PodReconciler(m_parts, *qobject_cast<KubeConnection*>(connection), this);
        break;
    case EngineKind::Slurm:
        m_watches[connection] = new SlurmReconciler(m_parts, *qobject_cast<SlurmConnection*>(connection), this);
        m_queues[connection] = new SlurmQueue(m_parts, *qobject_cast<SlurmConnection*>(connection), this);
        connect(m_queues[connection], &SlurmQueue::moved, this, &ClusterService::queueChanged);
        break;
    case EngineKind::Local:
        break;
    }
}

void ClusterService::noteChange(const Job& job)
{
    if (ClusterConnection* connection =
            job.spec.isOnCluster() && !hasEnded(job.status()) ? m_parts.engines.of(job) : nullptr) {
        connection->wake();
        if (SlurmReconciler* watch = m_watches.value(connection))
            watch->noteChange(job);
    }
}

/// Only for a cluster that has none, so that those which an admin has changed or deleted stay so.
void ClusterService::offerCards(const ClusterConnection* connection)
{
    const ClusterStatus& cluster = connection->status();
    if (cluster.state != ClusterState::Ready || m_offered.contains(cluster.cluster))
        return;
    m_offered << cluster.cluster;
    if (std::ranges::any_of(m_parts.library.library().ofKind(LibraryKind::Compute),
                            [&cluster](const LibraryItem& item) { return item.spec.cluster == cluster.cluster; }))
        return;
    for (const LibraryItem& card : computeCardsFor(cluster))
        std::ignore = m_parts.library.save(Member::singleUser({}), card); // One whose name is taken is left out.
}

/// Trainyard's own jobs keep their cluster from being deleted. Those of plain sbatch go with it, and run on.
void ClusterService::forgetRemovedClusters()
{
    const QStringList clusters = m_parts.engines.clusters();
    m_offered.removeIf([&clusters](const QString& name) { return !clusters.contains(name); });
    for (const Job& job : m_parts.repository.onClusters()) {
        if (job.external && !clusters.contains(job.spec.cluster))
            m_parts.repository.purge(job);
    }
}

} // namespace ty::server
