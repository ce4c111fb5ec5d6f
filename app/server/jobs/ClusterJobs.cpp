#include "app/server/jobs/ClusterFit.h"

#include "app/runner/format/Pod.h"
#include "app/server/engines/kubernetes/KubeSite.h"
#include "app/server/engines/kubernetes/PodAccounts.h"
#include "models/domain/Estimate.h"
#include "models/domain/Limits.h"
#include "models/domain/Rendezvous.h"
#include "models/domain/Text.h"

#include <QRandomGenerator>

namespace ty::server {
namespace {

std::optional<QString> containerFault(const JobSpec& spec, const ClusterStatus& cluster)
{
    if (!spec.isInContainer() || !cluster.containerRuntime.isEmpty())
        return std::nullopt;
    return Tr::tr(
               "%1 has neither Apptainer nor podman, so it cannot run a container. If one of them is a module there, "
               "load it in the cluster's set-up lines.")
        .arg(cluster.cluster);
}

} // namespace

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

int firstAttemptOfBatch(const Job& job)
{
    return job.current().number - job.restartsUsed();
}

QString batchFolderOf(const Job& job)
{
    return job.clusterFolder + "/attempts/" + QString::number(firstAttemptOfBatch(job));
}

Result<slurm::Batch> batchFor(const Job& job, const SlurmSite& site)
{
    const JobSpec spec = withDefaultsOf(site, job.spec);
    const Result<slurm::Spread> spread = slurm::spreadOver(spec, site.status());
    if (!spread)
        return spread.error();
    return slurm::Batch{.name = spec.name,
                        .tag = slurm::tagOf(job.id, firstAttemptOfBatch(job)),
                        .folder = batchFolderOf(job),
                        .runner = site.account()->runner(),
                        .spread = *spread,
                        .options = spec.slurmOptions(),
                        .timeLimit = Allowance::of(job).running,
                        .delay = job.current().restsUntil().value_or(Time()) - now()};
}

Result<TaskFolder> entranceTo(const Job& job, const TaskKey& key, const JobFiles& files, Sites& sites)
{
    const Site* site = sites.of(job);
    if (!site)
        return files.runFolder(key);
    if (site->status().state != ClusterState::Ready)
        return site->whyAway();
    if (const auto* pods = qobject_cast<const KubeSite*>(site))
        return TaskFolder{files.runFolderAtWork(job, key), &site->local(),
                          pods->kubectl().approachInside(pods->podOf(job.current().schedulerId, key.task).name(),
                                                         kube::taskContainer, {run::pod::runner})};
    const QString node = job.current().tasks.value(job.spec.taskNames().indexOf(key.task)).node;
    return TaskFolder{files.runFolderAtWork(job, key), &site->local(),
                      site->account()->approach() + QStringList{"within", job.current().schedulerId, node}};
}

std::shared_ptr<const Account> filesAt(const Site& site, const Job& job, const JobFiles& files)
{
    const auto* pods = qobject_cast<const KubeSite*>(&site);
    std::shared_ptr<const Account> account;
    if (pods && holdsResources(job.status()))
        account = pods->accountIn(pods->podOf(job.current().schedulerId, job.current().tasks.first().name));
    if (!account)
        account = site.account();
    return account
               ? account
               : kube::accountOfCopies(files.ownerOf(job.id), job.clusterFolder, files.copyOf(job, job.clusterFolder));
}

QList<FieldError> checkFit(const JobSpec& spec, const SlurmSite& site)
{
    QList<FieldError> faults;
    if (const std::optional<QString> fault = containerFault(spec, site.status()))
        faults << FieldError{"environment", *fault};
    if (!spec.links().isEmpty() && !site.sharesDisk())
        faults << FieldError{"link",
                             Tr::tr("A link would lead to a folder that %1 does not have. Make it a data source "
                                    "with a location there, and give that a “mountAt”.")
                                 .arg(spec.cluster)};
    if (spec.deployment.value_or(Deployment{}).taskCount() > limits::tasks) // That is refused with its own reason.
        return faults;
    const JobSpec whole = withDefaultsOf(site, spec);
    if (const Result<slurm::Spread> spread = slurm::spreadOver(whole, site.status()); !spread)
        faults << spread.error().fields;

    // A QOS or a reservation may lift the partition's limit.
    const SlurmOptions options = whole.slurmOptions();
    const Partition* partition = site.status().partition(options.partition);
    if (partition && partition->maxTime && spec.timeLimit > partition->maxTime && !options.partition.contains(',')
        && options.qos.isEmpty() && options.options.filter("--reservation").isEmpty())
        faults << FieldError{
            "timeLimit",
            Tr::tr("The partition %1 allows %2 at most.").arg(partition->name, formatDuration(*partition->maxTime))};
    return faults;
}

QString partitionWarning(const JobSpec& spec, const SlurmSite& site)
{
    const Partition* partition = site.status().partition(withDefaultsOf(site, spec).slurmOptions().partition);
    if (partition && !partition->isUp)
        return Tr::tr("The partition %1 starts no jobs at present.").arg(partition->name);
    return {};
}

} // namespace ty::server
