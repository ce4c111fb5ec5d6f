#include "app/server/jobs/queue/GpuWatch.h"

namespace ty::server {

GpuWatch::GpuWatch(const Host& host, const JobRepository& repository) : m_host(host), m_repository(repository)
{
    m_again.setSingleShot(true);
    connect(&m_again, &QTimer::timeout, this, &GpuWatch::look);
}

bool GpuWatch::isFresh(const QList<int>& gpus) const
{
    return !m_freshUntil.hasExpired() && std::ranges::none_of(gpus, [this](int gpu) { return m_unseen.contains(gpu); });
}

QSet<int> GpuWatch::heldGpus() const
{
    QSet<int> held;
    for (const Job& job : m_repository.startedHere()) {
        for (const Task& task : job.current().tasks)
            held.unite({task.gpus.begin(), task.gpus.end()});
    }
    return held;
}

/// On a GPU that a job holds, a process that cannot be seen from here may be the job's own.
void GpuWatch::look()
{
    if (std::exchange(m_isLooking, true))
        return;
    m_host.gpuProcesses().then(this, [this, before = heldGpus()](const QMap<int, QList<GpuProcess>>& found) {
        m_isLooking = false;
        m_unseen = before + heldGpus();
        m_outsiders = found;
        for (const int gpu : std::as_const(m_unseen))
            m_outsiders[gpu].removeIf([](const GpuProcess& process) { return !process.isStranger; });
        m_outsiders.removeIf([](const auto& gpu) { return gpu.value().isEmpty(); });
        m_recentUntil.setRemainingTime(std::chrono::seconds(10));
        m_freshUntil.setRemainingTime(std::chrono::seconds(1));
        if (m_outsiders.isEmpty())
            m_again.stop();
        else
            m_again.start(std::chrono::seconds(30));
        emit looked();
    });
}

void GpuWatch::setEager(bool isEager)
{
    constexpr std::chrono::seconds soon(3);
    if (isEager && m_recentUntil.hasExpired() && !m_host.machine().gpus.isEmpty())
        look();
    if (isEager && m_again.remainingTimeAsDuration() > soon)
        m_again.start(isFresh() ? soon : std::chrono::seconds(0));
}

} // namespace ty::server
