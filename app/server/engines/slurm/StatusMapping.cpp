#include "app/server/engines/slurm/StatusMapping.h"

#include "app/server/engines/slurm/BatchScript.h"
#include "app/server/engines/slurm/SlurmReasons.h"
#include "app/server/telemetry/Diagnosis.h"
#include "app/server/telemetry/LogReader.h"
#include "models/core/Limits.h"
#include "models/core/Text.h"
#include "models/domain/job/JobName.h"
#include "models/domain/telemetry/LogText.h"

#include <QRegularExpression>

namespace ty::server {
namespace {

/// For so long NFS may hide a new file from the login host, and a job may hang in COMPLETING before it is judged.
constexpr Duration settlingTime = std::chrono::seconds(65);

QString stateOf(const Observation& observation)
{
    return observation.record ? observation.record->state : QString();
}

QString lastWordsIn(const QString& output)
{
    QStringList lines = output.section(slurm::scriptStartMark, -1).trimmed().split('\n');
    lines.removeIf([](const QString& line) { return line.startsWith("srun: ") && line.contains(": task"); });
    const QString last = plainLogLine(lines.value(lines.size() - 1));
    const QString before = last.startsWith("The set-up line") ? plainLogLine(lines.value(lines.size() - 2)) : QString();
    return (last + ' ' + before).simplified().left(400);
}

/// For a script that has ended before it started any runner.
Reason scriptFailure(const Observation& observation)
{
    if (observation.claimedBy.isEmpty() && observation.output.isEmpty())
        return {ReasonCode::StartFailed, Tr::tr("Slurm could not run its batch script. The cluster's work folder must "
                                                "be on a file system that the nodes can write to.")};
    const QString words = lastWordsIn(observation.output);
    return {ReasonCode::StartFailed, words.isEmpty()
                                         ? Tr::tr("A set-up line ended the batch script before the job started.")
                                         : Tr::tr("The batch script failed before the job started: %1").arg(words)};
}

std::optional<Reason> imposedOn(const Observation& observation)
{
    const std::optional<Reason> reason = slurm::whyEnded(stateOf(observation), observation.output);
    const bool hasSucceeded = std::ranges::all_of(observation.reports, [](const TaskReport& report) {
        return report.end == TaskReport::End::Recorded && report.result.isSuccess();
    });
    if (reason)
        return hasSucceeded && reason->code == ReasonCode::OutOfMemory ? std::nullopt : reason;
    return observation.hasRunner.contains(true) || observation.job.current().origin == AttemptOrigin::Restart
               ? std::nullopt
               : std::optional(scriptFailure(observation));
}

/// A task's end is held back until its log is whole and Slurm has said why the job ended, since to a runner a time-out,
/// a preemption and a scancel are all the same signal.
QList<TaskReport> reportsOf(const Job& job, const Observation& observation)
{
    QList<TaskReport> reports = observation.reports;
    const auto hasEnd = [](const TaskReport& report) { return report.end.has_value(); };
    const bool haveAllEnded = std::ranges::all_of(reports, hasEnd);
    const bool wentOn = std::ranges::any_of(reports, [](const TaskReport& report) { return report.result.restarts; });
    const Time endedAt = observation.record && observation.record->isOver()
                             ? observation.record->endAt.value_or(observation.lastSignOfLife)
                             : observation.lastSignOfLife;
    const bool hasSettled = now() - endedAt > settlingTime;
    const bool isOver = observation.isOver() || (stateOf(observation) == "COMPLETING" && haveAllEnded && hasSettled);
    const std::optional<Reason> imposed = isOver && !wentOn ? imposedOn(observation) : std::nullopt;

    const bool needsNoCause = wentOn || job.current().reason.code == ReasonCode::StopRequested;
    const bool awaitsFiles = !haveAllEnded && !hasSettled && (!imposed || stateOf(observation) == "COMPLETED");
    const bool isFinal = observation.isCaughtUp && ((haveAllEnded && needsNoCause) || (isOver && !awaitsFiles));
    for (TaskReport& report : reports) {
        report.isSuspended = observation.record && observation.record->isSuspended();
        report.isPaused |= report.isSuspended;
        if (isFinal)
            report.endAsLost(endedAt);
        if (report.end == TaskReport::End::NoRunner)
            report.problem = lastWordsIn(observation.output);
        if (isFinal)
            report.imposed = imposed;
        else if (report.end != TaskReport::End::NoRunner) // The other tasks would wait for this one for ever.
            report.end.reset();
    }
    return reports;
}

/// Set once the job's script runs, or has run.
std::optional<Time> startOf(const Observation& observation)
{
    if (!observation.claimedBy.isEmpty())
        return std::min(observation.claimedAt, now());
    const std::optional<slurm::Record>& record = observation.record;
    if (!record || record->isPending() || observation.isOver() || record->state == "COMPLETING")
        return std::nullopt;
    return std::min(record->startAt.value_or(now()), now());
}

Reason whyNeverStarted(const Observation& observation)
{
    if (!observation.record && observation.output.isEmpty())
        return {ReasonCode::Cancelled, Tr::tr("It left Slurm's queue without having run, and Slurm no longer says "
                                              "why. Most likely it was cancelled.")};
    return slurm::whyEnded(stateOf(observation), observation.output).value_or(scriptFailure(observation));
}

/// Slurm's id for a waiting job, its reason and its estimate.
QList<Seen> seenWhilePending(const Job& job, const slurm::Record& record)
{
    const Attempt& attempt = job.current();
    seen::Waiting waiting{slurm::whyPending(record), {}, record.startAt};
    const ReasonCode code = waiting.reason.code;
    // What Trainyard has said of a new job or a retry tells more than these.
    const bool isVague = code == ReasonCode::Backoff || code == ReasonCode::Submitted;
    if (isVague && code == attempt.reason.code && !attempt.schedulerId.isEmpty())
        waiting.reason = attempt.reason;
    // Slurm goes back and forth between these two.
    const auto kindOf = [](ReasonCode one) {
        return one == ReasonCode::WaitingInQueue ? ReasonCode::WaitingForResources : one;
    };
    if (kindOf(code) != kindOf(attempt.reason.code) && code != ReasonCode::Submitted)
        waiting.event = EventLevel::Info;
    return {seen::Accepted{record.id}, waiting};
}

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

QList<Seen> seenOf(const Job& job, const Observation& observation)
{
    QList<Seen> all;
    if (observation.record && observation.record->isPending() && observation.claimedBy.isEmpty())
        all << seenWhilePending(job, *observation.record);
    if (!observation.wasRead)
        return all;

    QString id = observation.claimedBy;
    if (id.isEmpty())
        id = observation.record ? observation.record->id : job.current().schedulerId;
    if (id != job.current().schedulerId)
        all << seen::Accepted{id};
    const std::optional<Time> start = job.current().startedAt ? job.current().startedAt : startOf(observation);
    if (start)
        all << seen::Placed{*start} << seen::Tasks{reportsOf(job, observation)};
    else if (observation.isOver() && !id.isEmpty() && observation.isCaughtUp)
        all << seen::NeverStarted{whyNeverStarted(observation)};
    return all;
}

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
