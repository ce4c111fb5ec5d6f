#include "app/server/jobs/lifecycle/Outcome.h"

#include "app/server/telemetry/Diagnosis.h"
#include "models/core/Text.h"
#include "models/domain/job/Estimate.h"

#include <csignal>

namespace ty::server {
namespace {

ReasonCode startFailure(const run::Event& event)
{
    if (event.stage == "environment")
        return ReasonCode::BuildFailed;
    if (!event.stage.empty())
        return event.stage == "image" ? ReasonCode::PullFailed : ReasonCode::DataFailed;
    return event.error == ENOENT ? ReasonCode::MissingCommand : ReasonCode::StartFailed;
}

std::optional<int> exitCodeOf(const run::TaskResult& result)
{
    return result.exitCode >= 0 ? std::optional(result.exitCode) : std::nullopt;
}

Failure failureIn(const EndedTask& task)
{
    const run::TaskResult& result = task.report.result;
    return {exitCodeOf(result), result.signal, result.outOfMemory, task.lastLines};
}

/// For the causes that end all tasks alike.
std::optional<Outcome> imposedEnd(run::EndCause cause, bool wasKilled, const Job& job)
{
    using enum run::EndCause;
    const JobSpec& spec = job.spec;
    if (cause == StopRequest && job.current().reason.code == ReasonCode::Preempted)
        return Outcome{JobStatus::Stopped, {ReasonCode::Preempted, Tr::tr("Gave way to an urgent job.")}};
    if (cause == StopRequest || (cause == RunnerSignalled && job.current().reason.code == ReasonCode::StopRequested)) {
        QString text = Tr::tr("Stopped on request.");
        if (wasKilled && job.current().skipsGrace)
            text = Tr::tr("Killed on request.");
        else if (wasKilled)
            text = Tr::tr("Stopped on request, and killed after %1 of grace.")
                       .arg(formatDuration(spec.stopGrace.value_or(defaultStopGrace)));
        return Outcome{JobStatus::Stopped, {ReasonCode::Stopped, text}};
    }
    if (cause == Idle)
        return Outcome{JobStatus::Stopped,
                       {ReasonCode::Idle,
                        Tr::tr("Stopped after being idle for %1. Its files are kept, and Activate starts it again.")
                            .arg(formatDuration(spec.idleTimeout.value_or(Duration(0))))}};
    if (cause == TimeLimit)
        return Outcome{
            .reason = {
                ReasonCode::TimeLimit,
                Tr::tr("Reached its time limit of %1.").arg(formatDuration(spec.timeLimit.value_or(Duration(0))))}};
    if (cause == CostLimit)
        return Outcome{
            .reason = {ReasonCode::CostLimit,
                       Tr::tr("Reached its cost limit of %1.").arg(formatMoney(spec.costLimit.value_or(0)))}};
    if (cause == RunnerSignalled)
        return Outcome{
            .reason = {ReasonCode::RunnerLost,
                       spec.isInContainer()
                           ? Tr::tr("The job's container or its runner was told to end from outside Trainyard.")
                           : Tr::tr("The job's runner was told to end from outside Trainyard, as happens at a shutdown "
                                    "or a reboot.")}};
    return std::nullopt;
}

/// A job whose limit ran out while it was being preempted does not return to the queue.
std::optional<run::EndCause> limitReached(const Job& job, Time at)
{
    const Allowance left = Allowance::of(job);
    if (left.running && at - job.current().runningAt.value_or(at) >= *left.running)
        return run::EndCause::TimeLimit;
    if (left.holding && at - job.current().startedAt.value_or(at) >= *left.holding)
        return run::EndCause::CostLimit;
    return std::nullopt;
}

/// Why a task failed by itself, if it did.
std::optional<Reason> ownFailure(const EndedTask& task)
{
    const TaskReport& report = task.report;
    if (report.end != TaskReport::End::Recorded)
        return lossReason(report);
    if (report.result.cause != run::EndCause::Itself)
        return std::nullopt;

    const std::optional<int> exitCode = exitCodeOf(report.result);
    if (const run::Event* failed = report.find(run::EventType::StartFailed)) {
        QString text = fromUtf8(failed->message);
        if (exitCode && failed->stage.empty() && text.endsWith('.'))
            text.insert(text.size() - 1, Tr::tr(" (exit code %1)").arg(*exitCode));
        return Reason{startFailure(*failed), text};
    }
    if (!exitCode && report.result.signal == 0 && !report.find(run::EventType::Started))
        return Reason{ReasonCode::StartFailed,
                      Tr::tr("It could not be started, and the cause could not be saved. The disk may be full.")};
    if (exitCode != 0) {
        Reason reason = diagnose(failureIn(task));
        if (const run::Event* failed = report.find(run::EventType::BackgroundFailed))
            reason.text += ' ' + fromUtf8(failed->message);
        return reason;
    }
    if (!report.find(run::EventType::Started))
        return Reason{ReasonCode::StartFailed,
                      Tr::tr("An activation script of the environment exited before the command started.")};
    return std::nullopt;
}

/// The task that failed first, leaving out those that only lost a peer. One that had printed an exception of its own
/// and was stopped before it could exit comes before those too.
std::optional<Outcome> firstFailure(const QList<EndedTask>& tasks, bool isWorkDone)
{
    enum Rank { Own, StoppedWhileFailing, LostPeer };
    std::optional<Outcome> first;
    std::pair<Rank, qint64> firstKey;
    for (qsizetype i = 0; i < tasks.size(); ++i) {
        const run::TaskResult& result = tasks[i].report.result;
        std::optional<Reason> reason = isWorkDone && result.exitCode != 0 ? std::nullopt : ownFailure(tasks[i]);
        std::pair<Rank, qint64> key(Own, result.exitedAtMs > 0 ? result.exitedAtMs : result.timeMs);
        if (reason && tasks[i].report.end == TaskReport::End::Recorded && hasLostPeer(failureIn(tasks[i])))
            key.first = LostPeer;
        if (result.cause == run::EndCause::PeerFailed)
            std::tie(reason, key.first) = std::pair(ownException(tasks[i].lastLines), StoppedWhileFailing);
        if (reason && (!first || key < firstKey)) {
            first = {JobStatus::Failed, tasks.size() > 1 ? failureOf(tasks[i].name, *reason) : *reason, i, true};
            firstKey = key;
        }
    }
    return first;
}

/// A job that its cluster has preempted returns to the queue, unless it says that it cannot resume. So does one whose
/// pods have only given up waiting for the server.
Outcome endByCluster(const Reason& reason, const Job& job)
{
    if (job.current().reason.code == ReasonCode::StopRequested)
        return {JobStatus::Stopped, {ReasonCode::Stopped, Tr::tr("Stopped on request.")}};
    if (reason.code == ReasonCode::Held)
        return {JobStatus::Stopped, {ReasonCode::Preempted, reason.text}};
    const bool returns = reason.code == ReasonCode::Preempted && job.spec.preemptible != false;
    return {returns || reason.code == ReasonCode::Cancelled ? JobStatus::Stopped : JobStatus::Failed, reason};
}

Outcome endOfAttempt(const QList<EndedTask>& tasks, const Job& job)
{
    if (const std::optional<Reason>& imposed = tasks.first().report.imposed)
        return endByCluster(*imposed, job);
    if (job.status() == JobStatus::Stopping && job.current().reason.code == ReasonCode::StartFailed)
        return {JobStatus::Failed, job.current().reason};

    // On a full disk a runner that is told to stop does not wait until it can write its result.
    if (job.current().reason.code == ReasonCode::StopRequested
        && tasks.first().report.end == TaskReport::End::RunnerLost)
        return {JobStatus::Stopped, {ReasonCode::Stopped, Tr::tr("Stopped on request. Its runner left no result.")}};

    run::EndCause cause = tasks.size() == 1 ? tasks.first().report.result.cause : run::EndCause::PeerFailed;
    bool wasKilled = false;
    for (const EndedTask& task : tasks) {
        if (tasks.size() > 1 && task.report.end == TaskReport::End::Recorded)
            cause = task.report.result.teamCause;
        wasKilled |= task.report.result.signal == SIGKILL || task.report.result.wasKilled;
    }
    if (cause == run::EndCause::StopRequest && job.current().reason.code == ReasonCode::Preempted)
        cause = limitReached(job, fromEpochMs(tasks.first().report.result.timeMs)).value_or(cause);
    if (const std::optional<Outcome> imposed = imposedEnd(cause, wasKilled, job))
        return *imposed;
    if (const std::optional<Outcome> failure = firstFailure(tasks, cause == run::EndCause::WorkDone))
        return *failure;
    if (cause == run::EndCause::PeerFailed)
        return {JobStatus::Failed, {ReasonCode::RunnerLost, Tr::tr("The job's runners lost sight of each other.")}};

    for (const EndedTask& task : tasks) {
        if (const run::Event* failed = task.report.find(run::EventType::ExportFailed))
            return {JobStatus::Failed,
                    {ReasonCode::ExportFailed,
                     Tr::tr("%1 The command had finished, and its files are still in the job's folders.")
                         .arg(fromUtf8(failed->message))}};
    }
    const bool stoppedSome = std::ranges::any_of(
        tasks, [](const EndedTask& task) { return task.report.result.cause == run::EndCause::WorkDone; });
    return {JobStatus::Completed,
            {ReasonCode::Completed, stoppedSome ? Tr::tr("Finished with exit code 0, and the idle tasks were stopped.")
                                                : Tr::tr("Finished with exit code 0.")}};
}

} // namespace

bool Outcome::isRetriable() const
{
    return status == JobStatus::Failed && reason.code != ReasonCode::TimeLimit && reason.code != ReasonCode::CostLimit
           && reason.code != ReasonCode::ExportFailed;
}

Outcome outcomeOf(const QList<EndedTask>& tasks, const Job& job)
{
    Outcome outcome = endOfAttempt(tasks, job);
    outcome.runnersWentOn =
        std::ranges::any_of(tasks, [](const EndedTask& task) { return task.report.result.restarts; });
    outcome.lostAllRunners = std::ranges::all_of(tasks, [](const EndedTask& task) {
        return task.report.end == TaskReport::End::RunnerLost || task.report.end == TaskReport::End::Rebooted;
    });
    return outcome;
}

void noteEnd(Task& task, const TaskReport& report)
{
    const bool isRecorded = report.end == TaskReport::End::Recorded;
    const run::TaskResult result = isRecorded ? report.result : report.exit.value_or(run::TaskResult{});
    task.exitCode = exitCodeOf(result);
    task.signal = result.signal != 0 ? signalName(result.signal) : QString();
    if (result.cause != run::EndCause::Itself)
        task.status = JobStatus::Stopped;
    else
        task.status = result.exitCode == 0 ? JobStatus::Completed : JobStatus::Failed;
}

Reason lossReason(const TaskReport& report)
{
    if (report.end == TaskReport::End::Rebooted)
        return {ReasonCode::Rebooted, Tr::tr("The computer was rebooted while the job ran.")};
    if (report.end == TaskReport::End::RunnerLost)
        return {
            ReasonCode::RunnerLost,
            Tr::tr("The job's runner died, or its run folder was removed. Whatever was left of the job was ended.")};
    return {ReasonCode::StartFailed, report.problem.isEmpty()
                                         ? Tr::tr("The job's runner ended before it started the job.")
                                         : Tr::tr("The job's runner could not be started: %1").arg(report.problem)};
}

} // namespace ty::server
