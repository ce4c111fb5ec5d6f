#pragma once

#include "app/server/engines/slurm/SlurmQueue.h"
#include "app/server/engines/slurm/SlurmReconciler.h"

namespace ty::server {

/// Gives each site its watch and its queue, and tells them what happens in the repository and the library.
class ClusterService : public QObject {
    Q_OBJECT

public:
    explicit ClusterService(ClusterParts parts);

    /// Only for a site of Slurm's.
    SlurmQueue& queueAt(const ClusterConnection& connection) const { return *m_queues[&connection]; }

signals:
    void queueChanged();

private:
    void attend(ClusterConnection* connection);
    void noteChange(const Job& job);
    void offerCards(const ClusterConnection* connection);
    void forgetRemovedClusters();

    ClusterParts m_parts;
    QHash<const ClusterConnection*, SlurmReconciler*> m_watches;
    QHash<const ClusterConnection*, SlurmQueue*> m_queues;
    QSet<QString> m_offered; ///< The clusters whose cards have been seen to.
};

} // namespace ty::server
