#include "app/server/scheduler/Scheduler.h"

#include "app/server/scheduler/Backfill.h"
#include "models/core/Limits.h"
#include "models/core/Text.h"

namespace ty::server {
namespace {

QList<FieldError> neverFitsAtOnce(Machine machine, const Demand& demand)
{
    QList<FieldError> faults = machine.neverFits(demand.resources, demand.gpuType);
    if (!faults.isEmpty() || demand.byTask.isEmpty())
        return faults;
    for (Gpu& gpu : machine.gpus)
        gpu = {gpu.index, gpu.name};
    if (freeGpus(machine, demand).size() < demand.resources.gpus)
        faults << FieldError{"compute.gpuType",
                             Tr::tr("The computer has too few GPUs of the types that the roles name.")};
    return faults;
}

/// What keeps the job waiting however many jobs end, so that nothing is held for it: an admin's decision, or a process
/// outside Trainyard.
std::optional<Reason> heldByRule(const Scene& scene, const Demand& demand)
{
    if (std::optional<Reason> reason = heldByQuota(scene, demand))
        return reason;
    if (demand.resources.gpus == 0 || freeGpus(scene.machine, demand).size() == demand.resources.gpus)
        return std::nullopt;
    Machine idle = scene.machine;
    for (Gpu& gpu : idle.gpus)
        gpu.outsiders.clear();
    if (freeGpus(idle, demand).size() == demand.resources.gpus)
        return Reason{ReasonCode::WaitingForResources, scene.shortfall(demand).value_or(QString())};
    if (std::ranges::count(idle.gpus, GpuMode::Withdrawn, &Gpu::mode) == 0)
        return std::nullopt;
    const auto wanted = std::ranges::find_if(
        idle.gpus, [&demand](const Gpu& gpu) { return gpu.mode == GpuMode::Withdrawn && demand.canUse(gpu); });
    return Reason{
        ReasonCode::GpuWithdrawn,
        Tr::tr("Needs GPU %1, which an admin has withdrawn.").arg(wanted == idle.gpus.end() ? 0 : wanted->index)};
}

bool canStart(const Scene& scene, const Demand& demand)
{
    return !heldByRule(scene, demand) && !scene.shortfall(demand);
}

Scene withoutLeavers(Scene scene)
{
    scene.holdings.removeIf([](const Holding& holding) { return holding.isLeaving; });
    return scene;
}

/// None unless that lets the job start. Those that have run longest are spared first, since they have most to lose.
QStringList victimsFor(const Scene& scene, const Demand& demand)
{
    Scene cleared = withoutLeavers(scene);
    QList<Holding> candidates = cleared.holdings;
    candidates.removeIf([](const Holding& holding) { return !holding.yields; });
    cleared.holdings.removeIf([](const Holding& holding) { return holding.yields; });
    if (!canStart(cleared, demand))
        return {};
    std::ranges::sort(candidates, {}, [](const Holding& holding) { return std::pair(holding.since, holding.job); });
    QStringList victims;
    for (const Holding& candidate : std::as_const(candidates)) {
        cleared.holdings << candidate;
        if (!canStart(cleared, demand))
            victims << cleared.holdings.takeLast().job;
    }
    return victims;
}

class Pass {
public:
    explicit Pass(Scene scene) : m_scene(std::move(scene)) {}

    Decision decide(const Demand& demand)
    {
        using enum Decision::Kind;
        if (demand.notBefore > m_scene.at)
            return {Rest};
        if (const QList<FieldError> faults = neverFitsAtOnce(m_scene.machine, demand); !faults.isEmpty()) {
            // A driver that does not answer may yet recover, so that is no reason to lose a queue.
            const bool mayPass = !m_scene.machine.gpuProblem.isEmpty() && faults.first().field == "compute.gpus";
            return {mayPass ? Wait : Fail,
                    {mayPass ? ReasonCode::WaitingForResources : ReasonCode::NeverFits, faults.first().message}};
        }
        if (m_scene.rules.paused)
            return {Wait, {ReasonCode::QueuePaused, Tr::tr("The queue is paused.")}};
        const std::optional<Reason> held = heldByRule(m_scene, demand);
        // Stopping a job under the same quota makes room too.
        if (held
            && (!preempts(demand)
                || (victimsFor(m_scene, demand).isEmpty() && !canStart(withoutLeavers(m_scene), demand))))
            return {Wait, *held};

        const std::optional<QString> lack = held ? held->text : m_scene.shortfall(demand);
        if (const QList<int> gpus = lack ? QList<int>() : gpusFor(demand); !lack && mayPass(demand, gpus)) {
            m_scene.holdings << Holding::of(demand, gpus, m_scene.at);
            return {Start, {}, gpus};
        }
        const Decision decision = lack ? lacking(demand, *lack) : behind();
        m_ahead << demand;
        return decision;
    }

private:
    bool preempts(const Demand& demand) const
    {
        return m_ahead.isEmpty() && demand.urgent && m_scene.rules.policy.preemption;
    }

