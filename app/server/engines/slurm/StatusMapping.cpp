#include "app/server/engines/slurm/StatusMapping.h"

#include "app/server/engines/slurm/BatchScript.h"
#include "app/server/engines/slurm/SlurmReasons.h"
#include "models/domain/telemetry/LogText.h"
#include "models/core/Text.h"

namespace ty::server {
namespace {

/// For so long NFS may hide a new file from the login host, and a job may hang in COMPLETING before it is judged.
constexpr Duration settlingTime = std::chrono::seconds(65);

QString stateOf(const Sighting& sighting)
{
    return sighting.record ? sighting.record->state : QString();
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
Reason scriptFailure(const Sighting& sighting)
{
    if (sighting.claimedBy.isEmpty() && sighting.output.isEmpty())
        return {ReasonCode::StartFailed, Tr::tr("Slurm could not run its batch script. The cluster's work folder must "
                                                "be on a file system that the nodes can write to.")};
    const QString words = lastWordsIn(sighting.output);
    return {ReasonCode::StartFailed, words.isEmpty()
                                         ? Tr::tr("A set-up line ended the batch script before the job started.")
                                         : Tr::tr("The batch script failed before the job started: %1").arg(words)};
}

std::optional<Reason> imposedOn(const Sighting& sighting)
{
    const std::optional<Reason> reason = slurm::whyEnded(stateOf(sighting), sighting.output);
    const bool hasSucceeded = std::ranges::all_of(sighting.reports, [](const TaskReport& report) {
        return report.end == TaskReport::End::Recorded && report.result.isSuccess();
    });
    if (reason)
        return hasSucceeded && reason->code == ReasonCode::OutOfMemory ? std::nullopt : reason;
    return sighting.hasRunner.contains(true) || sighting.job.current().origin == AttemptOrigin::Restart
               ? std::nullopt
               : std::optional(scriptFailure(sighting));
}

} // namespace

void notePending(JobLedger& ledger, Job& job, const slurm::Record& record)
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
    ledger.save(job);
    // Slurm goes back and forth between these two.
    const auto kindOf = [](ReasonCode code) {
        return code == ReasonCode::WaitingInLine ? ReasonCode::WaitingForResources : code;
    };
    if (kindOf(attempt.reason.code) != kindOf(before.reason.code) && attempt.reason.code != ReasonCode::Submitted)
        ledger.addEvent(
            job.id,
            {.time = now(), .attempt = attempt.number, .status = JobStatus::Queued, .message = attempt.reason.text});
}

bool noteStart(JobLedger& ledger, Job& job, const Sighting& sighting)
{
    Attempt& attempt = job.current();
    const QString id = !sighting.claimedBy.isEmpty() ? sighting.claimedBy
                       : sighting.record             ? sighting.record->id
                                                     : QString();
    if (!id.isEmpty() && std::exchange(attempt.schedulerId, id) != id)
        ledger.save(job);
    if (attempt.startedAt)
        return true;

    const bool runs =
        sighting.record && !sighting.record->isPending() && !sighting.isOver() && stateOf(sighting) != "COMPLETING";
    if (runs || !sighting.claimedBy.isEmpty()) {
        const Time time = std::min(
            sighting.claimedBy.isEmpty() ? sighting.record->startAt.value_or(now()) : sighting.claimedAt, now());
        attempt.expectedStart.reset();
        if (job.status() == JobStatus::Queued) {
            ledger.move(job, JobStatus::Preparing, Tracker::preparingReason(), time);
        } else {
            attempt.startedAt = time;
            ledger.save(job);
        }
        return true;
    }
    if (!sighting.isOver() || attempt.schedulerId.isEmpty() || !sighting.isCaughtUp)
        return false;

    Reason reason = slurm::whyEnded(stateOf(sighting), sighting.output).value_or(scriptFailure(sighting));
    if (job.status() == JobStatus::Stopping)
        reason = stoppedBeforeStart();
    else if (!sighting.record && sighting.output.isEmpty())
        reason = {ReasonCode::Cancelled, Tr::tr("It left Slurm's queue without having run, and Slurm no longer says "
                                                "why. Most likely it was cancelled.")};
    attempt.expectedStart.reset();
    ledger.move(job,
                reason.code == ReasonCode::Stopped || reason.code == ReasonCode::Cancelled ? JobStatus::Stopped
                                                                                           : JobStatus::Failed,
                reason);
    return false;
}

QList<TaskReport> reportsOf(const Job& job, const Sighting& sighting)
{
    QList<TaskReport> reports = sighting.reports;
    const auto hasEnd = [](const TaskReport& report) { return report.end.has_value(); };
    const bool haveAllEnded = std::ranges::all_of(reports, hasEnd);
    const bool wentOn = std::ranges::any_of(reports, [](const TaskReport& report) { return report.result.restarts; });
    const Time endedAt = sighting.record && sighting.record->isOver()
                             ? sighting.record->endAt.value_or(sighting.lastSignOfLife)
                             : sighting.lastSignOfLife;
    const bool hasSettled = now() - endedAt > settlingTime;
    const bool isOver = sighting.isOver() || (stateOf(sighting) == "COMPLETING" && haveAllEnded && hasSettled);
    const std::optional<Reason> imposed = isOver && !wentOn ? imposedOn(sighting) : std::nullopt;

    const bool needsNoWord = wentOn || job.current().reason.code == ReasonCode::StopRequested;
    const bool awaitsFiles = !haveAllEnded && !hasSettled && (!imposed || stateOf(sighting) == "COMPLETED");
    const bool isFinal = sighting.isCaughtUp && ((haveAllEnded && needsNoWord) || (isOver && !awaitsFiles));
    for (TaskReport& report : reports) {
        report.isSuspended = sighting.record && sighting.record->isSuspended();
        report.isPaused |= report.isSuspended;
        if (isFinal && !report.end) {
            report.end = TaskReport::End::RunnerLost;
            report.result.timeMs = toEpochMs(endedAt);
        }
        if (report.end == TaskReport::End::NoRunner)
            report.problem = lastWordsIn(sighting.output);
        if (isFinal)
            report.imposed = imposed;
        else if (report.end != TaskReport::End::NoRunner) // The others would wait for that one for ever.
            report.end.reset();
    }
    return reports;
}

} // namespace ty::server
