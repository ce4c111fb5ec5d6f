#pragma once

#include "app/server/engines/kubernetes/KubeConnection.h"
#include "app/server/jobs/lifecycle/Parts.h"

#include <QElapsedTimer>

namespace ty::server {

/// Takes a waiting job back from Kubernetes. Its objects are deleted, and it gets new ones when its turn comes.
void withdraw(const ClusterParts& parts, Job& job);
/// Gives a waiting job its reason, with an event if that is news.
void explainWait(const ClusterParts& parts, Job& job, const Reason& reason);
/// Adds a notice to the job's history, unless its attempt has the same already.
void tellOnce(const ClusterParts& parts, const Job& job, const QString& message, EventLevel level, Time time = now());

/// A launch until all of its pods have a node: creates its objects, and says why they wait.
class PodLauncher : public QObject {
    Q_OBJECT

public:
    PodLauncher(const ClusterParts& parts, KubeConnection& connection) : m_parts(parts), m_connection(connection) {}

    void proceed(Job job);
    /// While it is, the objects must not be deleted, or some could come after.
    bool isCreating() const { return m_isCreating; }

signals:
    void progressed();

private:
    void create(Job job);
    void noteRefusal(Job job, const Reason& reason);
    /// Why a task has no node yet. Any code but those of a wait means that it never will.
    std::optional<Reason> whyUnplaced(const QString& launch, const QString& task);
    void giveBack(Job& job, const Reason& reason);
    Duration patienceFor(const Job& job) const;

    const ClusterParts& m_parts;
    KubeConnection& m_connection;
    bool m_isCreating = false;
    bool m_isCreated = false;
    QDeadlineTimer m_rest{0};
    QSet<QString> m_seenJobs;
    QElapsedTimer m_partlyPlaced;
};

} // namespace ty::server
