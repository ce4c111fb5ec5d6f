#pragma once

#include "app/server/engines/kubernetes/KubeConnection.h"
#include "app/server/engines/kubernetes/PodDelivery.h"
#include "app/server/engines/kubernetes/PodPoll.h"
#include "app/server/engines/remote/RemoteEngine.h"

#include <QDeadlineTimer>
#include <QElapsedTimer>

namespace ty::server {

/// A launch whose pods all have a node: gives them the runner and the job, and reports on its tasks until they have
/// ended.
class PodMonitor : public QObject {
    Q_OBJECT

public:
    PodMonitor(RemoteEngine& engine, KubeConnection& connection) : m_engine(engine), m_connection(connection) {}

    void proceed(const Job& job);

signals:
    void progressed();

private:
    Async<> placeRunner(QString pod);
    Async<> poll(Job job);
    void take(const Job& job, JobStatus polledStatus);

    /// Before every pod has a runner.
    void prepare(const Job& job);
    std::optional<Reason> whyNeverStarts(const Job& job);
    QString activityOf(const Job& job) const;
    Async<> deliverJob(AttemptOrder order);

    void reportRun(const Job& job);
    void endAll(const Job& job, const std::optional<Reason>& imposed);
    QList<kube::PodEvent> eventsOf(const Job& job, qsizetype task) const;

    RemoteEngine& m_engine;
    KubeConnection& m_connection;
    Async<> m_poll;
    Async<> m_delivery;
    std::map<QString, Async<>> m_runnerCopies; ///< By task.
    QList<PodObservation> m_observations;
    int m_attempt = 0; ///< Of the observations.
    QString m_runnerCopyError;
    std::optional<Reason> m_deliveryFailure;
    QDeadlineTimer m_nextPoll{0};
    QList<QVariant> m_lastCues; ///< What the last poll knew of the job's orders and its pods.
    // Each runs since its trouble began.
    QElapsedTimer m_cutOff;
    QElapsedTimer m_snagged;
    QElapsedTimer m_unexplained;
};

} // namespace ty::server
