#include "app/server/jobs/lifecycle/TransitionBuilder.h"
#include "app/server/telemetry/LogReader.h"

#include <ranges>

namespace ty::server {
namespace {

constexpr Duration longestRetryDelay = std::chrono::minutes(10);

Reason runningReason(const Job& job)
{
    const QList<Task>& tasks = job.current().tasks;
    QStringList nodes;
    for (const Task& task : tasks)
        nodes << task.node;
    nodes.removeDuplicates();
    const QString where = nodes.size() > 4 ? Tr::tr("%1 nodes").arg(nodes.size()) : nodes.join(", ");
    if (tasks.size() > 1)
        return {ReasonCode::Running, Tr::tr("Running as %1 tasks on %2.").arg(tasks.size()).arg(where)};
    return {ReasonCode::Running, Tr::tr("Running on %1.").arg(where)};
}

Reason pausedReason(const Job& job)
{
    const int gpus = totalOf(job.spec.tasks()).gpus;
    return {ReasonCode::Paused, gpus > 0
                                    ? Tr::tr("Frozen until it is activated, and still holds its %1.")
                                          .arg(counted(gpus, Tr::tr("GPU"), Tr::tr("GPUs")))
                                    : Tr::tr("Frozen until it is activated, and still holds its CPUs and memory.")};
}

Reason progressReason(const run::Progress& progress)
{
    if (progress.message.empty())
        return preparingReason();
    return {ReasonCode::Preparing, fromUtf8(progress.message).left(500),
            progress.fraction >= 0 ? std::optional(std::min(progress.fraction, 1.0)) : std::nullopt};
}

bool isOver(const TaskReport& report)
{
    return report.end || report.exit;
}

void noteDurations(Attempt& attempt, const QList<TaskReport>& reports)
{
    const auto bounded = [](std::int64_t ms) {
        return std::optional<qint64>(std::clamp<std::int64_t>(ms, 0, std::int64_t{1} << 42));
    };
    for (const TaskReport& report : reports) {
        if (report.result.heldMs > 0) {
            attempt.ranMs = std::max(attempt.ranMs, bounded(report.result.ranMs));
            attempt.heldMs = std::max(attempt.heldMs, bounded(report.result.heldMs));
        }
    }
}

void copyTaskDetails(Attempt& attempt, const QList<TaskReport>& reports)
{
    for (qsizetype i = 0; i < reports.size(); ++i) {
        Task& task = attempt.tasks[i];
        if (const run::Event* started = reports[i].find(run::EventType::Started); started && started->pid > 0)
            task.pid = started->pid;
        if (!reports[i].node.isEmpty())
            std::tie(task.node, task.gpus) = std::tie(reports[i].node, reports[i].gpus);
        if (isOver(reports[i]) && reports.size() > 1)
            noteEnd(task, reports[i]);
    }
}

void noteMilestones(TransitionBuilder& change, const QList<TaskReport>& reports)
{
    Job& job = change.job;
    using enum run::EventType;
    std::optional<Time> startedAt;
    bool haveAllBegun = true;
    for (const TaskReport& report : reports) {
        const run::Event* started = report.find(Started);
        haveAllBegun &= started || isOver(report);
        if (started)
            startedAt = std::max(startedAt, std::optional(fromEpochMs(started->timeMs)));
    }
    if (job.status() == JobStatus::Preparing && startedAt && haveAllBegun)
        change.move(JobStatus::Running, runningReason(job), startedAt);
    else if (job.status() == JobStatus::Stopping && !job.current().runningAt) // Stopped before its start was seen.
        job.current().runningAt = startedAt;

    for (qsizetype i = 0; i < reports.size() && job.status() != JobStatus::Stopping; ++i) {
        if (const run::Event* time = reports[i].find(TimeLimit)) {
            change.move(JobStatus::Stopping,
                        {ReasonCode::TimeLimit, Tr::tr("Reached its time limit, and has been asked to end.")},
                        fromEpochMs(time->timeMs));
        } else if (const run::Event* cost = reports[i].find(CostLimit)) {
            change.move(JobStatus::Stopping,
                        {ReasonCode::CostLimit, Tr::tr("Reached its cost limit, and has been asked to end.")},
                        fromEpochMs(cost->timeMs));
        } else if (reports[i].end == TaskReport::End::NoRunner && reports.size() > 1) {
            // The other runners would wait for it for ever.
            change.move(JobStatus::Stopping, failureOf(job.current().tasks[i].name, lossReason(reports[i])));
        }
    }
}

/// The status follows the tasks, and not the request.
void notePause(TransitionBuilder& change, const QList<TaskReport>& reports)
{
    Job& job = change.job;
    const auto living = std::ranges::count_if(reports, std::not_fn(isOver));
    const auto frozen = std::ranges::count_if(reports, [](const TaskReport& r) { return r.isPaused && !isOver(r); });
    const bool isKnown = std::ranges::none_of(reports, [](const TaskReport& r) { return r.launchId.empty(); });
    if (job.status() == JobStatus::Running && frozen == living && frozen > 0)
        change.move(JobStatus::Paused, reports.first().isSuspended ? suspendedReason() : pausedReason(job));
    else if (job.status() == JobStatus::Paused && frozen == 0 && isKnown && !job.current().pauseRequested)
        change.move(JobStatus::Running, {ReasonCode::Running, Tr::tr("Resumed.")});
}

void noteActivity(TransitionBuilder& change, const QList<TaskReport>& reports)
{
    Job& job = change.job;
    Reason reason = runningReason(job);
    if (std::ranges::count(job.current().tasks, JobStatus::Failed, &Task::status) > 0)
        reason = {ReasonCode::Ending, Tr::tr("A task has failed, so the others are being stopped.")};
    for (const TaskReport& report : reports) {
        const auto count = [&report](run::EventType type) {
            return std::ranges::count(report.events, type, &run::Event::type);
        };
        if (count(run::EventType::Exporting) > 0 && !report.end)
            reason = {ReasonCode::Exporting, Tr::tr("The command has ended, and its outputs are being exported.")};
        else if (count(run::EventType::OutputBlocked) > count(run::EventType::OutputResumed))
            reason = {ReasonCode::DiskFull,
                      Tr::tr("The disk is full, so the job waits until its output can be saved.")};
    }

    const bool isFull = reason.code == ReasonCode::DiskFull;
    const bool wasFull = std::exchange(job.current().reason, reason).code == ReasonCode::DiskFull;
    if (isFull != wasFull && (isFull || reason.code == ReasonCode::Running))
        change.addEvent({.time = change.circumstances.now,
                         .attempt = job.current().number,
                         .level = isFull ? EventLevel::Warning : EventLevel::Info,
                         .status = JobStatus::Running,
                         .message = reason.text});
}

std::optional<Attempt> sequelOf(const Job& job, const Outcome& outcome, Time time, Duration firstRetryDelay)
{
    const Attempt& last = job.current();
    const bool mayGoOn = outcome.isRetriable() && last.reason.code != ReasonCode::StopRequested;
    const int restarts = job.spec.maxRestarts.value_or(0);
    const int retries = job.spec.backoffLimit.value_or(0);
    Attempt next{.number = last.number + 1, .queuedAt = time};

    // On a cluster the resources are gone with the runners.
    const bool keepsResources = outcome.lostAllRunners && last.runningAt && !job.spec.isOnCluster();
    if (outcome.runnersWentOn || (mayGoOn && keepsResources && job.restartsUsed() < restarts)) {
        next.status = JobStatus::Preparing;
        next.reason = {ReasonCode::Restarting,
                       Tr::tr("Restart %1 of %2, on the same resources.").arg(job.restartsUsed() + 1).arg(restarts)};
        next.origin = AttemptOrigin::Restart;
        next.startedAt = time;
        next.masterPort = last.masterPort;
        next.handedAt = last.handedAt;
        next.schedulerId = last.schedulerId;
        next.wasRestored = last.wasRestored;
        for (const Task& task : last.tasks)
            next.tasks << Task{.name = task.name, .node = task.node, .gpus = task.gpus, .port = task.port};
        return next;
    }
    if (last.wasRestored)
        return std::nullopt;
    if (outcome.reason.code == ReasonCode::Preempted && outcome.status == JobStatus::Stopped) {
        next.reason = {ReasonCode::Submitted, job.spec.isOnCluster()
                                                  ? Tr::tr("Back in the queue. %1").arg(outcome.reason.text)
                                                  : Tr::tr("Back in the queue, after giving way to an urgent job.")};
        next.origin = AttemptOrigin::Preemption;
        return next;
    }
    if (!mayGoOn || job.retriesUsed() >= retries)
        return std::nullopt;
    const Duration delay = std::min(firstRetryDelay * (1 << std::min(job.retriesUsed(), 20)),
                                    std::max(longestRetryDelay, firstRetryDelay));
    next.reason = {ReasonCode::Backoff, Tr::tr("Retry %1 of %2 follows %3 after attempt %4 failed.")
                                            .arg(job.retriesUsed() + 1)
                                            .arg(retries)
                                            .arg(formatDuration(delay))
                                            .arg(last.number)};
    next.origin = AttemptOrigin::Retry;
    next.notBefore = time + delay;
    return next;
}

std::optional<EventLevel> levelOfNotice(run::EventType type)
{
    using enum run::EventType;
    if (type == Notice)
        return EventLevel::Info;
    if (type == Warning)
        return EventLevel::Warning;
    if (type == ExportFailed || type == BackgroundFailed)
        return EventLevel::Error;
    return std::nullopt;
}

/// A report holds all the events so far, also those that the history has already.
void addNotices(TransitionBuilder& change, const QString& task, const TaskReport& report)
{
    std::vector<run::Event> notices = report.events;
    std::erase_if(notices, [](const run::Event& event) { return !levelOfNotice(event.type); });
    if (notices.empty())
        return;
    const int attempt = change.attempt().number;
    const auto stored = std::ranges::count_if(change.history(), [&](const JobEvent& event) {
        return event.kind == EventKind::Notice && event.attempt == attempt && event.task == task;
    });
    for (const run::Event& notice : notices | std::views::drop(stored))
        change.addEvent({.time = fromEpochMs(notice.timeMs),
                         .attempt = attempt,
                         .kind = EventKind::Notice,
                         .level = *levelOfNotice(notice.type),
                         .message = fromUtf8(notice.message),
                         .task = task});
}

} // namespace

Reason preparingReason()
{
    return {ReasonCode::Preparing, Tr::tr("Setting up its folder and environment.")};
}

void applyInput(TransitionBuilder& change, const seen::Tasks& tasks)
{
    const QList<TaskReport>& reports = tasks.reports;
    if (!holdsResources(change.job.status()) || reports.size() != change.attempt().tasks.size())
        return;
    for (qsizetype i = 0; i < reports.size(); ++i)
        addNotices(change, change.attempt().tasks.at(i).name, reports[i]);
    copyTaskDetails(change.attempt(), reports);
    noteMilestones(change, reports);
    if (tasks.haveAllEnded())
        return;
    notePause(change, reports);
    if (change.job.status() == JobStatus::Running)
        noteActivity(change, reports);
    else if (change.job.status() == JobStatus::Preparing && change.attempt().origin != AttemptOrigin::Restart)
        change.attempt().reason = progressReason(reports.first().progress);
}

void applyInput(TransitionBuilder& change, const command::FinishAttempt& finish)
{
    const QList<EndedTask>& ended = finish.tasks;
    Attempt& attempt = change.attempt();
    if (!holdsResources(attempt.status) || ended.size() != attempt.tasks.size())
        return;
    QList<TaskReport> reports;
    Time time;
    for (const EndedTask& task : ended) {
        noteEnd(attempt.tasks[reports.size()], task.report);
        reports << task.report;
        time = std::max(time, fromEpochMs(task.report.result.timeMs));
    }
    noteDurations(attempt, reports);
    const Outcome outcome = outcomeOf(ended, change.job);
    change.job.lastOutput = lastOutputIn(ended.first().lastLines);
    attempt.decidingTask = ended.size() > 1 ? ended[outcome.task].name : QString();
    attempt.pauseRequested = false;
    if (ended.size() == 1 || outcome.blamesTask)
        attempt.tasks[outcome.task].status = outcome.status;
    // The end comes last in the history, also when the task ended by itself just before it was told to stop.
    for (const JobEvent& event : change.history())
        time = std::max(time, event.time);

    const Reason before = attempt.reason;
    const std::optional<Attempt> following = sequelOf(change.job, outcome, time, change.circumstances.firstRetryDelay);
    if (!following) {
        change.move(outcome.status, outcome.reason, time);
        return;
    }
    change.tryAgain(outcome.reason, *following);
    const bool wasToStop = before.code == ReasonCode::StopRequested || before.code == ReasonCode::Preempted;
    if (wasToStop && holdsResources(following->status)) // The runners had gone on before they heard of it.
        change.move(JobStatus::Stopping, before);
}

} // namespace ty::server
