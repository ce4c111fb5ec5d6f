#include "app/server/engines/slurm/ExternalJobs.h"

#include "app/server/engines/slurm/BatchScript.h"
#include "app/server/engines/slurm/SlurmReasons.h"
#include "app/server/engines/slurm/StatusMapping.h"
#include "app/server/telemetry/Diagnosis.h"
#include "app/server/telemetry/LogReader.h"
#include "models/core/Limits.h"
#include "models/domain/job/JobName.h"

#include <QRegularExpression>

namespace ty::server {

namespace {

JobSpec specOf(const slurm::Record& record, const QString& cluster)
{
    static const QRegularExpression unfit(R"([\p{C}\p{Zl}\p{Zp}]+)");
    const QString id = record.id.section("_[", 0, 0);
    const QString name = QString(record.name).replace(unfit, " ").simplified().left(limits::nameLength - 30) + '-' + id;
    return {.name = nameError(name) ? "slurm-" + id : name,
            .cluster = cluster,
            .environment = Environment{"host", EnvironmentKind::Host},
            .workdir = record.workFolder,
            .command = {.arguments = record.script.isEmpty() ? QStringList() : QStringList{"bash", record.script}},
            .compute = Compute{.resources = record.resources, .gpuType = record.gpuType},
            .timeLimit = record.timeLimit,
            .slurm = SlurmOptions{.partition = record.partition}};
}

seen::ExternalEnd endOf(const Job& job, const Observation& observation, const QStringList& lastLines)
{
    const slurm::Record record = observation.record.value_or(slurm::Record{});
    seen::ExternalEnd end{.time = record.endAt.value_or(std::max(observation.lastSignOfLife, job.createdAt))};
    if (record.signal != 0)
        end.signal = signalName(record.signal);
    else if (observation.record)
        end.exitCode = record.exitCode;

    if (const std::optional<Reason> imposed = slurm::whyEnded(record.state, lastLines.join('\n'))) {
        end.status = imposed->code == ReasonCode::Cancelled ? JobStatus::Stopped : JobStatus::Failed;
        end.reason = *imposed;
    } else if (!observation.record) {
        end.status = JobStatus::Stopped;
        end.reason = {ReasonCode::Unknown, Tr::tr("It has ended, and Slurm no longer says how. Its log may tell.")};
    } else if (record.state == "COMPLETED") {
        end.status = JobStatus::Completed;
        end.reason = {ReasonCode::Completed, Tr::tr("Finished with exit code 0.")};
    } else {
        end.reason = diagnose({end.exitCode, record.signal, false, lastLines});
    }
    return end;
}

} // namespace

QList<DiscoveredJob> externalJobsIn(const QList<slurm::Record>& records, const ClusterStatus& cluster)
{
    QList<DiscoveredJob> jobs;
    for (const slurm::Record& record : records) {
        const bool isOurs = slurm::isTag(record.comment) || record.workFolder.startsWith(cluster.workFolder + "/jobs/");
        if (!record.isBatch || isOurs)
            continue;
        // Members may share an account, and two of the library's clusters may be one Slurm. Two Slurms hardly give out
        // one id in the same second, so the key needs no cluster.
        jobs << DiscoveredJob{{identityOf(record), record.output, record.errors},
                              record.id,
                              record.submittedAt,
                              {ReasonCode::Submitted, Tr::tr("Submitted with sbatch, outside Trainyard.")},
                              specOf(record, cluster.cluster)};
    }
    return jobs;
}

bool hasDissolved(const Job& job, const Observation& observation)
{
    return observation.isForgotten && job.current().schedulerId.contains('[') && job.status() == JobStatus::Queued;
}

QList<Seen> seenOfExternal(const Job& job, const Observation& observation, const JobFiles& files)
{
    const slurm::Record record = observation.record.value_or(slurm::Record{});
    if (record.isPending() && job.current().startedAt && job.status() != JobStatus::Stopping)
        return {
            seen::ExternalRequeue{{ReasonCode::Preempted, Tr::tr("Slurm has put it back into its queue.")}, record.id}};
    QList<Seen> all;
    if (record.isPending())
        all << seenWhilePending(job, record);
    if (!observation.wasRead)
        return all;

    if (!record.nodes.isEmpty() && !record.isPending()) {
        seen::ExternalRun run{record.nodes, record.startAt.value_or(now())};
        if (record.isSuspended() || record.state == "RUNNING")
            run.isSuspended = record.isSuspended();
        all << run;
    }
    if (!observation.grew && !observation.isOver())
        return all;
    const TaskKey task{job.id, job.current().number, job.current().tasks.first().name};
    const QStringList lastLines = LogReader(files.runFolder(task)).tail(300);
    // On a team server, the log of a job that was never meant for a project is its owner's alone.
    if (!files.accounts->isTeam())
        all << seen::ExternalOutput{lastOutputIn(lastLines)};
    if (observation.isOver() && observation.isCaughtUp)
        all << endOf(job, observation, lastLines);
    return all;
}

} // namespace ty::server
