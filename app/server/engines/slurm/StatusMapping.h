#pragma once

#include "app/server/engines/slurm/Poll.h"

namespace ty::server {

// What a poll's findings mean for a job.

/// Slurm's id for a waiting job, its reason and its estimate.
QList<Seen> seenWhilePending(const Job& job, const slurm::Record& record);

/// For one of Trainyard's own jobs.
QList<Seen> seenOf(const Job& job, const Observation& observation);

} // namespace ty::server