    /// If it can, it takes those that no job ahead could use.
    QList<int> gpusFor(const Demand& demand) const
    {
        if (demand.resources.gpus == 0)
            return {};
        Machine unwanted = m_scene.busy();
        for (Gpu& gpu : unwanted.gpus)
            gpu.inUse |= std::ranges::any_of(m_ahead, [&gpu](const Demand& other) { return other.canUse(gpu); });
        const QList<int> gpus = freeGpus(unwanted, demand);
        return gpus.size() == demand.resources.gpus ? gpus : freeGpus(m_scene.busy(), demand);
    }

    bool mayPass(const Demand& demand, const QList<int>& gpus)
    {
        if (m_ahead.isEmpty())
            return true;
        if (demand.limit && !m_due)
            m_due = dueTime(m_scene, m_ahead.first());
        return (demand.limit && m_scene.at + *demand.limit + demand.grace <= m_due)
               || leavesRoom(m_scene, m_ahead, demand, gpus);
    }

    Decision lacking(const Demand& demand, const QString& lack)
    {
        Decision decision{Decision::Kind::Wait, {ReasonCode::WaitingForResources, lack}};
        if (!m_ahead.isEmpty())
            return decision;
        if (preempts(demand))
            decision.victims = victimsFor(m_scene, demand);
        if (!decision.victims.isEmpty() || !withoutLeavers(m_scene).shortfall(demand))
            decision.reason.text = Tr::tr("Starts once the jobs that are stopping have ended.");
        return decision;
    }

    Decision behind() const
    {
        const auto ahead = static_cast<double>(m_ahead.size());
        const QString jobs = m_ahead.last().urgent ? counted(ahead, Tr::tr("urgent job"), Tr::tr("urgent jobs"))
                                                   : counted(ahead, Tr::tr("job"), Tr::tr("jobs"));
        return {Decision::Kind::Wait,
                {ReasonCode::WaitingInLine, Tr::tr("What is free is held for %1 ahead.").arg(jobs)}};
    }

    Scene m_scene;
    QList<Demand> m_ahead;
    std::optional<Time> m_due;
};

} // namespace

Reason Decision::told() const
{
    if (reason.code != ReasonCode::WaitingForResources && reason.code != ReasonCode::WaitingInLine)
        return reason;
    const QString lead = place == 1 ? Tr::tr("Next in line") : Tr::tr("Number %1 in line").arg(place);
    return {reason.code, lead + ": " + reason.text.left(1).toLower() + reason.text.mid(1)};
}

QList<FieldError> neverFits(const Machine& machine, const JobSpec& spec)
{
    const Deployment deployment = spec.deployment.value_or(Deployment{});
    if (deployment.taskCount() > limits::tasks) // That is refused with its own reason.
        return {};
    QList<FieldError> faults =
        neverFitsAnyTask(spec, [&machine](const Compute& compute) { return machine.neverFits(compute); });
    if (!faults.isEmpty())
        return faults;
    faults = neverFitsAtOnce(machine, Demand::of(spec));
    for (FieldError& fault : faults)
        fault.message = Tr::tr("Its %1 tasks start together. %2").arg(deployment.taskCount()).arg(fault.message);
    return faults;
}

std::optional<Reason> heldByQuota(const Scene& scene, const Demand& demand)
{
    for (const Quota& quota : scene.rules.quotasOf(demand.project, demand.member)) {
        if (const std::optional<QString> limit = quota.passedBy({demand.resources, 1}))
            return Reason{
                ReasonCode::Quota,
                Tr::tr("%1 has a quota of %2, which this job alone would pass.").arg(quota.subject(), *limit)};
        Share share = scene.shareOf(quota);
        share.add(demand.resources);
        if (const std::optional<QString> limit = quota.passedBy(share))
            return Reason{ReasonCode::Quota, Tr::tr("%1 would pass its quota of %2.").arg(quota.subject(), *limit)};
    }
    return std::nullopt;
}

bool stepsAside(const Scene& scene, const Demand& demand)
{
    return demand.notBefore > scene.at || heldByRule(scene, demand);
}

QList<Decision> schedule(Scene scene, const QList<Demand>& queue)
{
    Pass pass(std::move(scene));
    QList<Decision> decisions;
    for (int place = 0; const Demand& demand : queue) {
        Decision& decision = decisions.emplace_back(pass.decide(demand));
        if (decision.kind == Decision::Kind::Wait || decision.kind == Decision::Kind::Rest)
            decision.place = ++place;
    }
    return decisions;
}

Reason farBackReason()
{
    return {ReasonCode::WaitingInLine, Tr::tr("Waits behind %1 or more jobs.").arg(schedulingDepth)};
}

} // namespace ty::server
