#include "app/server/jobs/lifecycle/JobController.h"

#include "app/server/host/Log.h"
#include "app/server/storage/ClusterStore.h"

namespace ty::server {

JobController::JobController(const Parts& parts) : m_parts(parts), m_store(parts.store), m_repository(parts.repository)
{
    connect(&m_repository, &JobRepository::changed, this, &JobController::reconcile);
    connect(&m_repository, &JobRepository::removed, this, &JobController::forget);
    connect(&m_repository, &JobRepository::removing, this,
            [this](const Job& job) { qDeleteAll(m_monitors.take(job.id)); });

    // After a failed write, such as on a full disk, the engines still have the facts.
    m_recovery.setSingleShot(true);
    m_recovery.callOnTimeout(this, [this] {
        reconcileAll();
        emit queueMayMove();
    });
    connect(&m_repository, &JobRepository::reverted, this, [this] {
        for (const QList<LogMonitor*>& monitors : std::exchange(m_monitors, {}))
            qDeleteAll(monitors);
        if (!m_recovery.isActive())
            m_recovery.start(std::chrono::seconds(2));
    });

    for (const Job& job : m_repository.onClusters())
        apply(job, seen::Reachability{.isStale = true});
    reconcileAll();
}

void JobController::listenTo(const Engine& engine)
{
    connect(&engine, &Engine::observed, this, &JobController::observe);
    connect(&engine, &Engine::samplesGrew, this, &JobController::samplesGrew);
    connect(&engine, &Engine::logGrew, this, [this](const QString& id) {
        for (LogMonitor* monitor : m_monitors.value(id))
            monitor->logGrew();
        emit logGrew(id);
    });
}

Circumstances JobController::circumstancesOf(const Job& job) const
{
    return {m_parts.clock(), m_parts.firstRetryDelay, [this, id = job.id] { return m_store.events(id); }};
}

Job JobController::apply(const Job& job, const JobInput& input)
{
    const bool heldResources = holdsResources(job.status());
    const Transition transition = next(job, input, circumstancesOf(job));
    const Job& after = transition.job;
    if (after.status() != job.status())
        qCDebug(logJobs, "%s is %s. %s", forLog(after.id).data(), forLog(keyOf(after.status())).data(),
                forLog(after.current().reason.text).data());
    m_repository.apply(transition);
    if (heldResources && !holdsResources(after.status()))
        emit queueMayMove();
    return after;
}

Job JobController::moveToTrash(const Job& job, Duration keptFor, const QString& why)
{
    const command::End stop{JobStatus::Stopped, {ReasonCode::Stopped, why}};
    return m_repository.moveToTrash(job, next(job, stop, circumstancesOf(job)), keptFor);
}

void JobController::reconcileAll()
{
    for (const Job& job : m_repository.startedHere() + m_repository.onClusters())
        reconcileWhenStored(job);
}

void JobController::reconcileWhenStored(const Job& job)
{
    m_parts.database.committed().then(this, [this, job](const Result<>& saved) {
        if (saved)
            reconcile(job);
    });
}

void JobController::reconcile(const Job& job)
{
    const bool waitsForScheduler = job.status() == JobStatus::Queued && job.capabilities().placesJobs;
    Engine* engine = hasEnded(job.status()) || waitsForScheduler ? nullptr : m_parts.engineOf(job);
    if (!engine) {
        forget(job.id);
        return;
    }
    AttemptOrder order{job, [this, job] { return m_parts.inputsOf(job); }};
    if (job.external) {
        const ExternalJob stored = ClusterStore(m_parts.database).findExternal(job.id).value_or(ExternalJob{});
        order.external = {stored.key, stored.output, stored.errors};
    }
    m_engines.insert(job.id, engine);
    engine->ensure(order);
}

void JobController::forget(const QString& id)
{
    if (Engine* engine = m_engines.take(id))
        engine->forget(id);
}

void JobController::observe(const AttemptObservation& observation)
{
    std::optional<Job> job = m_repository.find(observation.jobId);
    if (!job || job->current().number != observation.attempt)
        return;
    if (!observation.schedulerId.isEmpty() && observation.schedulerId != job->current().schedulerId)
        return;
    job = apply(*job, observation.what);

    const auto* tasks = std::get_if<seen::Tasks>(&observation.what);
    if (!tasks || !holdsResources(job->status()) || tasks->reports.size() != job->current().tasks.size())
        return;
    followLogs(*job);
    if (tasks->haveAllEnded())
        finishAttempt(*job, tasks->reports);
}

void JobController::followLogs(const Job& job)
{
    if (m_monitors.contains(job.id))
        return;
    QList<LogMonitor*>& monitors = m_monitors[job.id];
    for (const Task& task : job.current().tasks)
        monitors << monitor({job.id, job.current().number, task.name}, monitors.isEmpty());
}

LogMonitor* JobController::monitor(const TaskKey& key, bool isFirstTask)
{
    auto* monitor = new LogMonitor(key, m_parts.files.runFolder(key), m_store, this);
    connect(monitor, &LogMonitor::errorFound, this, [this, key](JobEvent event) {
        // A file's time is coarser than the clock, and would put an early error before the start.
        for (const JobEvent& earlier : m_store.events(key.job)) {
            if (earlier.attempt == key.attempt && earlier.status == JobStatus::Running)
                event.time = std::max(event.time, earlier.time);
        }
        m_repository.addEvent(key.job, event);
    });
    if (!isFirstTask)
        return monitor;
    connect(monitor, &LogMonitor::lastOutputChanged, this, [this, key](const QString& line) {
        if (Job job = m_repository.started().value(key.job);
            !job.id.isEmpty() && std::exchange(job.lastOutput, line) != line)
            m_repository.save(job);
    });
    return monitor;
}

/// The logs are read to their ends first, so that their errors come before the end in the history.
void JobController::finishAttempt(const Job& job, const QList<TaskReport>& reports)
{
    for (LogMonitor* monitor : m_monitors.take(job.id))
        monitor->finish();
    command::FinishAttempt finish;
    for (const Task& task : job.current().tasks) {
        const LogReader log(m_parts.files.runFolder({job.id, job.current().number, task.name}));
        finish.tasks << EndedTask{task.name, reports[finish.tasks.size()], log.tail(300)};
    }
    apply(job, finish);
}

} // namespace ty::server
