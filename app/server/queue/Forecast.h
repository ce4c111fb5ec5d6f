#pragma once

#include "app/server/queue/Scheduler.h"

namespace ty::server {

/// What a started job holds, and until when if that is known.
struct Holding {
    Resources resources;
    QList<int> gpus;
    int port = 0;
    std::optional<Time> until;
};

struct Waiter {
    Demand demand;
    std::optional<Duration> duration;
    std::optional<Time> notBefore;
};

/// Plays the scheduler forward on a machine with nothing reserved, and gives the start of the last in the queue.
/// Nothing, if that depends on a job whose end is unknown.
std::optional<Time> forecastStart(const Machine& machine, QList<Holding> holdings, QList<Waiter> queue, Time at);

} // namespace ty::server
