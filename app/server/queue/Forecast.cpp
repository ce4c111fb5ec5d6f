#include "app/server/queue/Forecast.h"

namespace ty::server {
namespace {

std::optional<Time> nextChange(const QList<Holding>& holdings, const QList<Waiter>& queue, Time at)
{
    Time next = Time::max();
    for (const Holding& holding : holdings)
        next = std::min(next, holding.until.value_or(next));
    for (const Waiter& waiter : queue) {
        if (waiter.notBefore > at)
            next = std::min(next, *waiter.notBefore);
    }
    return next == Time::max() ? std::nullopt : std::optional(std::max(next, at));
}

} // namespace

std::optional<Time> forecastStart(const Machine& machine, QList<Holding> holdings, QList<Waiter> queue, Time at)
{
    for (;;) {
        Machine busy = machine;
        QSet<int> ports;
        for (const Holding& holding : std::as_const(holdings)) {
            reserve(busy, holding.resources, holding.gpus);
            ports << holding.port;
        }
        QList<qsizetype> ready;
        QList<Demand> demands;
        for (qsizetype i = 0; i < queue.size(); ++i) {
            if (queue[i].notBefore <= at) {
                ready << i;
                demands << queue[i].demand;
            }
        }

        const QList<Decision> decisions = schedule(busy, demands, ports);
        for (qsizetype i = ready.size() - 1; i >= 0; --i) {
            if (decisions[i].kind != Decision::Kind::Start)
                continue;
            if (ready[i] == queue.size() - 1)
                return at;
            const Waiter started = queue.takeAt(ready[i]);
            holdings << Holding{started.demand.resources, decisions[i].gpus, started.demand.port,
                                started.duration ? std::optional(at + *started.duration) : std::nullopt};
        }

        const std::optional<Time> next = nextChange(holdings, queue, at);
        if (!next)
            return std::nullopt;
        at = *next;
        holdings.removeIf([at](const Holding& holding) { return holding.until && *holding.until <= at; });
    }
}

} // namespace ty::server
