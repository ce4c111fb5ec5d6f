#include "app/server/scheduler/Scheduler.h"

#include "app/server/scheduler/Backfill.h"
#include "models/core/Limits.h"
#include "models/core/Text.h"

namespace ty::server {
namespace {

QList<FieldError> neverFitsAtOnce(Machine machine, const ResourceRequest& request)
{
    QList<FieldError> errors = machine.neverFits(request.resources, request.gpuType);
    if (!errors.isEmpty() || request.byTask.isEmpty())
        return errors;
    for (Gpu& gpu : machine.gpus)
        gpu = {gpu.index, gpu.name};
    if (freeGpus(machine, request).size() < request.resources.gpus)
        errors << FieldError{"compute.gpuType",
                             Tr::tr("The computer has too few GPUs of the types that the roles name.")};
    return errors;
}

/// What keeps the job waiting however many jobs end, so that nothing is held for it: an admin's decision, or a process
/// outside Trainyard.
std::optional<Reason> heldByRule(const SchedulerState& state, const ResourceRequest& request)
{
    if (std::optional<Reason> reason = heldByQuota(state, request))
        return reason;
    if (request.resources.gpus == 0 || freeGpus(state.machine, request).size() == request.resources.gpus)
        return std::nullopt;
    Machine idle = state.machine;
    for (Gpu& gpu : idle.gpus)
        gpu.outsiders.clear();
    if (freeGpus(idle, request).size() == request.resources.gpus)
        return Reason{ReasonCode::WaitingForResources, state.shortfall(request).value_or(QString())};
    if (std::ranges::count(idle.gpus, GpuMode::Withdrawn, &Gpu::mode) == 0)
        return std::nullopt;
    const auto wanted = std::ranges::find_if(
        idle.gpus, [&request](const Gpu& gpu) { return gpu.mode == GpuMode::Withdrawn && request.canUse(gpu); });
    return Reason{
        ReasonCode::GpuWithdrawn,
        Tr::tr("Needs GPU %1, which an admin has withdrawn.").arg(wanted == idle.gpus.end() ? 0 : wanted->index)};
}

bool canStart(const SchedulerState& state, const ResourceRequest& request)
{
    return !heldByRule(state, request) && !state.shortfall(request);
}

SchedulerState withoutLeavers(SchedulerState state)
{
    state.allocations.removeIf([](const Allocation& allocation) { return allocation.isLeaving; });
    return state;
}

/// The jobs to preempt, or none if that would not help. Those that have run longest have most to lose, and are spared.
QStringList victimsFor(const SchedulerState& state, const ResourceRequest& request)
{
    SchedulerState cleared = withoutLeavers(state);
    QList<Allocation> candidates = cleared.allocations;
    candidates.removeIf([](const Allocation& allocation) { return !allocation.yields; });
    cleared.allocations.removeIf([](const Allocation& allocation) { return allocation.yields; });
    if (!canStart(cleared, request))
        return {};
    std::ranges::sort(candidates, {},
                      [](const Allocation& allocation) { return std::pair(allocation.since, allocation.job); });
    QStringList victims;
    for (const Allocation& candidate : std::as_const(candidates)) {
        cleared.allocations << candidate;
        if (!canStart(cleared, request))
            victims << cleared.allocations.takeLast().job;
    }
    return victims;
}

class Pass {
public:
    explicit Pass(SchedulerState state) : m_state(std::move(state)) {}

    Decision decide(const ResourceRequest& request)
    {
        using enum Decision::Kind;
        if (request.notBefore > m_state.at)
            return {Rest};
        if (const QList<FieldError> errors = neverFitsAtOnce(m_state.machine, request); !errors.isEmpty()) {
            // A driver that does not answer may yet recover, so that is no reason to lose a queue.
            if (!m_state.machine.gpuProblem.isEmpty() && errors.first().field == "compute.gpus")
                return {Wait, {ReasonCode::WaitingForResources, errors.first().message}};
            return {Fail, {ReasonCode::NeverFits, errors.first().message}};
        }
        if (m_state.rules.paused)
            return {Wait, {ReasonCode::QueuePaused, Tr::tr("The queue is paused.")}};
        const std::optional<Reason> held = heldByRule(m_state, request);
        // Stopping a job under the same quota makes room too.
        if (held
            && (!preempts(request)
                || (victimsFor(m_state, request).isEmpty() && !canStart(withoutLeavers(m_state), request))))
            return {Wait, *held};

        const std::optional<QString> lack = held ? held->text : m_state.shortfall(request);
        if (const QList<int> gpus = lack ? QList<int>() : gpusFor(request); !lack && mayBackfill(request, gpus)) {
            m_state.allocations << Allocation::of(request, gpus, m_state.at);
            return {Start, {}, gpus};
        }
        const Decision decision = lack ? lacking(request, *lack) : behind();
        m_ahead << request;
        return decision;
    }

private:
    bool preempts(const ResourceRequest& request) const
    {
        return m_ahead.isEmpty() && request.urgent && m_state.rules.policy.preemption;
    }

