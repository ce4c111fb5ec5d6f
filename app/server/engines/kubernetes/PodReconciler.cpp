#include "app/server/engines/kubernetes/PodReconciler.h"

#include "models/core/Background.h"

namespace ty::server {

PodReconciler::PodReconciler(RemoteEngine& engine, KubeConnection& connection)
    : m_engine(engine), m_connection(connection)
{
    const auto wake = [this] { m_wakeup.request(); };
    connect(&connection, &ClusterConnection::changed, this, wake);
    connect(&connection, &KubeConnection::objectsChanged, this, wake);
    connect(&engine, &RemoteEngine::ordersChanged, this, wake);
    connect(&engine, &RemoteEngine::workArrived, this, wake);
    spawn(run());
}

Async<> PodReconciler::run()
{
    for (;;) {
        const std::optional<Duration> latest = nextLook();
        if (!latest)
            m_connection.setWatching(false);
        co_await m_wakeup.next(latest).on(this);
        co_await delay(20ms).on(this); // Changes come in bursts.
        reconcile();
    }
}

std::optional<Duration> PodReconciler::nextLook() const
{
    const auto isStarting = [](const AttemptOrder& order) { return order.job.status() == JobStatus::Preparing; };
    if (std::ranges::any_of(m_engine.orders(), isStarting))
        return 250ms;
    if (!m_engine.handlesToRelease().isEmpty() || !m_keepsWatching.hasExpired())
        return 1s;
    return std::nullopt;
}

void PodReconciler::reconcile()
{
    if (!m_engine.orders().isEmpty())
        m_keepsWatching.setRemainingTime(1min);
    m_connection.setWatching(!m_keepsWatching.hasExpired());
    const ClusterState state = m_connection.status().state;
    const bool isAway = m_connection.isAway();
    m_wasCurrent = state == ClusterState::Ready && m_connection.isCurrent();

    bool hasNewJobs = false;
    for (const AttemptOrder& order : m_engine.orders()) {
        const Job& job = order.job;
        if (isAway)
            m_engine.reportStale(job, true);
        else if (m_wasCurrent && job.status() == JobStatus::Queued) // A started job is up to date only after a poll.
            m_engine.reportStale(job, false);
        if (job.current().schedulerId.isEmpty())
            hasNewJobs = true;
        else if (m_wasCurrent)
            attach(order);
    }
    if (m_wasCurrent && hasNewJobs)
        emit m_engine.capacityChanged();
    if (state == ClusterState::Ready)
        releaseHandles();
}

void PodReconciler::attach(const AttemptOrder& order)
{
    const auto wake = [this] { m_wakeup.request(); };
    LaunchState& launch = m_launches[order.job.current().schedulerId];
    reportEvents(order.job, launch);
    if (order.job.status() == JobStatus::Queued) {
        if (!launch.launcher) {
            launch.launcher = std::make_unique<PodLauncher>(m_engine, m_connection);
            connect(launch.launcher.get(), &PodLauncher::progressed, this, wake);
        }
        launch.launcher->proceed(order);
        return;
    }
    if (!launch.monitor) {
        launch.monitor = std::make_unique<PodMonitor>(m_engine, m_connection);
        connect(launch.monitor.get(), &PodMonitor::progressed, this, wake);
    }
    launch.monitor->proceed(order.job);
}

void PodReconciler::reportEvents(const Job& job, LaunchState& launch)
{
    const QList<Task>& tasks = job.current().tasks;
    for (const Task& task : tasks) {
        for (const kube::PodEvent& event : m_connection.eventsOf(job.current().schedulerId, task.name)) {
            const QString line = kube::historyLineOf(event);
            if (line.isEmpty() || launch.reportedEvents.contains(event.name))
                continue;
            launch.reportedEvents << event.name;
            // Kubernetes' times are whole seconds, which would put a new event before older ones of ours.
            m_engine.report(job, seen::Notice{tasks.size() > 1 ? task.name + ": " + line : line,
                                              event.isWarning ? EventLevel::Warning : EventLevel::Info,
                                              now() - event.time < 10s ? now() : event.time});
        }
    }
}

void PodReconciler::releaseHandles()
{
    QSet<QString> inUse;
    for (const AttemptOrder& order : m_engine.orders())
        inUse << order.job.current().schedulerId;
    std::erase_if(m_launches, [&inUse](const auto& entry) {
        const auto& [name, launch] = entry;
        return !inUse.contains(name) && !(launch.launcher && launch.launcher->isCreating());
    });
    std::erase_if(m_removals, [](const auto& entry) { return entry.second.isReady(); });

    for (const AttemptHandle& handle : m_engine.handlesToRelease().values()) {
        if (inUse.contains(handle.id)) // Its attempt has ended, but a restart goes on in the same pods.
            m_engine.finishRelease(handle);
        else if (!m_launches.contains(handle.id) && !m_removals.contains(handle.id))
            m_removals.emplace(handle.id, spawn(remove(handle)));
    }
}

/// Removes a launch's objects, or a purged job's folder on the volume.
Async<> PodReconciler::remove(AttemptHandle handle)
{
    const auto work = [handle, kubectl = m_connection.kubectl(), volume = m_connection.account()] {
        if (handle.folder.isEmpty())
            return kubectl.run({"delete", "service", handle.id, "--ignore-not-found", "--wait=false"}).isSuccess();
        return !volume || volume->remove(handle.folder);
    };
    if (co_await inBackground(work).on(this)) {
        m_engine.finishRelease(handle);
        m_connection.forget(handle.id);
    } else {
        co_await delay(30s).on(this); // Before the next try.
    }
}

} // namespace ty::server
