#pragma once

#include "app/server/engines/kubernetes/PodLauncher.h"
#include "app/server/engines/kubernetes/PodMonitor.h"

namespace ty::server {

/// Looks after the jobs of one Kubernetes site: lets those through whose turn it is, has each launch placed and
/// followed, and deletes what is left of it.
class PodReconciler : public QObject {
    Q_OBJECT

public:
    PodReconciler(const ClusterParts& parts, KubeConnection& connection, QObject* parent);

private:
    struct PodLaunch {
        std::unique_ptr<PodLauncher> placing;
        std::unique_ptr<PodMonitor> following;
        QSet<QString> toldEvents;
    };

    void passSoon();
    void pass();
    void letThrough();
    void handOver(Job job);
    void attend(const Job& job);
    void tellEvents(const Job& job, PodLaunch& launch);
    void remove(const ClusterRemoval& removal);

    const ClusterParts& m_parts;
    KubeConnection& m_connection;
    QTimer m_timer;
    std::map<QString, PodLaunch> m_launches; ///< By name.
    QSet<QString> m_removing;
    QDeadlineTimer m_keepsWatching{0};
};

} // namespace ty::server
