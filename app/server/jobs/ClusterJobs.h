#pragma once

#include "app/server/jobs/JobFiles.h"
#include "app/server/jobs/JobLedger.h"
#include "app/server/jobs/RuleBook.h"
#include "app/server/jobs/Sites.h"
#include "app/server/queue/Scene.h"

namespace ty::server {

/// Where a new job's files are on the cluster.
QString clusterFolderFor(const Site& site, const QString& jobId);

/// Gives the attempt its tasks, with their ports.
void layOutTasks(Job& job);

/// The run folder of a running task, as a session or a tunnel gets to it, here or on a cluster.
Result<TaskFolder> entranceTo(const Job& job, const TaskKey& key, const JobFiles& files, Sites& sites);

/// Through which the job's files are read, here or on a cluster. Null while that is away.
std::shared_ptr<const Account> filesOf(const Job& job, const JobFiles& files, Sites& sites);

/// Trainyard's own rules for a cluster, and what its jobs hold there. It has no machine.
Scene sceneOn(const QString& cluster, const RuleBook& rules, const JobLedger& ledger);

} // namespace ty::server
