#pragma once

#include "app/server/engines/slurm/Poll.h"
#include "app/server/jobs/lifecycle/Parts.h"

// What an observation means for one of Trainyard's own jobs.

namespace ty::server {

/// Gives a waiting job Slurm's reason and its estimate.
void notePending(JobRepository& repository, Job& job, const slurm::Record& record);

/// Moves the job out of the queue once its script runs, or has ended without having run. Gives whether it has started.
bool noteStart(JobRepository& repository, Job& job, const Observation& observation);

/// The reports for the tracker. A task's end is held back until its log is whole and Slurm has said why the job ended,
/// since to a runner a time-out, a preemption and a scancel are all the same signal.
QList<TaskReport> reportsOf(const Job& job, const Observation& observation);

} // namespace ty::server
