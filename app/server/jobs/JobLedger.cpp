#include "app/server/jobs/JobLedger.h"

namespace ty::server {

JobLedger::JobLedger(Database& database, JobStore& store, JobFiles files)
    : m_database(database), m_store(store), m_files(std::move(files))
{
    load();
    connect(&database, &Database::rolledBack, this, [this] {
        load();
        emit reverted();
    });
}

void JobLedger::load()
{
    m_started.clear();
    m_waiting.clear();
    m_waitingOnClusters.clear();
    for (const Job& job : m_store.unfinished()) {
        if (job.status() == JobStatus::Queued && job.spec.isOnCluster())
            m_waitingOnClusters.insert(job.id, m_files.located(job));
        else if (job.status() == JobStatus::Queued)
            m_waiting << m_files.located(job);
        else
            m_started.insert(job.id, m_files.located(job));
    }
    std::ranges::stable_partition(m_waiting, [](const Job& job) { return job.spec.isUrgent(); });
}

QList<Job> JobLedger::startedHere() const
{
    QList<Job> jobs;
    std::ranges::copy_if(m_started, std::back_inserter(jobs), [](const Job& job) { return !job.spec.isOnCluster(); });
    return jobs;
}

QList<Job> JobLedger::onClusters() const
{
    QList<Job> jobs = m_waitingOnClusters.values();
    std::ranges::copy_if(m_started, std::back_inserter(jobs), [](const Job& job) { return job.spec.isOnCluster(); });
    return jobs;
}

qsizetype JobLedger::urgentCount() const
{
    return std::ranges::partition_point(m_waiting, [](const Job& job) { return job.spec.isUrgent(); })
           - m_waiting.begin();
}

/// A job that has given way to an urgent one had been ahead of all the rest, and is so again.
void JobLedger::enqueue(const Job& job)
{
    if (job.spec.isOnCluster()) {
        m_waitingOnClusters.insert(job.id, job);
        return;
    }
    const bool returns = job.current().origin == AttemptOrigin::Preemption;
    const qsizetype place = job.spec.isUrgent() || returns ? urgentCount() : m_waiting.size();
    if (returns && place < m_waiting.size())
        m_store.moveBefore(job.id, m_waiting[place].id);
    m_waiting.insert(place, job);
}

void JobLedger::reorder(const Job& job, qsizetype place)
{
    m_waiting.removeIf([&job](const Job& other) { return other.id == job.id; });
    if (place < m_waiting.size() && m_waiting[place].spec.isUrgent() == job.spec.isUrgent())
        m_store.moveBefore(job.id, m_waiting[place].id);
    else
        m_store.moveToEndOfQueue(job.id);
    m_waiting.insert(place, job);
    save(job);
}

std::optional<Job> JobLedger::find(const QString& id) const
{
    if (const auto found = m_started.find(id); found != m_started.end())
        return *found;
    if (const auto found = m_waitingOnClusters.find(id); found != m_waitingOnClusters.end())
        return *found;
    const std::optional<Job> stored = m_store.find(id);
    return stored ? std::optional(m_files.located(*stored)) : std::nullopt;
}

Page<Job> JobLedger::list(const JobFilter& filter) const
{
    Page<Job> page = m_store.list(filter);
    for (Job& job : page.items)
        job = m_files.located(job);
    return page;
}

Job JobLedger::add(const Job& job)
{
    Job located = m_files.located(job);
    m_store.insert(located);
    enqueue(located);
    announce(located);
    addStatusEvent(located, job.createdAt);
    return located;
}

void JobLedger::save(const Job& job)
{
    m_store.update(job);
    remember(job);
    announce(job);
    emit saving(job);
}

void JobLedger::move(Job& job, JobStatus status, const Reason& reason, Time time)
{
    if (!canMove(job.status(), status)) {
        qWarning("%s cannot go from %s to %s", qUtf8Printable(job.id), qUtf8Printable(keyOf(job.status())),
                 qUtf8Printable(keyOf(status)));
        return;
    }
    const JobStatus from = job.status();
    if (status == JobStatus::Queued)
        begin(job, {.number = job.current().number + 1, .queuedAt = time});

    Attempt& attempt = job.current();
    time = std::max(time, attempt.startedAt.value_or(attempt.queuedAt));
    attempt.status = status;
    attempt.reason = reason;
    for (Task& task : attempt.tasks)
        task.status = hasEnded(task.status) ? task.status : status;
    if (status == JobStatus::Running && !attempt.runningAt)
        attempt.runningAt = time;
    if (status == JobStatus::Preparing)
        attempt.startedAt = time;
    if (hasEnded(status)) {
        attempt.endedAt = time;
        job.stale = false;
        emit attemptEnded(job);
    }
    save(job);
    addStatusEvent(job, time);
    emit moving(job, from);
}

void JobLedger::begin(Job& job, const Attempt& attempt)
{
    job.attempts << attempt;
    job.lastOutput.clear();
    job.progress = {};
    m_store.moveToEndOfQueue(job.id);
}

void JobLedger::tryAgain(Job& job, const Reason& end, const Attempt& next)
{
    Attempt& last = job.current();
    last.status = next.origin == AttemptOrigin::Preemption ? JobStatus::Stopped : JobStatus::Failed;
    last.reason = end;
    last.endedAt = next.queuedAt;
    emit attemptEnded(job);
    if (last.status == JobStatus::Failed)
        addEvent(job.id, {.time = next.queuedAt,
                          .attempt = last.number,
                          .level = EventLevel::Error,
                          .message = tr("Attempt %1 failed. %2").arg(QString::number(last.number), end.text)});
    begin(job, next);
    save(job);
    addStatusEvent(job, next.queuedAt);
}

void JobLedger::addStatusEvent(const Job& job, Time time)
{
    const Attempt& attempt = job.current();
    addEvent(job.id, {.time = time,
                      .attempt = attempt.number,
                      .level = attempt.status == JobStatus::Failed ? EventLevel::Error : EventLevel::Info,
                      .status = attempt.status,
                      .message = attempt.reason.text});
}

void JobLedger::addEvent(const QString& id, const JobEvent& event)
{
    m_store.addEvent(id, event);
    m_database.afterCommit(this, [this, id](const Result<>& saved) {
        if (saved)
            emit eventAdded(id);
    });
}

void JobLedger::remove(const Job& job)
{
    m_store.remove(job.id);
    emit removing(job);
    m_started.remove(job.id);
    m_waitingOnClusters.remove(job.id);
    m_waiting.removeIf([&job](const Job& other) { return other.id == job.id; });
    m_database.afterCommit(this, [this, id = job.id, project = job.spec.project](const Result<>& saved) {
        if (saved)
            emit removed(id, project);
    });
}

void JobLedger::remember(const Job& job)
{
    const bool wasStarted = m_started.remove(job.id);
    m_waitingOnClusters.remove(job.id);
    const auto waiting =
        wasStarted || job.spec.isOnCluster() ? m_waiting.end() : std::ranges::find(m_waiting, job.id, &Job::id);
    if (job.status() == JobStatus::Queued && waiting != m_waiting.end())
        *waiting = job;
    else if (job.status() == JobStatus::Queued)
        enqueue(job);
    else if (waiting != m_waiting.end())
        m_waiting.erase(waiting);
    if (holdsResources(job.status()))
        m_started.insert(job.id, job);
}

void JobLedger::announce(const Job& job)
{
    m_database.afterCommit(this, [this, job](const Result<>& saved) {
        if (saved)
            emit changed(job);
    });
}

} // namespace ty::server
