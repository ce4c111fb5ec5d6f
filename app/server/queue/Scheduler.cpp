#include "app/server/queue/Scheduler.h"

#include "models/domain/Limits.h"
#include "models/domain/Rendezvous.h"
#include "models/domain/Text.h"

#include <numeric>

namespace ty::server {
namespace {

/// As many as can be had. The longest type chooses first, since it is the one that the fewest GPUs match.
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
            if (chosen[task].size() < needs[task].count && gpu.isOfType(needs[task].type)
                && !std::exchange(gpu.inUse, true))
                chosen[task] << gpu.index;
        }
    }
    return std::accumulate(chosen.begin(), chosen.end(), QList<int>());
}

std::optional<QString> shortfall(const Machine& machine, const Demand& demand)
{
    const std::optional<QString> lack = machine.shortfall(demand.resources, demand.gpuType);
    if (!lack && freeGpus(machine, demand).size() < demand.resources.gpus)
        return Tr::tr("Needs GPUs of the types that its roles name, and too few of those are free.");
    return lack;
}

QList<FieldError> neverFitsAtOnce(Machine machine, const Demand& demand)
{
    QList<FieldError> faults = machine.neverFits(demand.resources, demand.gpuType);
    for (Gpu& gpu : machine.gpus)
        gpu.inUse = false;
    if (faults.isEmpty() && freeGpus(machine, demand).size() < demand.resources.gpus)
        faults << FieldError{"compute.gpuType",
                             Tr::tr("This computer has too few GPUs of the types that the roles name.")};
    return faults;
}

QString inLine(int place, const QString& why)
{
    const QString lead = place == 1 ? Tr::tr("Next in line") : Tr::tr("Number %1 in line").arg(place);
    return lead + ": " + why.left(1).toLower() + why.mid(1);
}

} // namespace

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

void reserve(Machine& machine, const Resources& resources, const QList<int>& gpus)
{
    machine.reserved.milliCpus += resources.milliCpus;
    machine.reserved.memory += resources.memory;
    machine.reserved.gpus += static_cast<int>(gpus.size());
    for (Gpu& gpu : machine.gpus)
        gpu.inUse |= gpus.contains(gpu.index);
}

QList<FieldError> neverFits(const Machine& machine, const JobSpec& spec)
{
    const Deployment deployment = spec.deployment.value_or(Deployment{});
    if (deployment.taskCount() > limits::tasks) // That is refused with its own reason.
        return {};
    for (const PlannedTask& task : spec.tasks()) {
        QList<FieldError> faults = task.index == 0 ? machine.neverFits(task.compute) : QList<FieldError>();
        for (FieldError& fault : faults) {
            if (deployment.compute.contains(task.role))
                fault.field.replace("compute.", "deployment.compute." + keyOf(task.role) + '.');
        }
        if (!faults.isEmpty())
            return faults;
    }
    QList<FieldError> faults = neverFitsAtOnce(machine, Demand::of(spec));
    for (FieldError& fault : faults)
        fault.message = Tr::tr("Its %1 tasks start together. %2").arg(deployment.taskCount()).arg(fault.message);
    return faults;
}

QList<Decision> schedule(Machine machine, const QList<Demand>& queue, QSet<int> ports)
{
    Machine spare = machine;
    QList<Decision> decisions;
    int place = 0;
    for (const Demand& demand : queue) {
        if (const QList<FieldError> faults = neverFitsAtOnce(machine, demand); !faults.isEmpty()) {
            // A driver that does not answer may yet recover, so that is no reason to lose a queue.
            const bool mayPass = !machine.gpuProblem.isEmpty() && faults.first().field == "compute.gpus";
            decisions << Decision{
                mayPass ? Decision::Kind::Wait : Decision::Kind::Fail,
                {mayPass ? ReasonCode::WaitingForResources : ReasonCode::NeverFits, faults.first().message}};
            continue;
        }
        if (demand.port != 0 && ports.contains(demand.port)) {
            decisions << Decision{Decision::Kind::Wait,
                                  {ReasonCode::WaitingForResources,
                                   Tr::tr("Needs the master port %1, which another job holds.").arg(demand.port)}};
            continue;
        }

        const QList<int> gpus = freeGpus(spare, demand);
        if (!shortfall(spare, demand)) {
            reserve(machine, demand.resources, gpus);
            reserve(spare, demand.resources, gpus);
            ports << demand.port;
            decisions << Decision{Decision::Kind::Start, {}, gpus};
            continue;
        }

        if (++place == 1)
            reserve(spare, demand.resources, gpus);
        const std::optional<QString> lack = shortfall(machine, demand);
        decisions << Decision{
            Decision::Kind::Wait,
            {lack ? ReasonCode::WaitingForResources : ReasonCode::WaitingInLine,
             inLine(place, lack.value_or(Tr::tr("The free resources are held for a job ahead of it.")))}};
    }
    return decisions;
}

Reason farBackReason()
{
    return {ReasonCode::WaitingInLine, Tr::tr("Waits behind %1 or more jobs.").arg(schedulingDepth)};
}

} // namespace ty::server
