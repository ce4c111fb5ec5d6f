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

} // namespace

void notePending(JobRepository& repository, Job& job, const slurm::Record& record)
{
    Attempt& attempt = job.current();
    const Attempt before = attempt;
    attempt.schedulerId = record.id;
    attempt.expectedStart = record.startAt;
    const Reason reason = slurm::whyPending(record);
    // What Trainyard has said of a new job or a retry tells more than these.
    if (job.status() == JobStatus::Queued
        && (reason.code != attempt.reason.code
            || (reason.code != ReasonCode::Backoff && reason.code != ReasonCode::Submitted)
            || before.schedulerId.isEmpty()))
        attempt.reason = reason;
    if (attempt == before)
        return;
    repository.save(job);
    // Slurm goes back and forth between these two.
    const auto kindOf = [](ReasonCode code) {
        return code == ReasonCode::WaitingInLine ? ReasonCode::WaitingForResources : code;
    };
    if (kindOf(attempt.reason.code) != kindOf(before.reason.code) && attempt.reason.code != ReasonCode::Submitted)
        repository.addEvent(
            job.id,
            {.time = now(), .attempt = attempt.number, .status = JobStatus::Queued, .message = attempt.reason.text});
}

bool noteStart(JobRepository& repository, Job& job, const Observation& observation)
{
    Attempt& attempt = job.current();
    const QString id = !observation.claimedBy.isEmpty() ? observation.claimedBy
                       : observation.record             ? observation.record->id
                                                        : QString();
    if (!id.isEmpty() && std::exchange(attempt.schedulerId, id) != id)
        repository.save(job);
    if (attempt.startedAt)
        return true;

    const bool runs = observation.record && !observation.record->isPending() && !observation.isOver()
                      && stateOf(observation) != "COMPLETING";
    if (runs || !observation.claimedBy.isEmpty()) {
        const Time time = std::min(observation.claimedBy.isEmpty() ? observation.record->startAt.value_or(now())
                                                                   : observation.claimedAt,
                                   now());
        attempt.expectedStart.reset();
        if (job.status() == JobStatus::Queued) {
            repository.move(job, JobStatus::Preparing, Tracker::preparingReason(), time);
        } else {
            attempt.startedAt = time;
            repository.save(job);
        }
        return true;
    }
    if (!observation.isOver() || attempt.schedulerId.isEmpty() || !observation.isCaughtUp)
        return false;

    Reason reason = slurm::whyEnded(stateOf(observation), observation.output).value_or(scriptFailure(observation));
    if (job.status() == JobStatus::Stopping)
        reason = stoppedBeforeStart();
    else if (!observation.record && observation.output.isEmpty())
        reason = {ReasonCode::Cancelled, Tr::tr("It left Slurm's queue without having run, and Slurm no longer says "
                                                "why. Most likely it was cancelled.")};
    attempt.expectedStart.reset();
    repository.move(job,
                    reason.code == ReasonCode::Stopped || reason.code == ReasonCode::Cancelled ? JobStatus::Stopped
                                                                                               : JobStatus::Failed,
                    reason);
    return false;
}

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

} // namespace ty::server
