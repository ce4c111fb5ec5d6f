#pragma once

#include "app/server/jobs/lifecycle/Parts.h"
#include "app/server/engines/slurm/Poll.h"
#include "app/server/engines/slurm/SlurmConnection.h"

// The jobs that the account has started with plain sbatch.

namespace ty::server {

/// Lists those that are new, and gives them by their new ids.
QHash<QString, slurm::Record> adoptExternalJobs(const ClusterParts& parts, const SlurmSite& site,
                                                const QList<slurm::Record>& records);

void followExternalJob(const ClusterParts& parts, Job job, const Sighting& sighting);

} // namespace ty::server
