#include "app/server/scheduler/Forecast.h"

#include <numeric>

namespace ty::server {
namespace {

std::optional<Time> nextChange(const Scene& scene, const QList<Demand>& queue)
{
    Time next = Time::max();
    for (const Holding& holding : scene.holdings)
        next = std::min(next, holding.until.value_or(next));
    for (const Demand& demand : queue) {
        if (demand.notBefore > scene.at)
            next = std::min(next, *demand.notBefore);
    }
    return next == Time::max() ? std::nullopt : std::optional(std::max(next, scene.at));
}

} // namespace

QList<std::optional<Holding>> forecast(Scene scene, const QList<Waiter>& queue)
{
    QList<std::optional<Holding>> starts(queue.size());
    QList<qsizetype> left(queue.size());
    std::iota(left.begin(), left.end(), 0);
    QList<Demand> demands;
    for (const Waiter& waiter : queue)
        demands << waiter.demand;

    while (!left.isEmpty()) {
        const QList<Decision> decisions = schedule(scene, demands);
        for (qsizetype i = left.size() - 1; i >= 0; --i) {
            for (Holding& holding : scene.holdings) {
                if (decisions[i].victims.contains(holding.job) && !holding.job.isEmpty())
                    std::tie(holding.isLeaving, holding.until) = std::pair(true, scene.at + holding.grace);
            }
            if (decisions[i].kind != Decision::Kind::Start)
                continue;
            const qsizetype index = left.takeAt(i);
            Holding& holding = scene.holdings.emplace_back(Holding::of(demands.takeAt(i), decisions[i].gpus, scene.at));
            if (const std::optional<Duration> duration = queue[index].duration)
                holding.until = scene.at + *duration;
            starts[index] = holding;
        }
        const std::optional<Time> next = nextChange(scene, demands);
        if (!next)
            break;
        scene.at = *next;
        scene.holdings.removeIf([&next](const Holding& holding) { return holding.until && holding.until <= next; });
    }
    return starts;
}

} // namespace ty::server
