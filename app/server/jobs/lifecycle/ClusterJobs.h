#pragma once

#include "app/server/engines/EngineRegistry.h"
#include "app/server/host/JobFiles.h"
#include "app/server/jobs/lifecycle/JobRepository.h"
#include "app/server/jobs/queue/QueuePolicyStore.h"
#include "app/server/scheduler/SchedulerState.h"

namespace ty::server {

/// Where a new job's files are on the cluster.
QString clusterFolderFor(const ClusterConnection& connection, const QString& jobId);

/// Gives the attempt its tasks, with their ports.
void layOutTasks(Job& job);

/// The run folder of a running task, as a session or a tunnel gets to it, here or on a cluster.
Result<TaskFolder> entranceTo(const Job& job, const TaskKey& key, const JobFiles& files, EngineRegistry& engines);

/// Through which the job's files are read, here or on a cluster. Null while that is away.
std::shared_ptr<const Account> filesOf(const Job& job, const JobFiles& files, EngineRegistry& engines);

/// Trainyard's own rules for a cluster, and what its jobs hold there. It has no machine.
SchedulerState schedulerStateOn(const QString& cluster, const QueuePolicyStore& rules, const JobRepository& repository);

} // namespace ty::server
