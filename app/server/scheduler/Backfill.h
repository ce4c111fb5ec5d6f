#pragma once

#include "app/server/scheduler/SchedulerState.h"

// Backfill: two ways to show that a job which fits now cannot delay those that wait ahead of it.
namespace ty::server {

/// When the first waiting job is due: jobs that have a limit are taken to reach it, and all others to end at once. So
/// this never moves back, however many jobs pass.
Time dueTime(SchedulerState state, const ResourceRequest& first);

/// Whether every set of running and waiting jobs that fits the machine also fits beside this one on `gpus`, so that
/// the order in which they end does not matter.
bool leavesRoom(const SchedulerState& state, const QList<ResourceRequest>& ahead, const ResourceRequest& request,
                const QList<int>& gpus);

} // namespace ty::server
