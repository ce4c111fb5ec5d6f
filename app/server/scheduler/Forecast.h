#pragma once

#include "app/server/scheduler/Scheduler.h"

namespace ty::server {

struct Waiter {
    ResourceRequest request;
    std::optional<Duration> duration;
};

/// Plays the scheduler forward, and gives what each waiting job will hold from when. Nothing for one whose start
/// depends on an end that is unknown.
QList<std::optional<Allocation>> forecast(SchedulerState state, const QList<Waiter>& queue);

} // namespace ty::server
