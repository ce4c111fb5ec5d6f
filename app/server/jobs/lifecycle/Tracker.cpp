#include "app/server/jobs/lifecycle/Tracker.h"

#include "app/server/host/Settings.h"
#include "app/server/jobs/lifecycle/LogMonitor.h"
#include "app/server/telemetry/LogReader.h"
#include "models/core/Text.h"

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
    const QString where = nodes.size() > 4 ? Tracker::tr("%1 nodes").arg(nodes.size()) : nodes.join(", ");
    if (tasks.size() > 1)
        return {ReasonCode::Running, Tracker::tr("Running as %1 tasks on %2.").arg(tasks.size()).arg(where)};
    return {ReasonCode::Running, Tracker::tr("Running on %1.").arg(where)};
}

Reason pausedReason(const Job& job)
{
    const int gpus = totalOf(job.spec.tasks()).gpus;
    return {ReasonCode::Paused,
            gpus > 0 ? Tracker::tr("Frozen until it is activated, and still holds its %1.")
                           .arg(counted(gpus, Tracker::tr("GPU"), Tracker::tr("GPUs")))
                     : Tracker::tr("Frozen until it is activated, and still holds its CPUs and memory.")};
}

Reason progressReason(const run::Progress& progress)
{
    if (progress.message.empty())
        return Tracker::preparingReason();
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

void copyTaskDetails(Job& job, const QList<TaskReport>& reports)
{
    for (qsizetype i = 0; i < reports.size(); ++i) {
        Task& task = job.current().tasks[i];
        if (const run::Event* started = reports[i].find(run::EventType::Started); started && started->pid > 0)
            task.pid = started->pid;
        if (!reports[i].node.isEmpty())
            std::tie(task.node, task.gpus) = std::tie(reports[i].node, reports[i].gpus);
        if (isOver(reports[i]) && reports.size() > 1)
            noteEnd(task, reports[i]);
    }
}

} // namespace

Tracker::Tracker(JobStore& store, JobRepository& repository, const Engine& engine, JobFiles files)
    : m_store(store), m_repository(repository), m_files(std::move(files)),
      m_firstRetryDelay(durationSetting("TRAINYARD_RETRY_DELAY", std::chrono::seconds(5)))
{
    listenTo(engine);
    connect(&repository, &JobRepository::removing, this,
            [this](const Job& job) { qDeleteAll(m_followed.take(job.id).monitors); });
    connect(this, &Tracker::logGrew, this, [this](const QString& id) {
        for (LogMonitor* monitor : m_followed.value(id).monitors)
            monitor->logGrew();
    });
    connect(&repository, &JobRepository::reverted, this, [this] {
        for (const Followed& followed : std::exchange(m_followed, {}))
            qDeleteAll(followed.monitors);
    });
}

void Tracker::listenTo(const TaskReporter& reporter)
{
    connect(&reporter, &TaskReporter::reported, this, &Tracker::take);
    connect(&reporter, &TaskReporter::logGrew, this, &Tracker::logGrew);
    connect(&reporter, &TaskReporter::samplesGrew, this, &Tracker::samplesGrew);
}

Reason Tracker::preparingReason()
{
    return {ReasonCode::Preparing, tr("Setting up its folder and environment.")};
}

void Tracker::follow(const Job& job)
{
    if (m_followed.contains(job.id))
        return;
    Followed& followed = m_followed[job.id];
    followed.attempt = job.current().number;
    for (const Task& task : job.current().tasks) {
        const TaskKey key{job.id, followed.attempt, task.name};
        followed.indexOfLaunch.insert(key.toString(), followed.reports.size());
        followed.monitors << monitor(key, followed.reports.isEmpty());
        followed.reports << TaskReport{};
    }
}

bool Tracker::hasEnded(const TaskOrder& order) const
{
    const Followed followed = m_followed.value(order.jobId);
    return followed.reports.value(followed.indexOfLaunch.value(fromUtf8(order.launch.id), -1)).end.has_value();
}

LogMonitor* Tracker::monitor(const TaskKey& key, bool leads)
{
    auto* monitor = new LogMonitor(key, m_files.runFolder(key), m_store, this);
    connect(monitor, &LogMonitor::errorFound, this, [this, key](JobEvent event) {
        // A file's time is coarser than the clock, and would put an early error before the start.
        for (const JobEvent& earlier : m_store.events(key.job)) {
            if (earlier.attempt == key.attempt && earlier.status == JobStatus::Running)
                event.time = std::max(event.time, earlier.time);
        }
        m_repository.addEvent(key.job, event);
    });
    if (!leads)
        return monitor;
    connect(monitor, &LogMonitor::lastOutputChanged, this, [this, key](const QString& line) {
        if (Job job = m_repository.started().value(key.job);
            !job.id.isEmpty() && std::exchange(job.lastOutput, line) != line)
            m_repository.save(job);
    });
    return monitor;
}

