#include "app/server/jobs/queue/QueueService.h"

#include "models/core/Refusals.h"
#include "models/core/Text.h"

namespace ty::server {
namespace {

QueueEntry entryOf(const Job& job, qsizetype index)
{
    return {.place = static_cast<int>(index) + 1,
            .id = job.id,
            .name = job.spec.name,
            .project = job.spec.project,
            .owner = job.owner,
            .urgent = job.spec.isUrgent(),
            .resources = totalOf(job.spec.tasks()),
            .gpuType = job.spec.gpuType(),
            .reason = job.current().reason,
            .queuedAt = job.current().queuedAt,
            .timeLimit = job.spec.timeLimit};
}

void addEntries(Queue& queue, const QList<Job>& waiting, qsizetype limit)
{
    for (const Job& job : waiting) {
        queue.waitingSince = std::min(job.current().queuedAt, queue.waitingSince.value_or(Time::max()));
        if (queue.items.size() < limit)
            queue.items << entryOf(job, queue.items.size());
    }
}

void addForecast(Queue& queue, const SchedulerState& state, const QList<Waiter>& waiters)
{
    QList<ResourceRequest> requests;
    for (const Waiter& waiter : waiters)
        requests << waiter.request;
    const QList<Decision> decisions = schedule(state, requests);
    const QList<std::optional<Allocation>> starts = forecast(state, waiters);
    for (qsizetype i = 0; i < std::min(waiters.size(), queue.items.size()); ++i) {
        QueueEntry& entry = queue.items[i];
        if (decisions[i].kind == Decision::Kind::Wait)
            entry.reason = decisions[i].reason;
        if (const std::optional<Allocation>& start = starts[i]) {
            entry.startsAt = start->since;
            queue.timeline << Booking{entry.id,    entry.name,   JobStatus::Queued, entry.urgent,
                                      start->gpus, start->since, start->until,      entry.project};
        }
    }
}

} // namespace

QueueService::QueueService(Database& database, JobRepository& repository, const QueuePolicyStore& rules,
                           Dispatcher& dispatcher, const Estimator& estimator)
    : m_database(database), m_repository(repository), m_rules(rules), m_dispatcher(dispatcher), m_estimator(estimator)
{
    connect(&rules, &QueuePolicyStore::changed, this, &QueueService::announce);
}

void QueueService::announce()
{
    m_dispatcher.runQueue();
    m_database.committed().then(this, [this](const Result<>&) { emit changed(); });
}

std::function<Queue()> QueueService::view(qsizetype limit) const
{
    const SchedulerState state = m_estimator.state();
    Queue queue{.cluster = localCluster,
                .at = state.at,
                .paused = state.rules.paused,
                .policy = state.rules.policy,
                .machine = m_dispatcher.machine(),
                .urgentJobs = static_cast<int>(m_repository.urgentCount())};
    addEntries(queue, m_repository.waiting(), limit);
    for (const Allocation& allocation : state.allocations) {
        const Job job = m_repository.started().value(allocation.job);
        queue.timeline << Booking{job.id,          job.spec.name,    job.status(),     job.spec.isUrgent(),
                                  allocation.gpus, allocation.since, allocation.until, job.spec.project};
    }
    std::ranges::sort(queue.timeline, {}, [](const Booking& booking) { return std::pair(booking.from, booking.id); });
    const qsizetype seen = std::min(limit, m_dispatcher.front(state).size());
    return [queue, state, waiters = m_estimator.waiters(m_repository.waiting().first(seen), state.at)] {
        Queue whole = queue;
        addForecast(whole, state, waiters);
        return whole;
    };
}

Queue QueueService::viewOf(const ClusterStatus& cluster, qsizetype limit) const
{
    const QueueRules rules = m_rules.rules(cluster.cluster);
    const QList<Job>& waiting = m_repository.waiting(cluster.cluster);
    Queue queue{.cluster = cluster.cluster,
                .at = now(),
                .paused = rules.paused,
                .policy = rules.policy,
                .machine = cluster.whole(),
                .urgentJobs = static_cast<int>(m_repository.urgentCount(cluster.cluster)),
                .engine = cluster.engine};
    queue.machine.waitingJobs = static_cast<int>(waiting.size());
    addEntries(queue, waiting, limit);
    return queue;
}

NodeReport QueueService::node() const
{
    NodeReport report{localCluster, m_dispatcher.machine()};
    QList<Job> jobs = m_repository.startedHere();
    std::ranges::sort(jobs, {}, &Job::listedAt);
    for (const Job& job : std::as_const(jobs))
        report.tasks << NodeTask::of(job);
    return report;
}

QList<Quota> QueueService::quotas(const QString& cluster) const
{
    const SchedulerState state = m_dispatcher.stateOn(cluster);
    QList<Quota> quotas = state.rules.quotas;
    for (Quota& quota : quotas) {
        if (quota.name != everyone)
            quota.used = state.shareOf(quota);
    }
    std::ranges::sort(quotas, {}, [](const Quota& quota) { return std::pair(quota.scope, quota.name); });
    return quotas;
}

Result<qsizetype> QueueService::placeOf(const QString& id, const QString& cluster) const
{
    const QList<Job>& waiting = m_repository.waiting(cluster);
    if (const auto found = std::ranges::find(waiting, id, &Job::id); found != waiting.end())
        return found - waiting.begin();
    const std::optional<Job> job = m_repository.find(id);
    if (!job)
        return noSuchJob(id);
    if (job->status() == JobStatus::Queued)
        return Error{ErrorCode::Conflict, tr("The job %1 waits on %2, which has a queue of its own.")
                                              .arg(inQuotes(job->spec.name), job->spec.cluster)};
    return Error{ErrorCode::Conflict,
                 (hasEnded(job->status()) ? tr("The job %1 has ended, so it is no longer in the queue.")
                                          : tr("The job %1 has started, so it is no longer in the queue."))
                     .arg(inQuotes(job->spec.name))};
}

Result<Job> QueueService::move(const QString& id, const QueueMove& move, const QString& admin)
{
    const QString cluster = m_repository.find(id).value_or(Job{}).spec.cluster;
    const qsizetype from = TRY(placeOf(id, cluster));
    const qsizetype other = TRY(move.to ? from : placeOf(move.before.isEmpty() ? move.after : move.before, cluster));
    const bool isUrgent = m_repository.waiting(cluster)[other].spec.isUrgent();
    if (!move.to) {
        const qsizetype gap = other + (move.before.isEmpty() ? 1 : 0);
        return put(cluster, from, gap > from ? gap - 1 : gap, isUrgent, admin);
    }
    const qsizetype first = isUrgent ? 0 : m_repository.urgentCount(cluster);
    const qsizetype last = (isUrgent ? m_repository.urgentCount(cluster) : m_repository.waiting(cluster).size()) - 1;
    const std::array places{first, from - 1, from + 1, last};
    return put(cluster, from, std::clamp(places.at(static_cast<size_t>(*move.to)), first, last), isUrgent, admin);
}

/// Either way the job goes to where the urgent jobs and the normal ones meet, which changes its place least.
Result<Job> QueueService::setUrgent(const QString& id, bool isUrgent, const QString& admin)
{
    const QString cluster = m_repository.find(id).value_or(Job{}).spec.cluster;
    const qsizetype from = TRY(placeOf(id, cluster));
    const bool wasUrgent = m_repository.waiting(cluster)[from].spec.isUrgent();
    return put(cluster, from, wasUrgent == isUrgent ? from : m_repository.urgentCount(cluster) - (isUrgent ? 0 : 1),
               isUrgent, admin);
}

Result<Job> QueueService::put(const QString& cluster, qsizetype from, qsizetype to, bool isUrgent, const QString& admin)
{
    Job job = m_repository.waiting(cluster)[from];
    const bool changesPart = job.spec.isUrgent() != isUrgent;
    if (from == to && !changesPart)
        return job;
    if (changesPart)
        job.spec.urgent = isUrgent;
    m_repository.reorder(job, to);
    QString what = tr("Made normal, at place %1 in the queue, by %2.");
    if (!changesPart)
        what = tr("Moved to place %1 in the queue by %2.");
    else if (isUrgent)
        what = tr("Made urgent, at place %1 in the queue, by %2.");
    m_repository.addNotice(job, what.arg(QString::number(to + 1), admin));
    announce();
    return m_repository.find(job.id).value_or(job);
}

} // namespace ty::server
