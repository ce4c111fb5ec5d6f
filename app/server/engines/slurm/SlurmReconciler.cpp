#include "app/server/engines/slurm/SlurmReconciler.h"

#include "app/server/engines/slurm/StatusMapping.h"
#include "models/core/Background.h"

namespace ty::server {
namespace {

/// In poll intervals: the longest back-off, and how often a cluster without jobs is asked for those of plain sbatch.
constexpr int longestWait = 12;
/// Files are read more often than Slurm is asked, since that costs the controller nothing.
constexpr Duration longestFileInterval = std::chrono::seconds(2);

} // namespace

SlurmReconciler::SlurmReconciler(RemoteEngine& engine, SlurmConnection& connection)
    : m_engine(engine), m_connection(connection), m_submitter(engine, connection)
{
    connect(&connection, &SlurmConnection::changed, this, &SlurmReconciler::noteConnection);
    connect(&engine, &RemoteEngine::workArrived, this, [this] {
        m_submitter.wake();
        m_wakeup.request();
    });
    spawn(run());
}

Async<> SlurmReconciler::run()
{
    for (;;) {
        const Duration interval = std::min(m_connection.pollInterval(), longestFileInterval);
        co_await m_wakeup.next(m_connection.status().hasFiles() ? std::optional(interval) : std::nullopt).on(this);
        if (m_connection.isAway())
            markStale(true);
        if (!m_connection.status().hasFiles())
            continue;
        m_submitter.wake();
        if (const Poll planned = planPoll(); planned.queries || !planned.observations.isEmpty())
            co_await poll(planned);
    }
}

void SlurmReconciler::noteConnection()
{
    if (m_connection.isAway())
        markStale(true);
    // The cluster is back, so there is no need to wait out the back-off.
    if (m_connection.status().state == ClusterState::Ready && m_failedQueries > 0) {
        m_failedQueries = 0;
        m_sinceQuery.invalidate();
    }
    m_wakeup.request();
}

void SlurmReconciler::markStale(bool isStale)
{
    for (const AttemptOrder& order : m_engine.orders())
        m_engine.reportStale(order.job, isStale);
}

Poll SlurmReconciler::planPoll() const
{
    Poll poll;
    for (const AttemptOrder& order : m_engine.orders()) {
        if (order.job.current().handedAt && !m_submitter.isUnderWay(order.job.id))
            poll.observations << lastKnown(order);
    }
    for (const AttemptHandle& handle : m_engine.handlesToRelease()) {
        if (!m_submitter.isUnderWay(handle.id) && !m_removing.contains(handle.id))
            poll.handles << handle;
    }
    poll.queries = isQueryDue(!poll.observations.isEmpty() || !poll.handles.isEmpty()
                              || m_connection.status().state == ClusterState::Degraded);
    return poll;
}

Observation SlurmReconciler::lastKnown(const AttemptOrder& order) const
{
    const Job& job = order.job;
    Observation known{job, order.external};
    const auto last = m_last.constFind(job.id);
    if (last == m_last.cend()) {
        if (const auto record = m_records.constFind(order.external.key); record != m_records.cend())
            known.record = *record;
        return known;
    }
    // What a query has said of one submission says nothing of the next.
    const QString& id = job.current().schedulerId;
    if (batchFolderOf(last->job) == batchFolderOf(job) && !id.isEmpty()
        && (last->record || last->job.current().schedulerId == id)) {
        known.record = last->record;
        known.isForgotten = last->isForgotten;
        known.cancelledAt = last->cancelledAt;
    }
    return known;
}

bool SlurmReconciler::isQueryDue(bool hasWork) const
{
    const int intervals = hasWork ? std::min(1 << std::min(m_failedQueries, 4), longestWait) : longestWait;
    return !m_sinceQuery.isValid() || Duration(m_sinceQuery.elapsed()) >= intervals * m_connection.pollInterval();
}

Async<> SlurmReconciler::poll(Poll planned)
{
    const std::shared_ptr<const ClusterAccount> account = m_connection.account();
    const auto work = [planned, account, files = m_engine.jobFiles()] { return makePoll(planned, *account, files); };
    const Poll made = co_await inBackground(work).on(this);
    if (made.queries) {
        m_sinceQuery.start();
        m_failedQueries = made.query.isSuccess() ? 0 : m_failedQueries + 1;
    }
    // A failure on a connection that has been replaced since is no news.
    const bool isSameConnection = account == m_connection.account();
    if (isSameConnection && made.wasCutOff)
        m_connection.noteQuery({.errors = account->unreachableError().firstMessage()});
    else if (isSameConnection && made.queries)
        m_connection.noteQuery(made.query);
    if (!made.wasCutOff)
        take(made);
}

void SlurmReconciler::take(const Poll& poll)
{
    const bool wasQueried = poll.query.isSuccess();
    if (wasQueried)
        markStale(false);
    m_last.clear();
    for (const Observation& observation : poll.observations) {
        m_last[observation.job.id] = observation;
        if (observation.grew && !observation.isCaughtUp)
            m_wakeup.request();
        follow(observation, wasQueried);
    }
    if (wasQueried) {
        m_records.clear();
        for (const slurm::Record& record : poll.records)
            m_records.insert(identityOf(record), record);
        emit m_engine.discovered(externalJobsIn(poll.records, m_connection.status()));
    }

    QList<AttemptHandle> folders;
    for (const AttemptHandle& handle : poll.releasable) {
        if (handle.folder.isEmpty())
            m_engine.finishRelease(handle);
        else
            folders << handle;
    }
    if (!folders.isEmpty() && m_connection.account())
        spawn(removeFolders(folders));
}

void SlurmReconciler::follow(const Observation& observation, bool wasQueried)
{
    const Job* job = m_engine.latest(observation.job);
    if (!job || m_submitter.isUnderWay(job->id) || job->current().schedulerId != observation.job.current().schedulerId)
        return;
    if (observation.grew)
        m_engine.reportOutput(job->id);
    if (job->external && hasDissolved(*job, observation)) {
        emit m_engine.dissolved(job->id);
        return;
    }

    const QList<Seen> all =
        job->external ? seenOfExternal(*job, observation, m_engine.jobFiles()) : seenOf(*job, observation);
    for (const Seen& one : all)
        m_engine.report(*job, one);
    const bool isAbsent = all.isEmpty() && wasQueried && observation.wasRead && observation.isForgotten
                          && job->current().schedulerId.isEmpty();
    if (isAbsent && m_submitter.noteAbsence(*job) && job->status() == JobStatus::Stopping)
        m_engine.report(*job, seen::NeverStarted{stoppedBeforeStart()});
}

Async<> SlurmReconciler::removeFolders(QList<AttemptHandle> handles)
{
    for (const AttemptHandle& handle : std::as_const(handles))
        m_removing << handle.id;
    const std::shared_ptr<const ClusterAccount> account = m_connection.account();
    for (const AttemptHandle& handle : std::as_const(handles)) {
        const int error =
            co_await inBackground([account, handle] { return account->remove(handle.folder) ? 0 : errno; }).on(this);
        if (error == 0)
            m_engine.finishRelease(handle);
        if (error == 0 || error == Account::unreachable) // Any other failure waits for the server's next start.
            m_removing.remove(handle.id);
    }
}

} // namespace ty::server