void Tracker::take(const TaskReport& report)
{
    const auto followed = m_followed.find(report.jobId);
    const qsizetype index =
        followed == m_followed.end() ? -1 : followed->indexOfLaunch.value(fromUtf8(report.launchId), -1);
    const Job job = m_repository.started().value(report.jobId);
    if (index < 0 || job.id.isEmpty())
        return;
    followed->reports[index] = report;
    addNotices({job.id, followed->attempt, job.current().tasks[index].name}, report);

    // The reports of many tasks come in bursts, and the job is stored once for each burst.
    if (followed->reports.size() == 1)
        review(job.id);
    else if (!std::exchange(followed->isReviewDue, true))
        QMetaObject::invokeMethod(this, [this, id = job.id] { review(id); }, Qt::QueuedConnection);
}

/// A report holds all the events so far, also those that an earlier server has stored.
void Tracker::addNotices(const TaskKey& key, const TaskReport& report)
{
    using enum run::EventType;
    std::vector<run::Event> notices = report.events;
    std::erase_if(notices, [](const run::Event& event) {
        return event.type != Notice && event.type != Warning && event.type != ExportFailed
               && event.type != BackgroundFailed;
    });
    if (notices.empty())
        return;
    const auto stored = std::ranges::count_if(m_store.events(key.job), [&key](const JobEvent& event) {
        return event.kind == EventKind::Notice && event.attempt == key.attempt && event.task == key.task;
    });
    for (const run::Event& notice : notices | std::views::drop(stored))
        m_repository.addEvent(key.job, {.time = fromEpochMs(notice.timeMs),
                                        .attempt = key.attempt,
                                        .kind = EventKind::Notice,
                                        .level = notice.type == Notice    ? EventLevel::Info
                                                 : notice.type == Warning ? EventLevel::Warning
                                                                          : EventLevel::Error,
                                        .message = fromUtf8(notice.message),
                                        .task = key.task});
}

void Tracker::review(const QString& id)
{
    Job job = m_repository.started().value(id);
    if (job.id.isEmpty() || !m_followed.contains(id))
        return;
    m_followed[id].isReviewDue = false;
    const QList<TaskReport> reports = m_followed[id].reports;

    copyTaskDetails(job, reports);
    noteMilestones(job, reports);
    if (std::ranges::all_of(reports, [](const TaskReport& report) { return report.end.has_value(); })) {
        conclude(job);
        return;
    }
    notePause(job, reports);
    if (job.status() == JobStatus::Running)
        noteActivity(job, reports);
    else if (job.status() == JobStatus::Preparing && job.current().origin != AttemptOrigin::Restart)
        job.current().reason = progressReason(reports.first().progress);
    if (job.current() != m_repository.started().value(id).current())
        m_repository.save(job);
}

void Tracker::noteMilestones(Job& job, const QList<TaskReport>& reports)
{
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
        m_repository.move(job, JobStatus::Running, runningReason(job), *startedAt);
    else if (job.status() == JobStatus::Stopping
             && !job.current().runningAt) // It was told to stop before its start was heard of.
        job.current().runningAt = startedAt;

    for (qsizetype i = 0; i < reports.size() && job.status() != JobStatus::Stopping; ++i) {
        if (const run::Event* time = reports[i].find(TimeLimit)) {
            m_repository.move(job, JobStatus::Stopping,
                              {ReasonCode::TimeLimit, tr("Reached its time limit, and has been asked to end.")},
                              fromEpochMs(time->timeMs));
        } else if (const run::Event* cost = reports[i].find(CostLimit)) {
            m_repository.move(job, JobStatus::Stopping,
                              {ReasonCode::CostLimit, tr("Reached its cost limit, and has been asked to end.")},
                              fromEpochMs(cost->timeMs));
        } else if (reports[i].end == TaskReport::End::NoRunner && reports.size() > 1) {
            // The other runners would wait for it for ever.
            m_repository.move(job, JobStatus::Stopping, failureOf(job.current().tasks[i].name, lossReason(reports[i])));
            emit ordersChanged(job.id);
        }
    }
}

/// The status follows the tasks, and not the request.
void Tracker::notePause(Job& job, const QList<TaskReport>& reports)
{
    const auto living = std::ranges::count_if(reports, std::not_fn(isOver));
    const auto frozen = std::ranges::count_if(reports, [](const TaskReport& r) { return r.isPaused && !isOver(r); });
    const bool isKnown = std::ranges::none_of(reports, [](const TaskReport& r) { return r.launchId.empty(); });
    if (job.status() == JobStatus::Running && frozen == living && frozen > 0)
        m_repository.move(job, JobStatus::Paused, reports.first().isSuspended ? suspendedReason() : pausedReason(job));
    else if (job.status() == JobStatus::Paused && frozen == 0 && isKnown && !job.current().pauseRequested)
        m_repository.move(job, JobStatus::Running, {ReasonCode::Running, tr("Resumed.")});
}

