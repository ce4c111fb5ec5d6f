#include "app/server/scheduler/QueueAdmission.h"

#include "app/server/scheduler/Scheduler.h"
#include "models/core/Text.h"

namespace ty::server {
namespace {

bool competes(const Demand& one, const Demand& other)
{
    if (one.resources.gpus == 0 || other.resources.gpus == 0)
        return one.resources.gpus == other.resources.gpus;
    return one.gpuType.isEmpty() || other.gpuType.isEmpty() || Gpu{.name = one.gpuType}.isOfType(other.gpuType)
           || Gpu{.name = other.gpuType}.isOfType(one.gpuType);
}

} // namespace

QList<std::optional<Reason>> holdBack(Scene scene, const QList<Job>& line)
{
    QList<std::optional<Reason>> reasons;
    QList<Demand> ahead; // One of each kind.
    for (const Job& job : line) {
        const Demand demand = Demand::of(job);
        const Reason& present = job.current().reason;
        const bool rests = job.current().restsUntil() > scene.at;
        std::optional<Reason>& reason = reasons.emplace_back(heldByQuota(scene, demand));
        if (scene.rules.paused)
            reason = Reason{ReasonCode::QueuePaused, Tr::tr("The queue is paused.")};
        if (!reason && rests && present.code == ReasonCode::Backoff)
            reason = present;
        if (reason)
            continue;

        if (std::ranges::any_of(ahead, [&demand](const Demand& other) { return competes(other, demand); })) {
            reason = Reason{ReasonCode::WaitingInLine, Tr::tr("A job ahead of it waits for the same kind of node.")};
            continue;
        }
        if (rests)
            reason = present;
        if (present.code != ReasonCode::Held && !job.stale)
            ahead << demand;
        scene.holdings << Holding::of(demand, {}, scene.at); // It may be placed at any moment.
    }
    return reasons;
}

} // namespace ty::server
