#include "app/server/jobs/lifecycle/ClusterJobs.h"

#include "app/server/engines/ClusterKind.h"
#include "app/server/engines/remote/Mirror.h"
#include "models/domain/launch/Rendezvous.h"

#include <QRandomGenerator>

namespace ty::server {

QString clusterFolderFor(const ClusterConnection& connection, const QString& jobId)
{
    return connection.status().workFolder + "/jobs/" + jobId;
}

// Nobody can look for free ports on nodes that have not been chosen yet. These lie below the range of outgoing
// connections.
void layOutTasks(Job& job)
{
    const QList<PlannedTask> planned = job.spec.tasks();
    int port = 20'000 + QRandomGenerator::global()->bounded(9'000 - static_cast<int>(planned.size()));
    const bool hasTaskPorts = needsTaskPorts(job.spec.deployment.value_or(Deployment{}).type);
    job.current().masterPort = fixedMasterPort(job.spec).value_or(port);
    for (const PlannedTask& task : planned)
        job.current().tasks << Task{
            .name = task.name(), .status = JobStatus::Queued, .port = hasTaskPorts ? ++port : 0};
}

Result<TaskFolder> entranceTo(const Job& job, const TaskKey& key, const JobFiles& files, EngineRegistry& engines)
{
    const ClusterConnection* connection = engines.of(job);
    if (!connection)
        return files.runFolder(key);
    if (connection->status().state != ClusterState::Ready)
        return connection->whyAway();
    return TaskFolder{files.runFolderAtWork(job, key), &connection->local(),
                      ClusterKind::of(*connection)->approachTo(job, key.task)};
}

std::shared_ptr<const Account> filesOf(const Job& job, const JobFiles& files, EngineRegistry& engines)
{
    if (!job.spec.isOnCluster())
        return files.accountOf(job).borrowed();
    if (const QString copy = files.restoredCopy(job); !copy.isEmpty())
        return accountOfCopies(files.ownerOf(job.id), job.clusterFolder, copy);
    const ClusterConnection* connection = engines.of(job);
    return connection && connection->status().hasFiles() ? ClusterKind::of(*connection)->filesOf(job, files) : nullptr;
}

SchedulerState schedulerStateOn(const QString& cluster, const QueuePolicyStore& rules, const JobRepository& repository)
{
    SchedulerState state{.rules = rules.rules(cluster), .at = now()};
    for (const Job& job : repository.started()) {
        if (job.spec.runsOn(cluster))
            state.allocations << Allocation::of(job);
    }
    return state;
}

} // namespace ty::server
