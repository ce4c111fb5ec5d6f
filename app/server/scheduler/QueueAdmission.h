#pragma once

#include "app/server/scheduler/SchedulerState.h"

// For a cluster whose own scheduler places the pods, but knows nothing of Trainyard's order or its quotas.
namespace ty::server {

/// For each job of the queue: why it is not to be with the cluster now, if it is not. A job waits behind one that wants
/// the same kind of node, unless that one waits for something other than room. `state` needs no machine.
QList<std::optional<Reason>> holdBack(SchedulerState state, const QList<Job>& queue);

} // namespace ty::server
