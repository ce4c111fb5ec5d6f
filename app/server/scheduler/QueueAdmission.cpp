#include "app/server/scheduler/QueueAdmission.h"

#include "app/server/scheduler/Scheduler.h"
#include "models/core/Text.h"

namespace ty::server {
namespace {

bool competes(const ResourceRequest& one, const ResourceRequest& other)
{
    if (one.resources.gpus == 0 || other.resources.gpus == 0)
        return one.resources.gpus == other.resources.gpus;
    return one.gpuType.isEmpty() || other.gpuType.isEmpty() || Gpu{.name = one.gpuType}.isOfType(other.gpuType)
           || Gpu{.name = other.gpuType}.isOfType(one.gpuType);
}

} // namespace

QList<std::optional<Reason>> holdBack(SchedulerState state, const QList<Job>& queue)
{
    QList<std::optional<Reason>> reasons;
    QList<ResourceRequest> ahead; // One of each kind.
    for (const Job& job : queue) {
        const ResourceRequest request = ResourceRequest::of(job);
        const Reason& present = job.current().reason;
        const bool rests = job.current().restsUntil() > state.at;
        std::optional<Reason>& reason = reasons.emplace_back(heldByQuota(state, request));
        if (state.rules.paused)
            reason = Reason{ReasonCode::QueuePaused, Tr::tr("The queue is paused.")};
        if (!reason && rests && present.code == ReasonCode::Backoff)
            reason = present;
        if (reason)
            continue;

        if (std::ranges::any_of(ahead, [&request](const ResourceRequest& other) { return competes(other, request); })) {
            reason = Reason{ReasonCode::WaitingInQueue, Tr::tr("A job ahead of it waits for the same kind of node.")};
            continue;
        }
        if (rests)
            reason = present;
        if (present.code != ReasonCode::Held && !job.stale)
            ahead << request;
        state.allocations << Allocation::of(request, {}, state.at); // It may be placed at any moment.
    }
    return reasons;
}

} // namespace ty::server
