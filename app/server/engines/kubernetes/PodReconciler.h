#pragma once

#include "app/server/engines/kubernetes/PodLauncher.h"
#include "app/server/engines/kubernetes/PodMonitor.h"

#include <map>

namespace ty::server {

/// Keeps a namespace in line with an engine's orders: has each launch placed and followed, and deletes what is left of
/// it.
class PodReconciler : public QObject {
public:
    PodReconciler(RemoteEngine& engine, KubeConnection& connection);

    /// Whether the jobs show how things are in the cluster now.
    bool isCurrent() const { return m_wasCurrent && m_connection.isCurrent(); }

private:
    struct LaunchState {
        std::unique_ptr<PodLauncher> launcher;
        std::unique_ptr<PodMonitor> monitor;
        QSet<QString> reportedEvents;
    };

    Async<> run();
    void reconcile();
    void attach(const AttemptOrder& order);
    void reportEvents(const Job& job, LaunchState& launch);
    void releaseHandles();
    Async<> remove(AttemptHandle handle);
    std::optional<Duration> nextLook() const;

    RemoteEngine& m_engine;
    KubeConnection& m_connection;
    Wakeup m_wakeup;
    std::map<QString, LaunchState> m_launches; ///< By name.
    std::map<QString, Async<>> m_removals;     ///< By the handle's id.
    QDeadlineTimer m_keepsWatching{0};
    bool m_wasCurrent = false; ///< At the last pass.
};

} // namespace ty::server
