#pragma once

#include "app/server/engines/kubernetes/KubeConnection.h"
#include "app/server/engines/kubernetes/PodPoll.h"
#include "app/server/jobs/lifecycle/Parts.h"

#include <QElapsedTimer>

namespace ty::server {

/// A launch whose pods all have a node: gives them the runner and the job, and reports on its tasks until they have
/// ended.
class PodMonitor : public TaskReporter {
    Q_OBJECT

public:
    PodMonitor(const ClusterParts& parts, KubeConnection& connection);

    void proceed(const Job& job);

signals:
    void progressed();

private:
    void openDoors(const Job& job);
    void startPoll(const Job& job);
    void take(const PodPoll& poll);
    void noteReach(Job& job);

    /// Before every pod has a runner.
    void prepare(Job& job);
    std::optional<Reason> whyNeverStarts(const Job& job);
    QString activityOf(const Job& job) const;
    void startDelivery(const Job& job);

    void reportRun(const Job& job);
    void endAll(const std::optional<Reason>& imposed);
    QList<kube::PodEvent> eventsOf(const Job& job, qsizetype task) const;

    const ClusterParts& m_parts;
    KubeConnection& m_connection;
    QList<PodObservation> m_observations;
    int m_attempt = 0; ///< Of the observations.
    QSet<QString> m_openedDoors;
    QString m_doorTrouble;
    std::optional<Reason> m_deliveryFailure;
    bool m_isLooking = false;
    bool m_isDelivering = false;
    QDeadlineTimer m_nextPoll{0};
    QList<QVariant> m_lastCues; ///< What the last round knew of the job's orders and its pods.
    // Each since its trouble began.
    QElapsedTimer m_cutOff;
    QElapsedTimer m_snagged;
    QElapsedTimer m_unexplained;
};

} // namespace ty::server
