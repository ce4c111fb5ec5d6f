#include "app/server/engines/slurm/StatusMapping.h"

#include "app/server/engines/slurm/BatchScript.h"
#include "app/server/engines/slurm/SlurmReasons.h"
#include "models/core/Text.h"
#include "models/domain/telemetry/LogText.h"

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

    const bool needsNoWord = wentOn || job.current().reason.code == ReasonCode::StopRequested;
    const bool awaitsFiles = !haveAllEnded && !hasSettled && (!imposed || stateOf(observation) == "COMPLETED");
    const bool isFinal = observation.isCaughtUp && ((haveAllEnded && needsNoWord) || (isOver && !awaitsFiles));
    for (TaskReport& report : reports) {
        report.isSuspended = observation.record && observation.record->isSuspended();
        report.isPaused |= report.isSuspended;
        if (isFinal && !report.end) {
            report.end = TaskReport::End::RunnerLost;
            report.result.timeMs = toEpochMs(endedAt);
        }
        if (report.end == TaskReport::End::NoRunner)
            report.problem = lastWordsIn(observation.output);
        if (isFinal)
            report.imposed = imposed;
        else if (report.end != TaskReport::End::NoRunner) // The others would wait for that one for ever.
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

} // namespace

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
        return one == ReasonCode::WaitingInLine ? ReasonCode::WaitingForResources : one;
    };
    if (kindOf(code) != kindOf(attempt.reason.code) && code != ReasonCode::Submitted)
        waiting.event = EventLevel::Info;
    return {seen::Accepted{record.id}, waiting};
}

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

} // namespace ty::server
