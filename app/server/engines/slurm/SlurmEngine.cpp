#include "app/server/engines/slurm/SlurmEngine.h"

#include "app/server/engines/launch/SpecPathChecks.h"
#include "models/core/Background.h"
#include "models/core/Limits.h"
#include "models/core/Text.h"
#include "models/domain/spec/SpecPaths.h"

namespace ty::server {

SlurmEngine::SlurmEngine(const EngineSetup& setup)
    : RemoteEngine(std::make_unique<SlurmConnection>(setup.cluster, setup.local, setup.runnerProgram), setup.files),
      m_connection(static_cast<SlurmConnection&>(connection())), m_queue(m_connection),
      m_reconciler(*this, m_connection)
{
}

JobSpec SlurmEngine::localized(const JobSpec& spec, const Account&) const
{
    return withClusterHome(spec, status().home);
}

QList<FieldError> SlurmEngine::validate(const JobSpec& spec, const Member&, const Account&) const
{
    QList<FieldError> errors = refuseVolumes(spec);
    if (spec.isInContainer() && status().containerRuntime.isEmpty())
        errors << FieldError{
            "environment",
            Tr::tr("%1 has neither Apptainer nor podman, so it cannot run a container. If one of them is a "
                   "module there, load it in the cluster's set-up lines.")
                .arg(status().cluster)};
    if (!spec.links().isEmpty() && !m_connection.sharesDisk())
        errors << FieldError{"link",
                             Tr::tr("A link would lead to a folder that %1 does not have. Make it a data source "
                                    "with a location there, and give that a “mountAt”.")
                                 .arg(spec.cluster)};
    if (spec.deployment.value_or(Deployment{}).taskCount() > limits::tasks) // That is refused with its own reason.
        return errors;
    const JobSpec whole = withDefaultsOf(m_connection, spec);
    if (const Result<slurm::NodeLayout> layout = slurm::layOutOn(whole, status()); !layout)
        errors << layout.error().fields;

    // A QOS or a reservation may lift the partition's limit.
    const SlurmOptions options = whole.slurmOptions();
    const Partition* partition = status().partition(options.partition);
    if (partition && partition->maxTime && spec.timeLimit > partition->maxTime && !options.partition.contains(',')
        && options.qos.isEmpty() && options.options.filter("--reservation").isEmpty())
        errors << FieldError{
            "timeLimit",
            Tr::tr("The partition %1 allows %2 at most.").arg(partition->name, formatDuration(*partition->maxTime))};
    return errors;
}

QString SlurmEngine::warning(const JobSpec& spec) const
{
    const Partition* partition = status().partition(withDefaultsOf(m_connection, spec).slurmOptions().partition);
    if (partition && !partition->isUp)
        return Tr::tr("The partition %1 starts no jobs at present.").arg(partition->name);
    return {};
}

QString SlurmEngine::preview(const JobSpec& spec) const
{
    const Job example{.id = "JOB-ID", .spec = spec, .attempts = {Attempt{}}, .clusterFolder = folderFor("JOB-ID")};
    const Result<slurm::Batch> batch = batchFor(example, m_connection);
    return batch ? slurm::scriptOf(*batch) : QString();
}

QStringList SlurmEngine::approachTo(const Job& job, const QString& task) const
{
    const QString node = job.current().tasks.value(job.spec.taskNames().indexOf(task)).node;
    return m_connection.account()->approach() + QStringList{"within", job.current().schedulerId, node};
}

Call<> SlurmEngine::checkPaths(const JobSpec& spec) const
{
    return inBackground([account = m_connection.account(), spec]() -> Result<> {
        const QList<FieldError> errors = pathErrors(*account, spec);
        if (errors.isEmpty())
            return {};
        return account->error() ? account->unreachableError() : Error::at(errors);
    });
}

/// A batch job that has ended leaves nothing. Any other is cancelled by the job's id, which is in its comment.
QString SlurmEngine::handleOf(const Job& job) const
{
    const bool slurmMayHaveIt = job.current().handedAt && !hasEnded(job.status()) && !job.external;
    return slurmMayHaveIt ? job.id : QString();
}

} // namespace ty::server
