#include "app/server/engines/remote/RemoteEngine.h"

#include "models/domain/launch/Rendezvous.h"

#include <QRandomGenerator>

namespace ty::server {

RemoteEngine::RemoteEngine(std::unique_ptr<ClusterConnection> connection, JobFiles files)
    : Engine(std::move(connection)), m_files(std::move(files))
{
}

/// Nobody can look for free ports on nodes that have not been chosen yet. These lie below the range of outgoing
/// connections.
Assignment RemoteEngine::assign(const Job& job) const
{
    const QList<PlannedTask> planned = job.spec.tasks();
    int port = 20'000 + QRandomGenerator::global()->bounded(9'000 - static_cast<int>(planned.size()));
    const bool hasTaskPorts = needsTaskPorts(job.spec.deployment.value_or(Deployment{}).type);
    Assignment assignment{.masterPort = fixedMasterPort(job.spec).value_or(port)};
    for (const PlannedTask& task : planned)
        assignment.tasks << Task{.name = task.name(), .status = JobStatus::Queued, .port = hasTaskPorts ? ++port : 0};
    return assignment;
}

void RemoteEngine::ensure(const AttemptOrder& order)
{
    const auto before = m_orders.constFind(order.job.id);
    const bool isWork = before == m_orders.cend() || intentOf(before->job) != intentOf(order.job)
                        || before->job.current().handedAt != order.job.current().handedAt;
    m_orders.insert(order.job.id, order);
    connection().wake();
    emit ordersChanged();
    if (isWork)
        emit workArrived();
}

void RemoteEngine::forget(const QString& jobId)
{
    m_orders.remove(jobId);
    emit ordersChanged();
}

void RemoteEngine::release(const AttemptHandle& handle)
{
    m_handles.insert(handle.id, handle);
    connection().wake();
    emit workArrived();
}

void RemoteEngine::finishRelease(const AttemptHandle& handle)
{
    if (m_handles.value(handle.id) == handle) // Or a handle with a folder has replaced it meanwhile.
        m_handles.remove(handle.id);
    emit released(handle);
}

Result<TaskFolder> RemoteEngine::exec(const Job& job, const TaskKey& task) const
{
    if (status().state != ClusterState::Ready)
        return connection().whyAway();
    return TaskFolder{m_files.runFolderAtWork(job, task), &connection().local(), approachTo(job, task.task)};
}

const Job* RemoteEngine::latest(const Job& job) const
{
    const auto order = m_orders.constFind(job.id);
    if (order == m_orders.cend() || order->job.current().number != job.current().number)
        return nullptr;
    return &order->job;
}

void RemoteEngine::report(const Job& job, const Seen& what)
{
    // A cluster with a queue of its own may give an attempt another id.
    const QString schedulerId = capabilities().ownsQueue ? QString() : job.current().schedulerId;
    emit observed({job.id, job.current().number, schedulerId, what});
}

void RemoteEngine::reportStale(const Job& job, bool isStale)
{
    if (job.stale != isStale)
        report(job, seen::Reachability{isStale});
}

void RemoteEngine::reportOutput(const QString& jobId)
{
    emit logGrew(jobId);
    emit samplesGrew(jobId);
}

} // namespace ty::server
