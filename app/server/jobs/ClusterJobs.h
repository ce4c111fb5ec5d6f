#pragma once

#include "app/server/engines/slurm/BatchScript.h"
#include "app/server/jobs/JobFiles.h"
#include "app/server/jobs/Sites.h"

namespace ty::server {

/// Where a new job's files are on the cluster.
QString clusterFolderFor(const Site& site, const QString& jobId);

/// Gives the attempt its tasks, with their ports.
void layOutTasks(Job& job);

/// The attempt with which the job's present allocation began. Restarts stay within one.
int firstAttemptOfBatch(const Job& job);
QString batchFolderOf(const Job& job);

/// What the job's current attempt asks of Slurm, or why the cluster can never run it. The site must have its files.
Result<slurm::Batch> batchFor(const Job& job, const SlurmSite& site);

/// The run folder of a running task, as a session or a tunnel gets to it, here or on a cluster.
Result<TaskFolder> entranceTo(const Job& job, const TaskKey& key, const JobFiles& files, Sites& sites);

/// Through which the job's files on the cluster are read. The site must be connected.
std::shared_ptr<const Account> filesAt(const Site& site, const Job& job, const JobFiles& files);

/// Why the cluster can never run this resolved spec, as far as that is known without asking it.
QList<FieldError> checkFit(const JobSpec& spec, const SlurmSite& site);

/// Why Slurm would take the job and then let it wait for ever, or end it early.
QString partitionWarning(const JobSpec& spec, const SlurmSite& site);

} // namespace ty::server
