#pragma once

#include "app/server/engines/slurm/Poll.h"

namespace ty::server {

// What a poll's findings mean for a job.

/// For one of Trainyard's own jobs.
QList<Seen> seenOf(const Job& job, const Observation& observation);

// External jobs, which the account has started with plain sbatch.

QList<DiscoveredJob> externalJobsIn(const QList<slurm::Record>& records, const ClusterStatus& cluster);
/// Whether the job stood for the waiting tasks of an array, each of which has its own row by now.
bool hasDissolved(const Job& job, const Observation& observation);
QList<Seen> seenOfExternal(const Job& job, const Observation& observation, const JobFiles& files);

} // namespace ty::server
