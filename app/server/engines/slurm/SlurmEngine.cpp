#include "app/server/engines/slurm/SlurmEngine.h"

#include "app/server/jobs/lifecycle/ClusterJobs.h"
#include "models/domain/job/Estimate.h"
#include "models/core/Limits.h"
#include "models/core/Text.h"
#include "models/domain/spec/SpecPaths.h"

namespace ty::server {
namespace {

/// With the cluster's defaults under its own Slurm options. They are not stored with a job, or a copy would get them
/// twice.
JobSpec withDefaultsOf(const SlurmSite& site, JobSpec spec)
{
    spec.slurm = site.defaults().overlaidWith(spec.slurmOptions());
    return spec;
}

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

JobSpec SlurmKind::settled(const JobSpec& spec, const Account&) const
{
    return withClusterHome(spec, m_site.status().home);
}

QList<FieldError> SlurmKind::faults(const JobSpec& spec, const Member&) const
{
    QList<FieldError> faults = refuseVolumes(spec);
    if (const std::optional<QString> fault = containerFault(spec, m_site.status()))
        faults << FieldError{"environment", *fault};
    if (!spec.links().isEmpty() && !m_site.sharesDisk())
        faults << FieldError{"link",
                             Tr::tr("A link would lead to a folder that %1 does not have. Make it a data source "
                                    "with a location there, and give that a “mountAt”.")
                                 .arg(spec.cluster)};
    if (spec.deployment.value_or(Deployment{}).taskCount() > limits::tasks) // That is refused with its own reason.
        return faults;
    const JobSpec whole = withDefaultsOf(m_site, spec);
    if (const Result<slurm::Spread> spread = slurm::spreadOver(whole, m_site.status()); !spread)
        faults << spread.error().fields;

    // A QOS or a reservation may lift the partition's limit.
    const SlurmOptions options = whole.slurmOptions();
    const Partition* partition = m_site.status().partition(options.partition);
    if (partition && partition->maxTime && spec.timeLimit > partition->maxTime && !options.partition.contains(',')
        && options.qos.isEmpty() && options.options.filter("--reservation").isEmpty())
        faults << FieldError{
            "timeLimit",
            Tr::tr("The partition %1 allows %2 at most.").arg(partition->name, formatDuration(*partition->maxTime))};
    return faults;
}

QString SlurmKind::warning(const JobSpec& spec) const
{
    const Partition* partition = m_site.status().partition(withDefaultsOf(m_site, spec).slurmOptions().partition);
    if (partition && !partition->isUp)
        return Tr::tr("The partition %1 starts no jobs at present.").arg(partition->name);
    return {};
}

QString SlurmKind::preview(const JobSpec& spec) const
{
    const Job example{
        .id = "JOB-ID", .spec = spec, .attempts = {Attempt{}}, .clusterFolder = clusterFolderFor(m_site, "JOB-ID")};
    const Result<slurm::Batch> batch = batchFor(example, m_site);
    return batch ? slurm::scriptOf(*batch) : QString();
}

QStringList SlurmKind::approachTo(const Job& job, const QString& task) const
{
    const QString node = job.current().tasks.value(job.spec.taskNames().indexOf(task)).node;
    return m_site.account()->approach() + QStringList{"within", job.current().schedulerId, node};
}

std::shared_ptr<const Account> SlurmKind::filesOf(const Job&, const JobFiles&) const
{
    return m_site.account();
}

QString batchFolderOf(const Job& job)
{
    return job.clusterFolder + "/attempts/" + QString::number(job.firstOfRestarts());
}

Result<slurm::Batch> batchFor(const Job& job, const SlurmSite& site)
{
    const JobSpec spec = withDefaultsOf(site, job.spec);
    const Result<slurm::Spread> spread = slurm::spreadOver(spec, site.status());
    if (!spread)
        return spread.error();
    return slurm::Batch{.name = spec.name,
                        .tag = slurm::tagOf(job.id, job.firstOfRestarts()),
                        .folder = batchFolderOf(job),
                        .runner = site.account()->runner(),
                        .spread = *spread,
                        .options = spec.slurmOptions(),
                        .timeLimit = Allowance::of(job).running,
                        .delay = job.current().restsUntil().value_or(Time()) - now()};
}

} // namespace ty::server
