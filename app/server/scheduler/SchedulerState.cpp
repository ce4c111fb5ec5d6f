#include "app/server/scheduler/SchedulerState.h"

#include "models/core/Text.h"
#include "models/domain/job/Estimate.h"
#include "models/domain/launch/Rendezvous.h"

#include <QSet>

#include <numeric>

namespace ty::server {

ResourceRequest ResourceRequest::of(const JobSpec& spec)
{
    const QList<PlannedTask> tasks = spec.tasks();
    ResourceRequest request{.resources = totalOf(tasks), .port = fixedMasterPort(spec).value_or(0)};
    QSet<QString> types;
    for (const PlannedTask& task : tasks) {
        if (task.resources().gpus > 0) {
            request.byTask << GpuNeed{task.resources().gpus, task.compute.gpuType};
            types << task.compute.gpuType;
        }
    }
    if (types.size() <= 1)
        request.gpuType = std::exchange(request.byTask, {}).value(0).type;
    return request;
}

ResourceRequest ResourceRequest::of(const Job& job)
{
    ResourceRequest request = of(job.spec);
    request.project = job.spec.project;
    request.member = job.owner;
    request.urgent = job.spec.isUrgent();
    request.preemptible = job.spec.preemptible == true;
    const Allowance allowance = Allowance::of(job);
    if (allowance.running || allowance.holding)
        request.limit =
            std::min(allowance.running.value_or(Duration::max()), allowance.holding.value_or(Duration::max()));
    request.grace = job.spec.stopGrace.value_or(defaultStopGrace);
    request.notBefore = job.current().restsUntil();
    return request;
}

bool ResourceRequest::canUse(const Gpu& gpu) const
{
    if (byTask.isEmpty())
        return resources.gpus > 0 && gpu.isOfType(gpuType);
    return std::ranges::any_of(byTask, [&gpu](const GpuNeed& need) { return gpu.isOfType(need.type); });
}

Allocation Allocation::of(const ResourceRequest& request, const QList<int>& gpus, Time at)
{
    return {.resources = request.resources,
            .gpus = gpus,
            .port = request.port,
            .limit = request.limit ? std::optional(at + *request.limit) : std::nullopt,
            .grace = request.grace,
            .since = at,
            .project = request.project,
            .member = request.member,
            .yields = request.preemptible && !request.urgent};
}

Allocation Allocation::of(const Job& job)
{
    const Attempt& attempt = job.current();
    Allocation allocation = of(ResourceRequest::of(job), {}, attempt.startedAt.value_or(attempt.queuedAt));
    for (const Task& task : attempt.tasks)
        allocation.gpus << task.gpus;
    allocation.port = attempt.masterPort;
    allocation.job = job.id;
    allocation.isLeaving = attempt.status == JobStatus::Stopping;
    return allocation;
}

Machine SchedulerState::busy() const
{
    Machine busy = machine;
    for (const Allocation& allocation : allocations) {
        busy.reserved.milliCpus += allocation.resources.milliCpus;
        busy.reserved.memory += allocation.resources.memory;
        busy.reserved.gpus += static_cast<int>(allocation.gpus.size());
        for (Gpu& gpu : busy.gpus)
            gpu.inUse |= allocation.gpus.contains(gpu.index);
    }
    return busy;
}

Share SchedulerState::shareOf(const Quota& quota) const
{
    Share share;
    for (const Allocation& allocation : allocations) {
        if (quota.covers(allocation.project, allocation.member))
            share.add(allocation.resources);
    }
    return share;
}

std::optional<QString> SchedulerState::shortfall(const ResourceRequest& request) const
{
    if (request.port != 0 && std::ranges::count(allocations, request.port, &Allocation::port) > 0)
        return Tr::tr("Needs the master port %1, which another job holds.").arg(request.port);
    const Machine now = busy();
    const std::optional<QString> lack = now.shortfall(request.resources, request.gpuType);
    if (!lack && !request.byTask.isEmpty() && freeGpus(now, request).size() < request.resources.gpus)
        return Tr::tr("Needs GPUs of the types that its roles name, and too few of those are free.");
    return lack;
}

/// The longest type chooses first, since it is the one that the fewest GPUs match.
QList<int> freeGpus(Machine machine, const ResourceRequest& request)
{
    const QList<GpuNeed> needs =
        request.byTask.isEmpty() ? QList<GpuNeed>{{request.resources.gpus, request.gpuType}} : request.byTask;
    QList<qsizetype> order(needs.size());
    std::iota(order.begin(), order.end(), 0);
    std::ranges::stable_sort(order, std::greater(), [&needs](qsizetype task) { return needs[task].type.size(); });

    QList<QList<int>> chosen(needs.size());
    for (const qsizetype task : std::as_const(order)) {
        for (Gpu& gpu : machine.gpus) {
            if (chosen[task].size() < needs[task].count && gpu.isOffered() && gpu.isOfType(needs[task].type)
                && !std::exchange(gpu.inUse, true))
                chosen[task] << gpu.index;
        }
    }
    return std::accumulate(chosen.begin(), chosen.end(), QList<int>());
}

} // namespace ty::server
