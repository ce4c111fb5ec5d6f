#pragma once

#include "app/server/engines/kubernetes/KubeConnection.h"
#include "app/server/engines/remote/RemoteEngine.h"

#include <QDeadlineTimer>
#include <QElapsedTimer>

namespace ty::server {

/// A launch until all of its pods have a node: creates its objects, and says why they wait.
class PodLauncher : public QObject {
    Q_OBJECT

public:
    PodLauncher(RemoteEngine& engine, KubeConnection& connection) : m_engine(engine), m_connection(connection) {}

    void proceed(const AttemptOrder& order);
    /// While it is creating them, the objects must not be deleted, or some could come after.
    bool isCreating() const { return !m_creation.isReady(); }

signals:
    void progressed();

private:
    Async<> create(AttemptOrder order);
    void followPlacement(const Job& job);
    /// Why a task has no node yet. Any code but those of a wait means that it never will.
    std::optional<Reason> whyUnplaced(const QString& launch, const QString& task);
    void explainWait(const Job& job, const Reason& reason);
    void noteRefusal(const Job& job, const Reason& reason);
    Duration gangTimeout() const { return m_connection.access().gangTimeout.value_or(defaultGangTimeout); }
    Duration timeoutFor(const Job& job) const;

    RemoteEngine& m_engine;
    KubeConnection& m_connection;
    Async<> m_creation;
    bool m_isCreated = false;
    QDeadlineTimer m_rest{0};
    QSet<QString> m_seenJobs;
    QElapsedTimer m_partlyPlaced;
};

} // namespace ty::server
