#include "app/server/scheduler/Forecast.h"

#include <numeric>

namespace ty::server {
namespace {

std::optional<Time> nextChange(const SchedulerState& state, const QList<ResourceRequest>& queue)
{
    Time next = Time::max();
    for (const Allocation& allocation : state.allocations)
        next = std::min(next, allocation.until.value_or(next));
    for (const ResourceRequest& request : queue) {
        if (request.notBefore > state.at)
            next = std::min(next, *request.notBefore);
    }
    return next == Time::max() ? std::nullopt : std::optional(std::max(next, state.at));
}

} // namespace

QList<std::optional<Allocation>> forecast(SchedulerState state, const QList<Waiter>& queue)
{
    QList<std::optional<Allocation>> starts(queue.size());
    QList<qsizetype> left(queue.size());
    std::iota(left.begin(), left.end(), 0);
    QList<ResourceRequest> requests;
    for (const Waiter& waiter : queue)
        requests << waiter.request;

    while (!left.isEmpty()) {
        const QList<Decision> decisions = schedule(state, requests);
        for (qsizetype i = left.size() - 1; i >= 0; --i) {
            for (Allocation& allocation : state.allocations) {
                if (decisions[i].victims.contains(allocation.job) && !allocation.job.isEmpty())
                    std::tie(allocation.isLeaving, allocation.until) = std::pair(true, state.at + allocation.grace);
            }
            if (decisions[i].kind != Decision::Kind::Start)
                continue;
            const qsizetype index = left.takeAt(i);
            Allocation& allocation =
                state.allocations.emplace_back(Allocation::of(requests.takeAt(i), decisions[i].gpus, state.at));
            if (const std::optional<Duration> duration = queue[index].duration)
                allocation.until = state.at + *duration;
            starts[index] = allocation;
        }
        const std::optional<Time> next = nextChange(state, requests);
        if (!next)
            break;
        state.at = *next;
        state.allocations.removeIf(
            [&next](const Allocation& allocation) { return allocation.until && allocation.until <= next; });
    }
    return starts;
}

} // namespace ty::server
