#include "app/server/engines/slurm/ExternalJobs.h"

#include "app/server/engines/slurm/BatchScript.h"
#include "app/server/engines/slurm/SlurmReasons.h"
#include "app/server/engines/slurm/StatusMapping.h"
#include "app/server/jobs/lifecycle/LogMonitor.h"
#include "app/server/telemetry/Diagnosis.h"
#include "app/server/telemetry/LogReader.h"
#include "models/core/Limits.h"
#include "models/core/Text.h"
#include "models/domain/job/JobName.h"

#include <QRegularExpression>

namespace ty::server {
namespace {

/// Whoever runs an array of 50,000 tasks does not want a row for each.
constexpr qsizetype mostExternalJobs = 500;

std::optional<Member> memberAt(const ClusterParts& parts, const SlurmConnection& connection)
{
    if (!parts.files.accounts->isTeam())
        return parts.members.serverAdmin();
    const QList<Member> members = parts.members.list();
    const auto found = std::ranges::find_if(members, [&connection](const Member& member) {
        return member.account == connection.local().name() && !member.whyNotWork();
    });
    return found == members.end() ? std::nullopt : std::optional(*found);
}

QString nameFor(const ClusterParts& parts, const QString& project, const slurm::Record& record)
{
    static const QRegularExpression unfit(R"([\p{C}\p{Zl}\p{Zp}]+)");
    const QString id = record.id.section("_[", 0, 0);
    const QString wanted =
        QString(record.name).replace(unfit, " ").simplified().left(limits::nameLength - 30) + '-' + id;
    return freeName(nameFault(wanted) ? "slurm-" + id : wanted,
                    [&](const QString& name) { return parts.store.hasName(project, name); });
}

Attempt externalAttempt(Attempt attempt, const slurm::Record& record)
{
    attempt.tasks = {Task{.name = PlannedTask{}.name(), .status = JobStatus::Queued}};
    attempt.handedAt = attempt.queuedAt;
    attempt.schedulerId = record.id;
    return attempt;
}

Job jobFrom(const ClusterParts& parts, const SlurmConnection& connection, const Member& member,
            const slurm::Record& record)
{
    const QString project = member.usualProject();
    const Attempt first{.reason = {ReasonCode::Submitted, Tr::tr("Submitted with sbatch, outside Trainyard.")},
                        .queuedAt = record.submittedAt};
    return {
        .id = newJobId(),
        .owner = member.name,
        .createdAt = record.submittedAt,
        .spec = {.name = nameFor(parts, project, record),
                 .project = project,
                 .cluster = connection.status().cluster,
                 .environment = Environment{"host", EnvironmentKind::Host},
                 .workdir = record.workFolder,
                 .command = {.arguments = record.script.isEmpty() ? QStringList() : QStringList{"bash", record.script}},
                 .compute = Compute{.resources = record.resources, .gpuType = record.gpuType},
                 .timeLimit = record.timeLimit,
                 .slurm = SlurmOptions{.partition = record.partition}},
        .attempts = {externalAttempt(first, record)},
        .account = member.isSingleUser ? QString() : member.account,
        .external = true,
        .engine = EngineKind::Slurm};
}

std::pair<JobStatus, Reason> endOf(const Job& job, const Observation& observation, const QStringList& lastLines)
{
    const slurm::Record record = observation.record.value_or(slurm::Record{});
    const std::optional<Reason> imposed = slurm::whyEnded(record.state, lastLines.join('\n'));
    if (job.status() == JobStatus::Stopping && record.state != "COMPLETED")
        return {JobStatus::Stopped, {ReasonCode::Stopped, Tr::tr("Stopped on request.")}};
    if (imposed)
        return {imposed->code == ReasonCode::Cancelled ? JobStatus::Stopped : JobStatus::Failed, *imposed};
    if (!observation.record)
        return {JobStatus::Stopped,
                {ReasonCode::Unknown, Tr::tr("It has ended, and Slurm no longer says how. Its log may tell.")}};
    if (record.state == "COMPLETED")
        return {JobStatus::Completed, {ReasonCode::Completed, Tr::tr("Finished with exit code 0.")}};
    return {JobStatus::Failed, diagnose({record.signal != 0 ? std::nullopt : std::optional(record.exitCode),
                                         record.signal, false, lastLines})};
}

void noteRunning(JobRepository& repository, Job& job, const slurm::Record& record)
{
    const Reason running{ReasonCode::Running, Tr::tr("Running on %1.").arg(record.nodes)};
    if (job.status() == JobStatus::Queued) {
        job.current().tasks.first().node = record.nodes;
        job.current().expectedStart.reset();
        repository.move(job, JobStatus::Preparing, {ReasonCode::Preparing, Tr::tr("Slurm has given it its nodes.")},
                        record.startAt.value_or(now()));
        repository.move(job, JobStatus::Running, running, record.startAt.value_or(now()));
    }
    if (job.status() == JobStatus::Running && record.isSuspended())
        repository.move(job, JobStatus::Paused, suspendedReason());
    else if (job.status() == JobStatus::Paused && record.state == "RUNNING")
        repository.move(job, JobStatus::Running, running);
}

} // namespace

QHash<QString, slurm::Record> adoptExternalJobs(const ClusterParts& parts, const SlurmConnection& connection,
                                                const QList<slurm::Record>& records)
{
    QHash<QString, slurm::Record> adopted;
    const std::optional<Member> member = memberAt(parts, connection);
    qsizetype listed = std::ranges::count(parts.jobsAt(connection), true, &Job::external);
    for (const slurm::Record& record : member ? records : QList<slurm::Record>()) {
        if (!record.isBatch || slurm::isTag(record.comment)
            || record.workFolder.startsWith(connection.status().workFolder + "/jobs/"))
            continue;
        // Members may share an account, and two of the library's clusters may be one Slurm. Two Slurms hardly give out
        // one id in the same second.
        const QString key = identityOf(record);
        if (const std::optional<ExternalJob> known = parts.clusterStore().findExternal(key)) {
            // The node's name and an array task's own id get into the names only as it starts.
            if (known->output != record.output || known->errors != record.errors)
                parts.clusterStore().saveExternal({key, known->job, record.output, record.errors});
            continue;
        }
        const Job job = jobFrom(parts, connection, *member, record);
        if (listed >= mostExternalJobs || !parts.files.prepare(job))
            break;
        ++listed;
        adopted[job.id] = record;
        parts.repository.add(job);
        parts.store.addUse(job.id, {LibraryKind::Project, job.spec.project});
        parts.clusterStore().saveExternal({key, job.id, record.output, record.errors});
    }
    return adopted;
}

void followExternalJob(const ClusterParts& parts, Job job, const Observation& observation)
{
    const slurm::Record record = observation.record.value_or(slurm::Record{});
    if (observation.isForgotten && job.current().schedulerId.contains('[') && job.status() == JobStatus::Queued) {
        parts.repository.purge(job); // It stood for the waiting tasks of an array, and each has its own row by now.
        return;
    }
    if (record.isPending() && job.current().startedAt && job.status() != JobStatus::Stopping) {
        const Reason requeued{ReasonCode::Preempted, Tr::tr("Slurm has put it back into its queue.")};
        parts.repository.tryAgain(job, requeued,
                                  externalAttempt({.number = job.current().number + 1,
                                                   .reason = requeued,
                                                   .queuedAt = now(),
                                                   .origin = AttemptOrigin::Preemption},
                                                  record));
        return;
    }
    if (record.isPending())
        notePending(parts.repository, job, record);
    if (!observation.wasRead)
        return;
    if (!record.nodes.isEmpty() && !record.isPending())
        noteRunning(parts.repository, job, record);
    if (!observation.grew && !observation.isOver())
        return;

    Task& task = job.current().tasks.first();
    const QStringList lastLines = LogReader(parts.files.runFolder({job.id, job.current().number, task.name})).tail(300);
    // On a team server, the log of a job that was never meant for a project is its owner's alone.
    const QString line = parts.files.accounts->isTeam() ? QString() : LogMonitor::lastOutput(lastLines);
    const bool hasNewOutput = std::exchange(job.lastOutput, line) != line;
    if (observation.isOver() && observation.isCaughtUp) {
        const auto [status, reason] = endOf(job, observation, lastLines);
        if (observation.record && job.current().startedAt && record.signal == 0)
            task.exitCode = record.exitCode;
        task.signal = record.signal != 0 ? signalName(record.signal) : QString();
        parts.repository.move(job, status, reason,
                              record.endAt.value_or(std::max(observation.lastSignOfLife, job.createdAt)));
    } else if (hasNewOutput) {
        parts.repository.save(job);
    }
}

} // namespace ty::server