    /// Prefers the GPUs that no job ahead could use.
    QList<int> gpusFor(const ResourceRequest& request) const
    {
        if (request.resources.gpus == 0)
            return {};
        Machine unwanted = m_state.busy();
        for (Gpu& gpu : unwanted.gpus)
            gpu.inUse |=
                std::ranges::any_of(m_ahead, [&gpu](const ResourceRequest& other) { return other.canUse(gpu); });
        const QList<int> gpus = freeGpus(unwanted, request);
        return gpus.size() == request.resources.gpus ? gpus : freeGpus(m_state.busy(), request);
    }

    bool mayBackfill(const ResourceRequest& request, const QList<int>& gpus)
    {
        if (m_ahead.isEmpty())
            return true;
        if (request.limit && !m_due)
            m_due = dueTime(m_state, m_ahead.first());
        return (request.limit && m_state.at + *request.limit + request.grace <= m_due)
               || leavesRoom(m_state, m_ahead, request, gpus);
    }

    Decision lacking(const ResourceRequest& request, const QString& lack)
    {
        Decision decision{Decision::Kind::Wait, {ReasonCode::WaitingForResources, lack}};
        if (!m_ahead.isEmpty())
            return decision;
        if (preempts(request))
            decision.victims = victimsFor(m_state, request);
        if (!decision.victims.isEmpty() || !withoutLeavers(m_state).shortfall(request))
            decision.reason.text = Tr::tr("Starts once the jobs that are stopping have ended.");
        return decision;
    }

    Decision behind() const
    {
        const auto ahead = static_cast<double>(m_ahead.size());
        const QString jobs = m_ahead.last().urgent ? counted(ahead, Tr::tr("urgent job"), Tr::tr("urgent jobs"))
                                                   : counted(ahead, Tr::tr("job"), Tr::tr("jobs"));
        return {Decision::Kind::Wait,
                {ReasonCode::WaitingInQueue, Tr::tr("What is free is held for %1 ahead.").arg(jobs)}};
    }

    SchedulerState m_state;
    QList<ResourceRequest> m_ahead;
    std::optional<Time> m_due;
};

} // namespace

Reason Decision::told() const
{
    if (reason.code != ReasonCode::WaitingForResources && reason.code != ReasonCode::WaitingInQueue)
        return reason;
    const QString lead = place == 1 ? Tr::tr("Next in line") : Tr::tr("Number %1 in line").arg(place);
    return {reason.code, lead + ": " + reason.text.left(1).toLower() + reason.text.mid(1)};
}

QList<FieldError> neverFits(const Machine& machine, const JobSpec& spec)
{
    const Deployment deployment = spec.deployment.value_or(Deployment{});
    if (deployment.taskCount() > limits::tasks) // That is refused with its own reason.
        return {};
    QList<FieldError> errors =
        neverFitsAnyTask(spec, [&machine](const Compute& compute) { return machine.neverFits(compute); });
    if (!errors.isEmpty())
        return errors;
    errors = neverFitsAtOnce(machine, ResourceRequest::of(spec));
    for (FieldError& error : errors)
        error.message = Tr::tr("Its %1 tasks start together. %2").arg(deployment.taskCount()).arg(error.message);
    return errors;
}

std::optional<Reason> heldByQuota(const SchedulerState& state, const ResourceRequest& request)
{
    for (const Quota& quota : state.rules.quotasOf(request.project, request.member)) {
        if (const std::optional<QString> limit = quota.passedBy({request.resources, 1}))
            return Reason{
                ReasonCode::Quota,
                Tr::tr("%1 has a quota of %2, which this job alone would pass.").arg(quota.subject(), *limit)};
        Share share = state.shareOf(quota);
        share.add(request.resources);
        if (const std::optional<QString> limit = quota.passedBy(share))
            return Reason{ReasonCode::Quota, Tr::tr("%1 would pass its quota of %2.").arg(quota.subject(), *limit)};
    }
    return std::nullopt;
}

bool stepsAside(const SchedulerState& state, const ResourceRequest& request)
{
    return request.notBefore > state.at || heldByRule(state, request);
}

QList<Decision> schedule(SchedulerState state, const QList<ResourceRequest>& queue)
{
    Pass pass(std::move(state));
    QList<Decision> decisions;
    for (int place = 0; const ResourceRequest& request : queue) {
        Decision& decision = decisions.emplace_back(pass.decide(request));
        if (decision.kind == Decision::Kind::Wait || decision.kind == Decision::Kind::Rest)
            decision.place = ++place;
    }
    return decisions;
}

Reason farBackReason()
{
    return {ReasonCode::WaitingInQueue, Tr::tr("Waits behind %1 or more jobs.").arg(schedulingDepth)};
}

} // namespace ty::server
