#pragma once

#include "app/common/protocol/Launch.h"
#include "app/server/engines/slurm/BatchScript.h"
#include "app/server/engines/slurm/Replies.h"
#include "app/server/engines/slurm/SlurmConnection.h"
#include "app/server/host/JobFiles.h"

namespace ty::server {

/// With the cluster's defaults under the spec's own Slurm options. They are not stored with a job, or a copy would get
/// them twice.
JobSpec withDefaultsOf(const SlurmConnection& connection, JobSpec spec);
QString batchFolderOf(const Job& job);
/// What the job's current attempt asks of Slurm, or why the cluster can never run it. The cluster must be connected.
Result<slurm::Batch> batchFor(const Job& job, const SlurmConnection& connection);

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
Result<slurm::Receipt> submitBatch(const SlurmSubmission& submission, const JobFiles& files,
                                   const ClusterAccount& account);

} // namespace ty::server
