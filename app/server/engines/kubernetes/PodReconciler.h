#pragma once

#include "app/server/engines/kubernetes/PodMonitor.h"
#include "app/server/engines/kubernetes/PodLauncher.h"

namespace ty::server {

/// Looks after the jobs of one Kubernetes site: lets those through whose turn it is, has each launch placed and
/// followed, and deletes what is left of it.
class PodWatch : public QObject {
    Q_OBJECT

public:
    PodWatch(const ClusterParts& parts, KubeSite& site, QObject* parent);

private:
    struct Launch {
        std::unique_ptr<Placing> placing;
        std::unique_ptr<Following> following;
        QSet<QString> toldEvents;
    };

    void passSoon();
    void pass();
    void letThrough();
    void handOver(Job job);
    void attend(const Job& job);
    void tellEvents(const Job& job, Launch& launch);
    void remove(const ClusterRemoval& removal);

    const ClusterParts& m_parts;
    KubeSite& m_site;
    QTimer m_timer;
    std::map<QString, Launch> m_launches; ///< By name.
    QSet<QString> m_removing;
    QDeadlineTimer m_keepsWatching{0};
};

} // namespace ty::server
