#include "app/server/scheduler/SchedulerState.h"

#include "models/domain/job/Estimate.h"
#include "models/domain/launch/Rendezvous.h"
#include "models/core/Text.h"

#include <QSet>

#include <numeric>

namespace ty::server {

Demand Demand::of(const JobSpec& spec)
{
    const QList<PlannedTask> tasks = spec.tasks();
    Demand demand{.resources = totalOf(tasks), .port = fixedMasterPort(spec).value_or(0)};
    QSet<QString> types;
    for (const PlannedTask& task : tasks) {
        if (task.resources().gpus > 0) {
            demand.byTask << GpuNeed{task.resources().gpus, task.compute.gpuType};
            types << task.compute.gpuType;
        }
    }
    if (types.size() <= 1)
        demand.gpuType = std::exchange(demand.byTask, {}).value(0).type;
    return demand;
}

Demand Demand::of(const Job& job)
{
    Demand demand = of(job.spec);
    demand.project = job.spec.project;
    demand.member = job.owner;
    demand.urgent = job.spec.isUrgent();
    demand.preemptible = job.spec.preemptible == true;
    const Allowance allowance = Allowance::of(job);
    if (allowance.running || allowance.holding)
        demand.limit =
            std::min(allowance.running.value_or(Duration::max()), allowance.holding.value_or(Duration::max()));
    demand.grace = job.spec.stopGrace.value_or(defaultStopGrace);
    demand.notBefore = job.current().restsUntil();
    return demand;
}

bool Demand::canUse(const Gpu& gpu) const
{
    if (byTask.isEmpty())
        return resources.gpus > 0 && gpu.isOfType(gpuType);
    return std::ranges::any_of(byTask, [&gpu](const GpuNeed& need) { return gpu.isOfType(need.type); });
}

Holding Holding::of(const Demand& demand, const QList<int>& gpus, Time at)
{
    return {.resources = demand.resources,
            .gpus = gpus,
            .port = demand.port,
            .limit = demand.limit ? std::optional(at + *demand.limit) : std::nullopt,
            .grace = demand.grace,
            .since = at,
            .project = demand.project,
            .member = demand.member,
            .yields = demand.preemptible && !demand.urgent};
}

Holding Holding::of(const Job& job)
{
    const Attempt& attempt = job.current();
    Holding holding = of(Demand::of(job), {}, attempt.startedAt.value_or(attempt.queuedAt));
    for (const Task& task : attempt.tasks)
        holding.gpus << task.gpus;
    holding.port = attempt.masterPort;
    holding.job = job.id;
    holding.isLeaving = attempt.status == JobStatus::Stopping;
    return holding;
}

Machine Scene::busy() const
{
    Machine busy = machine;
    for (const Holding& holding : holdings) {
        busy.reserved.milliCpus += holding.resources.milliCpus;
        busy.reserved.memory += holding.resources.memory;
        busy.reserved.gpus += static_cast<int>(holding.gpus.size());
        for (Gpu& gpu : busy.gpus)
            gpu.inUse |= holding.gpus.contains(gpu.index);
    }
    return busy;
}

Share Scene::shareOf(const Quota& quota) const
{
    Share share;
    for (const Holding& holding : holdings) {
        if (quota.covers(holding.project, holding.member))
            share.add(holding.resources);
    }
    return share;
}

std::optional<QString> Scene::shortfall(const Demand& demand) const
{
    if (demand.port != 0 && std::ranges::count(holdings, demand.port, &Holding::port) > 0)
        return Tr::tr("Needs the master port %1, which another job holds.").arg(demand.port);
    const Machine now = busy();
    const std::optional<QString> lack = now.shortfall(demand.resources, demand.gpuType);
    if (!lack && !demand.byTask.isEmpty() && freeGpus(now, demand).size() < demand.resources.gpus)
        return Tr::tr("Needs GPUs of the types that its roles name, and too few of those are free.");
    return lack;
}

/// The longest type chooses first, since it is the one that the fewest GPUs match.
QList<int> freeGpus(Machine machine, const Demand& demand)
{
    const QList<GpuNeed> needs =
        demand.byTask.isEmpty() ? QList<GpuNeed>{{demand.resources.gpus, demand.gpuType}} : demand.byTask;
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
