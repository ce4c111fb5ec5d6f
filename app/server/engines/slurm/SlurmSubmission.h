#pragma once

#include "app/server/engines/slurm/BatchScript.h"
#include "app/server/engines/slurm/Replies.h"
#include "app/server/jobs/files/Snapshots.h"
#include "app/server/jobs/lifecycle/ClusterJobs.h"

namespace ty::server {

/// One attempt on its way to Slurm.
struct SlurmSubmission {
    Job job; ///< With its tasks and their ports.
    slurm::Batch batch;
    run::Secrets secrets;
    QString containerRuntime;
    bool startsOver = false; ///< An earlier call of sbatch is known to have come to nothing.
};

/// Copies what the job needs, and calls sbatch unless that has been done. It blocks. An error with the code Unreachable
/// leaves open what has happened, and a repeat finds out.
Result<slurm::Receipt> ship(const SlurmSubmission& submission, const JobFiles& files, const Snapshots& snapshots,
                            const ClusterAccount& account);

} // namespace ty::server
