#include "app/server/jobs/lifecycle/ClusterJobs.h"

#include "app/server/engines/remote/Mirror.h"
#include "app/server/engines/ClusterKind.h"
#include "models/domain/launch/Rendezvous.h"

#include <QRandomGenerator>

namespace ty::server {

QString clusterFolderFor(const Site& site, const QString& jobId)
{
    return site.status().workFolder + "/jobs/" + jobId;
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

Result<TaskFolder> entranceTo(const Job& job, const TaskKey& key, const JobFiles& files, Sites& sites)
{
    const Site* site = sites.of(job);
    if (!site)
        return files.runFolder(key);
    if (site->status().state != ClusterState::Ready)
        return site->whyAway();
    return TaskFolder{files.runFolderAtWork(job, key), &site->local(),
                      ClusterKind::of(*site)->approachTo(job, key.task)};
}

std::shared_ptr<const Account> filesOf(const Job& job, const JobFiles& files, Sites& sites)
{
    if (!job.spec.isOnCluster())
        return files.accountOf(job).borrowed();
    if (const QString copy = files.restoredCopy(job); !copy.isEmpty())
        return accountOfCopies(files.ownerOf(job.id), job.clusterFolder, copy);
    const Site* site = sites.of(job);
    return site && site->status().hasFiles() ? ClusterKind::of(*site)->filesOf(job, files) : nullptr;
}

Scene sceneOn(const QString& cluster, const RuleBook& rules, const JobLedger& ledger)
{
    Scene scene{.rules = rules.rules(cluster), .at = now()};
    for (const Job& job : ledger.started()) {
        if (job.spec.runsOn(cluster))
            scene.holdings << Holding::of(job);
    }
    return scene;
}

} // namespace ty::server
