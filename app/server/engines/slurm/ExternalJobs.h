#pragma once

#include "app/server/engines/slurm/Poll.h"

namespace ty::server {

// The jobs that the account has started with plain sbatch.

QList<DiscoveredJob> externalJobsIn(const QList<slurm::Record>& records, const ClusterStatus& cluster);
/// Whether the job stood for the waiting tasks of an array, each of which has its own row by now.
bool hasDissolved(const Job& job, const Observation& observation);
QList<Seen> seenOfExternal(const Job& job, const Observation& observation, const JobFiles& files);

} // namespace ty::server
