#include "app/server/jobs/lifecycle/JobRepository.h"

#include <QDeadlineTimer>
#include <QScopeGuard>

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
    m_queues.clear();
    m_waiting.clear();
    m_lastListed = m_store.lastListed();
    for (const Job& job : m_store.unfinished()) {
        if (job.status() == JobStatus::Queued) {
            queueOf(job) << m_files.located(job);
            m_waiting << job.id;
        } else {
            m_started.insert(job.id, m_files.located(job));
        }
    }
    for (auto& [cluster, queue] : m_queues)
        std::ranges::stable_partition(queue, [](const Job& job) { return job.spec.isUrgent(); });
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
    for (const auto& [cluster, queue] : m_queues) {
        if (cluster != localCluster)
            jobs << queue;
    }
    std::ranges::copy_if(m_started, std::back_inserter(jobs), [](const Job& job) { return job.spec.isOnCluster(); });
    return jobs;
}

const QList<Job>& JobRepository::waiting(const QString& cluster) const
{
    static const QList<Job> none;
    const auto found = m_queues.find(JobSpec{.cluster = cluster}.isOnCluster() ? cluster : localCluster);
    return found == m_queues.end() ? none : found->second;
}

QList<Job>& JobRepository::queueOf(const Job& job)
{
    return m_queues[job.spec.isOnCluster() ? job.spec.cluster : localCluster];
}

qsizetype JobRepository::urgentCount(const QString& cluster) const
{
    const QList<Job>& queue = waiting(cluster);
    return std::ranges::partition_point(queue, [](const Job& job) { return job.spec.isUrgent(); }) - queue.begin();
}

/// A preempted job had been ahead of all normal jobs, and gets that place back.
void JobRepository::enqueue(const Job& job)
{
    QList<Job>& queue = queueOf(job);
    const bool returns = job.current().origin == AttemptOrigin::Preemption;
    const qsizetype place = job.spec.isUrgent() || returns ? urgentCount(job.spec.cluster) : queue.size();
    if (returns && place < queue.size())
        m_store.moveBefore(job.id, queue[place].id);
    queue.insert(place, job);
    m_waiting << job.id;
}

void JobRepository::dequeue(const Job& job)
{
    if (m_waiting.remove(job.id) && !m_defersDequeuing)
        queueOf(job).removeAt(placeIn(queueOf(job), job.id));
}

/// The search begins where the last one ended, since a pass over the queue changes its jobs in their order.
qsizetype JobRepository::placeIn(const QList<Job>& queue, const QString& id)
{
    const auto start = queue.begin() + std::min(m_lastPlace, queue.size());
    auto found = std::ranges::find(start, queue.end(), id, &Job::id);
    if (found == queue.end())
        found = std::ranges::find(queue.begin(), start, id, &Job::id);
    m_lastPlace = found - queue.begin();
    return m_lastPlace;
}

void JobRepository::changeTogether(const std::function<void()>& change)
{
    m_defersDequeuing = true;
    const auto closeGaps = qScopeGuard([this] {
        m_defersDequeuing = false;
        for (auto& [cluster, queue] : m_queues)
            queue.removeIf([this](const Job& job) { return !m_waiting.contains(job.id); });
    });
    change();
}

Async<Result<>> JobRepository::changeInSlices(Owner owner, qsizetype count, std::function<void(qsizetype)> step)
{
    for (qsizetype done = 0; done < count;) {
        if (done > 0) {
            CO_TRY(co_await m_database.committed().on(owner));
            co_await delay({}).on(owner);
        }
        changeTogether([&] {
            const QDeadlineTimer sliceEnd(std::chrono::milliseconds(8), Qt::PreciseTimer);
            do
                step(done++);
            while (done < count && !sliceEnd.hasExpired());
        });
    }
    co_return {};
}

void JobRepository::reorder(const Job& job, qsizetype place)
{
    QList<Job>& queue = queueOf(job);
    queue.removeIf([&job](const Job& other) { return other.id == job.id; });
    if (place < queue.size() && queue[place].spec.isUrgent() == job.spec.isUrgent())
        m_store.moveBefore(job.id, queue[place].id);
    else
        m_store.moveToEndOfQueue(job.id);
    queue.insert(place, job);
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
    const bool isPast = job.external || hasEnded(job.status());
    if (!isPast)
        m_lastListed = std::max(job.createdAt, m_lastListed + Duration(1));
    located.listedAt = isPast ? job.createdAt : m_lastListed;
    located.current().reason = wait.value_or(job.current().reason);
    m_store.insert(located);
    if (!hasEnded(job.status()))
        enqueue(located);
    emit adding(located);
    announce(located);
    addSubmissionEvent(job);
    if (wait)
        addSubmissionEvent(located);
    return located;
}

void JobRepository::save(const Job& job)
{
    m_store.update(job);
    remember(job);
    announce(job);
    emit saving(job);
}

void JobRepository::addSubmissionEvent(const Job& job)
{
    const Attempt& attempt = job.current();
    addEvent(job.id, {.time = job.createdAt,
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

void JobRepository::apply(const Transition& transition)
{
    for (const Effect& one : transition.effects) {
        if (const auto* saved = std::get_if<effect::Save>(&one))
            save(saved->job);
        else if (const auto* event = std::get_if<JobEvent>(&one))
            addEvent(transition.job.id, *event);
        else if (const auto* changed = std::get_if<effect::StatusChanged>(&one))
            emit moving(changed->job, changed->from);
        else if (const auto* ended = std::get_if<effect::AttemptEnded>(&one))
            emit attemptEnded(ended->job);
        else if (const auto* taken = std::get_if<effect::TakenBack>(&one))
            emit takenBack(taken->job);
        else
            m_store.moveToEndOfQueue(transition.job.id);
    }
}

Job JobRepository::moveToTrash(const Job& job, const Transition& stop, Duration keptFor)
{
    emit removing(job);
    apply(stop);
    Job deleted = stop.job;
    deleted.deletedAt = now();
    deleted.purgeAt = *deleted.deletedAt + keptFor;
    m_store.updatePlace(deleted);
    announceRemoval(deleted);
    return deleted;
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
        queueOf(job)[placeIn(queueOf(job), job.id)] = job;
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
