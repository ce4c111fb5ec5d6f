#pragma once

#include "app/server/jobs/lifecycle/Parts.h"
#include "app/server/engines/kubernetes/PodPoll.h"
#include "app/server/engines/kubernetes/KubeConnection.h"

#include <QElapsedTimer>

namespace ty::server {

/// A launch whose pods all have a node: gives them the runner and the job, and reports on its tasks until they have
/// ended.
class Following : public TaskReporter {
    Q_OBJECT

public:
    Following(const ClusterParts& parts, KubeSite& site);

    void proceed(const Job& job);

signals:
    void progressed();

private:
    void openDoors(const Job& job);
    void startRound(const Job& job);
    void take(const PodRound& round);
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
    KubeSite& m_site;
    QList<PodSighting> m_sightings;
    int m_attempt = 0; ///< Of the sightings.
    QSet<QString> m_openedDoors;
    QString m_doorTrouble;
    std::optional<Reason> m_deliveryFailure;
    bool m_isLooking = false;
    bool m_isDelivering = false;
    QDeadlineTimer m_nextRound{0};
    QList<QVariant> m_lastCues; ///< What the last round knew of the job's orders and its pods.
    // Each since its trouble began.
    QElapsedTimer m_cutOff;
    QElapsedTimer m_snagged;
    QElapsedTimer m_unexplained;
};

} // namespace ty::server
