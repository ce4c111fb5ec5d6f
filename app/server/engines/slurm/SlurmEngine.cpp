#include "app/server/engines/slurm/SlurmEngine.h"

#include "app/server/jobs/lifecycle/ClusterJobs.h"
#include "models/core/Limits.h"
#include "models/core/Text.h"
#include "models/domain/job/Estimate.h"
#include "models/domain/spec/SpecPaths.h"

namespace ty::server {
namespace {

/// With the cluster's defaults under its own Slurm options. They are not stored with a job, or a copy would get them
/// twice.
JobSpec withDefaultsOf(const SlurmConnection& connection, JobSpec spec)
{
    spec.slurm = connection.defaults().overlaidWith(spec.slurmOptions());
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

JobSpec SlurmEngine::settled(const JobSpec& spec, const Account&) const
{
    return withClusterHome(spec, m_connection.status().home);
}

QList<FieldError> SlurmEngine::faults(const JobSpec& spec, const Member&) const
{
    QList<FieldError> faults = refuseVolumes(spec);
    if (const std::optional<QString> fault = containerFault(spec, m_connection.status()))
        faults << FieldError{"environment", *fault};
    if (!spec.links().isEmpty() && !m_connection.sharesDisk())
        faults << FieldError{"link",
                             Tr::tr("A link would lead to a folder that %1 does not have. Make it a data source "
                                    "with a location there, and give that a “mountAt”.")
                                 .arg(spec.cluster)};
    if (spec.deployment.value_or(Deployment{}).taskCount() > limits::tasks) // That is refused with its own reason.
        return faults;
    const JobSpec whole = withDefaultsOf(m_connection, spec);
    if (const Result<slurm::NodeLayout> layout = slurm::layOutOn(whole, m_connection.status()); !layout)
        faults << layout.error().fields;

    // A QOS or a reservation may lift the partition's limit.
    const SlurmOptions options = whole.slurmOptions();
    const Partition* partition = m_connection.status().partition(options.partition);
    if (partition && partition->maxTime && spec.timeLimit > partition->maxTime && !options.partition.contains(',')
        && options.qos.isEmpty() && options.options.filter("--reservation").isEmpty())
        faults << FieldError{
            "timeLimit",
            Tr::tr("The partition %1 allows %2 at most.").arg(partition->name, formatDuration(*partition->maxTime))};
    return faults;
}

QString SlurmEngine::warning(const JobSpec& spec) const
{
    const Partition* partition =
        m_connection.status().partition(withDefaultsOf(m_connection, spec).slurmOptions().partition);
    if (partition && !partition->isUp)
        return Tr::tr("The partition %1 starts no jobs at present.").arg(partition->name);
    return {};
}

QString SlurmEngine::preview(const JobSpec& spec) const
{
    const Job example{.id = "JOB-ID",
                      .spec = spec,
                      .attempts = {Attempt{}},
                      .clusterFolder = clusterFolderFor(m_connection, "JOB-ID")};
    const Result<slurm::Batch> batch = batchFor(example, m_connection);
    return batch ? slurm::scriptOf(*batch) : QString();
}

QStringList SlurmEngine::approachTo(const Job& job, const QString& task) const
{
    const QString node = job.current().tasks.value(job.spec.taskNames().indexOf(task)).node;
    return m_connection.account()->approach() + QStringList{"within", job.current().schedulerId, node};
}

std::shared_ptr<const Account> SlurmEngine::filesOf(const Job&, const JobFiles&) const
{
    return m_connection.account();
}

QString batchFolderOf(const Job& job)
{
    return job.clusterFolder + "/attempts/" + QString::number(job.firstOfRestarts());
}

Result<slurm::Batch> batchFor(const Job& job, const SlurmConnection& connection)
{
    const JobSpec spec = withDefaultsOf(connection, job.spec);
    const Result<slurm::NodeLayout> layout = slurm::layOutOn(spec, connection.status());
    if (!layout)
        return layout.error();
    return slurm::Batch{.name = spec.name,
                        .tag = slurm::tagOf(job.id, job.firstOfRestarts()),
                        .folder = batchFolderOf(job),
                        .runner = connection.account()->runner(),
                        .layout = *layout,
                        .options = spec.slurmOptions(),
                        .timeLimit = Allowance::of(job).running,
                        .delay = job.current().restsUntil().value_or(Time()) - now()};
}

} // namespace ty::server
