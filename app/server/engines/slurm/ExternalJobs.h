#pragma once

#include "app/server/engines/slurm/Poll.h"
#include "app/server/engines/slurm/SlurmConnection.h"
#include "app/server/jobs/lifecycle/Parts.h"

// The jobs that the account has started with plain sbatch.

namespace ty::server {

/// Lists those that are new, and gives them by their new ids.
QHash<QString, slurm::Record> adoptExternalJobs(const ClusterParts& parts, const SlurmConnection& connection,
                                                const QList<slurm::Record>& records);

void followExternalJob(const ClusterParts& parts, Job job, const Observation& observation);

} // namespace ty::server
