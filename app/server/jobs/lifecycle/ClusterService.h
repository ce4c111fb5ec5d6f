#pragma once

#include "app/server/engines/slurm/SlurmQueue.h"
#include "app/server/engines/slurm/SlurmReconciler.h"

namespace ty::server {

/// Gives each site its watch and its queue, and tells them what happens in the ledger and the library.
class ClusterService : public QObject {
    Q_OBJECT

public:
    explicit ClusterService(ClusterParts parts);

    /// Only for a site of Slurm's.
    SlurmQueue& queueAt(const Site& site) const { return *m_queues[&site]; }

signals:
    void queueChanged();

private:
    void attend(Site* site);
    void noteChange(const Job& job);
    void offerCards(const Site* site);
    void forgetRemovedClusters();

    ClusterParts m_parts;
    QHash<const Site*, SlurmWatch*> m_watches;
    QHash<const Site*, SlurmQueue*> m_queues;
    QSet<QString> m_offered; ///< The clusters whose cards have been seen to.
};

} // namespace ty::server
