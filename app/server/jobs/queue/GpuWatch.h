#pragma once

#include "app/server/engines/Engine.h"
#include "app/server/jobs/lifecycle/JobRepository.h"

#include <QDeadlineTimer>
#include <QTimer>

namespace ty::server {

/// Knows which GPUs are used by processes from outside Trainyard. Asking the driver takes time and wakes the GPUs, so
/// it looks only when the queue moves, for someone who asks, and while it knows of such a process.
class GpuWatch : public QObject {
    Q_OBJECT

public:
    GpuWatch(const Host& host, const JobRepository& repository);

    QList<GpuProcess> outsidersOn(int gpu) const { return m_outsiders.value(gpu); }
    /// Whether the last look is recent, and these GPUs were no job's then.
    bool isFresh(const QList<int>& gpus = {}) const;
    void look();
    /// While jobs wait, their reasons and expected starts need a recent look.
    void setEager(bool isEager);

signals:
    void looked();

private:
    QSet<int> heldGpus() const;

    const Host& m_host;
    const JobRepository& m_repository;
    QMap<int, QList<GpuProcess>> m_outsiders;
    QSet<int> m_unseen;
    QDeadlineTimer m_freshUntil{0};
    QDeadlineTimer m_recentUntil{0};
    QTimer m_again;
    bool m_isLooking = false;
};

} // namespace ty::server