void Tracker::noteActivity(Job& job, const QList<TaskReport>& reports)
{
    Reason reason = runningReason(job);
    if (std::ranges::count(job.current().tasks, JobStatus::Failed, &Task::status) > 0)
        reason = {ReasonCode::Ending, tr("A task has failed, so the others are being stopped.")};
    for (const TaskReport& report : reports) {
        const auto count = [&report](run::EventType type) {
            return std::ranges::count(report.events, type, &run::Event::type);
        };
        if (count(run::EventType::Exporting) > 0 && !report.end)
            reason = {ReasonCode::Exporting, tr("The command has ended, and its outputs are being exported.")};
        else if (count(run::EventType::OutputBlocked) > count(run::EventType::OutputResumed))
            reason = {ReasonCode::DiskFull, tr("The disk is full, so the job waits until its output can be saved.")};
    }

    const bool isFull = reason.code == ReasonCode::DiskFull;
    const bool wasFull = std::exchange(job.current().reason, reason).code == ReasonCode::DiskFull;
    if (isFull != wasFull && (isFull || reason.code == ReasonCode::Running))
        m_repository.addEvent(job.id, {.time = now(),
                                       .attempt = job.current().number,
                                       .level = isFull ? EventLevel::Warning : EventLevel::Info,
                                       .status = JobStatus::Running,
                                       .message = reason.text});
}

void Tracker::conclude(Job job)
{
    const Followed followed = m_followed.take(job.id);
    QList<EndedTask> ended;
    Time time;
    for (qsizetype i = 0; i < followed.reports.size(); ++i) {
        Task& task = job.current().tasks[i];
        followed.monitors[i]->finish();
        noteEnd(task, followed.reports[i]);
        ended << EndedTask{task.name, followed.reports[i],
                           LogReader(m_files.runFolder({job.id, followed.attempt, task.name})).tail(300)};
        time = std::max(time, fromEpochMs(followed.reports[i].result.timeMs));
    }
    noteDurations(job.current(), followed.reports);
    const Outcome outcome = outcomeOf(ended, job);
    job.lastOutput = LogMonitor::lastOutput(ended.first().lastLines);
    job.current().decidingTask = ended.size() > 1 ? ended[outcome.task].name : QString();
    job.current().pauseRequested = false;
    if (Task& deciding = job.current().tasks[outcome.task]; ended.size() == 1 || outcome.blamesTask)
        deciding.status = outcome.status;

    // The end comes last in the history, also when the task ended by itself just before it was told to stop.
    for (const JobEvent& event : m_store.events(job.id))
        time = std::max(time, event.time);
    const Reason before = job.current().reason;
    if (const std::optional<Attempt> next = sequelOf(job, outcome, time))
        m_repository.tryAgain(job, outcome.reason, *next);
    else
        m_repository.move(job, outcome.status, outcome.reason, time);

    if (!holdsResources(job.status())) {
        emit resourcesFreed();
        return;
    }
    if (before.code == ReasonCode::StopRequested
        || before.code == ReasonCode::Preempted) // The runners had gone on before they heard of it.
        m_repository.move(job, JobStatus::Stopping, before);
    emit ordersChanged(job.id);
}

std::optional<Attempt> Tracker::sequelOf(const Job& job, const Outcome& outcome, Time time) const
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
                       tr("Restart %1 of %2, on the same resources.").arg(job.restartsUsed() + 1).arg(restarts)};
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
                                                  ? tr("Back in the queue. %1").arg(outcome.reason.text)
                                                  : tr("Back in the queue, after giving way to an urgent job.")};
        next.origin = AttemptOrigin::Preemption;
        return next;
    }
    if (!mayGoOn || job.retriesUsed() >= retries)
        return std::nullopt;
    const Duration delay = std::min(m_firstRetryDelay * (1 << std::min(job.retriesUsed(), 20)),
                                    std::max(longestRetryDelay, m_firstRetryDelay));
    next.reason = {ReasonCode::Backoff, tr("Retry %1 of %2 follows %3 after attempt %4 failed.")
                                            .arg(job.retriesUsed() + 1)
                                            .arg(retries)
                                            .arg(formatDuration(delay))
                                            .arg(last.number)};
    next.origin = AttemptOrigin::Retry;
    next.notBefore = time + delay;
    return next;
}

} // namespace ty::server
