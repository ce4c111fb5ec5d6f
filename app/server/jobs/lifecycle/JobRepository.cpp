#include "app/server/jobs/lifecycle/JobRepository.h"

#include <QDeadlineTimer>
#include <QScopeGuard>
#include <QTimer>

namespace ty::server {

JobRepository::JobRepository(Database& database, JobStore& store, JobFiles files)
    : m_database(database), m_store(store), m_files(std::move(files))
{
    load();
    connect(&database, &Database::rolledBack, this, [this] {
        load();
        emit reverted();
    });
}

void JobRepository::load()
{
    m_started.clear();
    m_lines.clear();
    m_waiting.clear();
    m_lastListed = m_store.lastListed();
    for (const Job& job : m_store.unfinished()) {
        if (job.status() == JobStatus::Queued) {
            lineOf(job) << m_files.located(job);
            m_waiting << job.id;
        } else {
            m_started.insert(job.id, m_files.located(job));
        }
    }
    for (auto& [cluster, line] : m_lines)
        std::ranges::stable_partition(line, [](const Job& job) { return job.spec.isUrgent(); });
}

QList<Job> JobRepository::startedHere() const
{
    QList<Job> jobs;
    std::ranges::copy_if(m_started, std::back_inserter(jobs), [](const Job& job) { return !job.spec.isOnCluster(); });
    return jobs;
}

QList<Job> JobRepository::onClusters() const
{
    QList<Job> jobs;
    for (const auto& [cluster, line] : m_lines) {
        if (cluster != localCluster)
            jobs << line;
    }
    std::ranges::copy_if(m_started, std::back_inserter(jobs), [](const Job& job) { return job.spec.isOnCluster(); });
    return jobs;
}

const QList<Job>& JobRepository::waiting(const QString& cluster) const
{
    static const QList<Job> none;
    const auto found = m_lines.find(JobSpec{.cluster = cluster}.isOnCluster() ? cluster : localCluster);
    return found == m_lines.end() ? none : found->second;
}

QList<Job>& JobRepository::lineOf(const Job& job)
{
    return m_lines[job.spec.isOnCluster() ? job.spec.cluster : localCluster];
}

qsizetype JobRepository::urgentCount(const QString& cluster) const
{
    const QList<Job>& line = waiting(cluster);
    return std::ranges::partition_point(line, [](const Job& job) { return job.spec.isUrgent(); }) - line.begin();
}

/// A job that has given way to an urgent one had been ahead of all the rest, and is so again.
void JobRepository::enqueue(const Job& job)
{
    QList<Job>& line = lineOf(job);
    const bool returns = job.current().origin == AttemptOrigin::Preemption;
    const qsizetype place = job.spec.isUrgent() || returns ? urgentCount(job.spec.cluster) : line.size();
    if (returns && place < line.size())
        m_store.moveBefore(job.id, line[place].id);
    line.insert(place, job);
    m_waiting << job.id;
}

void JobRepository::dequeue(const Job& job)
{
    if (m_waiting.remove(job.id) && !m_defersDequeuing)
        lineOf(job).removeAt(placeIn(lineOf(job), job.id));
}

/// The search begins where the last one ended, since a pass over the queue changes its jobs in their order.
qsizetype JobRepository::placeIn(const QList<Job>& line, const QString& id)
{
    const auto start = line.begin() + std::min(m_lastPlace, line.size());
    auto found = std::ranges::find(start, line.end(), id, &Job::id);
    if (found == line.end())
        found = std::ranges::find(line.begin(), start, id, &Job::id);
    m_lastPlace = found - line.begin();
    return m_lastPlace;
}

void JobRepository::changeTogether(const std::function<void()>& change)
{
    m_defersDequeuing = true;
    const auto closeGaps = qScopeGuard([this] {
        m_defersDequeuing = false;
        for (auto& [cluster, line] : m_lines)
            line.removeIf([this](const Job& job) { return !m_waiting.contains(job.id); });
    });
    change();
}

void JobRepository::changeInSlices(QObject* owner, qsizetype count, const std::function<void(qsizetype)>& step,
                                   const std::function<void(const Result<>&)>& done, qsizetype first)
{
    qsizetype next = first;
    changeTogether([&] {
        const QDeadlineTimer sliceEnd(std::chrono::milliseconds(8), Qt::PreciseTimer);
        for (; next < count && (next == first || !sliceEnd.hasExpired()); ++next)
            step(next);
    });
    if (next == count) {
        done({});
        return;
    }
    m_database.committed().then(owner, [=, this](const Result<>& saved) {
        if (saved)
            QTimer::singleShot(0, owner, [=, this] { changeInSlices(owner, count, step, done, next); });
        else
            done(saved);
    });
}

void JobRepository::reorder(const Job& job, qsizetype place)
{
    QList<Job>& line = lineOf(job);
    line.removeIf([&job](const Job& other) { return other.id == job.id; });
    if (place < line.size() && line[place].spec.isUrgent() == job.spec.isUrgent())
        m_store.moveBefore(job.id, line[place].id);
    else
        m_store.moveToEndOfQueue(job.id);
    line.insert(place, job);
    save(job);
}

std::optional<Job> JobRepository::find(const QString& id) const
{
    if (const auto found = m_started.find(id); found != m_started.end())
        return *found;

    const std::optional<Job> stored = m_store.find(id);
    return stored ? std::optional(m_files.located(*stored)) : std::nullopt;
}

std::optional<Job> JobRepository::findAnywhere(const QString& id) const
{
    if (std::optional<Job> job = find(id))
        return job;
    const std::optional<Job> deleted = m_store.findDeleted(id);
    return deleted ? std::optional(m_files.located(*deleted)) : std::nullopt;
}

Page<Job> JobRepository::list(const JobFilter& filter) const
{
    Page<Job> page = m_store.list(filter);
    for (Job& job : page.items)
        job = m_files.located(job);
    return page;
}

Job JobRepository::add(const Job& job, const std::optional<Reason>& wait)
{
    Job located = m_files.located(job);
    if (!job.external)
        m_lastListed = std::max(job.createdAt, m_lastListed + Duration(1));
    located.listedAt = job.external ? job.createdAt : m_lastListed;
    located.current().reason = wait.value_or(job.current().reason);
    m_store.insert(located);
    enqueue(located);
    emit adding(located);
    announce(located);
    addStatusEvent(job, job.createdAt);
    if (wait)
        addStatusEvent(located, job.createdAt);
    return located;
}

void JobRepository::save(const Job& job)
{
    m_store.update(job);
    remember(job);
    announce(job);
    emit saving(job);
}

void JobRepository::move(Job& job, JobStatus status, const Reason& reason, Time time)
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

void JobRepository::begin(Job& job, const Attempt& attempt)
{
    const TrainingProgress last = job.progress;
    job.current().progress = last;
    job.current().lastOutput = std::exchange(job.lastOutput, {});
    job.attempts << attempt;
    // The loss is that of the job's curves, which go on through its attempts.
    job.progress = {.lossTag = last.lossTag, .loss = last.loss, .losses = last.losses, .points = last.points};
    m_store.moveToEndOfQueue(job.id);
}

void JobRepository::withdraw(Job& job, const QString& why)
{
    if (job.current().handedAt)
        move(job, JobStatus::Stopping, {ReasonCode::StopRequested, why});
    else
        move(job, JobStatus::Stopped, {ReasonCode::Stopped, why});
}

void JobRepository::tryAgain(Job& job, const Reason& end, const Attempt& next)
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

void JobRepository::addStatusEvent(const Job& job, Time time)
{
    const Attempt& attempt = job.current();
    addEvent(job.id, {.time = time,
                      .attempt = attempt.number,
                      .level = attempt.status == JobStatus::Failed ? EventLevel::Error : EventLevel::Info,
                      .status = attempt.status,
                      .message = attempt.reason.text});
}

void JobRepository::addEvent(const QString& id, const JobEvent& event)
{
    m_store.addEvent(id, event);
    m_database.committed().then(this, [this, id](const Result<>& saved) {
        if (saved)
            emit eventAdded(id);
    });
}

void JobRepository::addNotice(const Job& job, const QString& message, EventLevel level)
{
    addEvent(job.id, {.time = now(),
                      .attempt = job.current().number,
                      .kind = EventKind::Notice,
                      .level = level,
                      .message = message});
}

void JobRepository::moveToTrash(Job& job, Duration keptFor, const QString& why)
{
    emit removing(job);
    if (!hasEnded(job.status()))
        move(job, JobStatus::Stopped, {ReasonCode::Stopped, why});
    const Time time = now();
    job.deletedAt = time;
    job.purgeAt = time + keptFor;
    m_store.updatePlace(job);
    announceRemoval(job);
}

void JobRepository::restore(Job& job)
{
    job.deletedAt.reset();
    job.purgeAt.reset();
    m_store.updatePlace(job);
    announce(job);
}

void JobRepository::purge(const Job& job)
{
    m_store.remove(job.id);
    emit removing(job);
    emit purging(job);
    m_started.remove(job.id);
    dequeue(job);
    announceRemoval(job);
}

void JobRepository::announceRemoval(const Job& job)
{
    m_database.committed().then(this, [this, id = job.id, project = job.spec.project](const Result<>& saved) {
        if (saved)
            emit removed(id, project);
    });
}

void JobRepository::remember(const Job& job)
{
    m_started.remove(job.id);
    if (job.status() != JobStatus::Queued)
        dequeue(job);
    else if (m_waiting.contains(job.id))
        lineOf(job)[placeIn(lineOf(job), job.id)] = job;
    else
        enqueue(job);
    if (holdsResources(job.status()))
        m_started.insert(job.id, job);
}

void JobRepository::announce(const Job& job)
{
    m_database.committed().then(this, [this, job](const Result<>& saved) {
        if (saved)
            emit changed(job);
    });
}

} // namespace ty::server
