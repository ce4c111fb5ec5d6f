#include "app/server/engines/slurm/SlurmReconciler.h"

#include "app/server/engines/slurm/ExternalJobs.h"
#include "app/server/engines/slurm/SlurmEngine.h"
#include "app/server/engines/slurm/StatusMapping.h"
#include "app/server/jobs/lifecycle/ClusterJobs.h"
#include "models/core/Background.h"

namespace ty::server {
namespace {

/// In poll intervals: the longest back-off, and how often a site without jobs is asked for those of plain sbatch.
constexpr int longestWait = 12;

/// Files are read more often than Slurm is asked, since that costs the controller nothing.
constexpr Duration longestFileInterval = std::chrono::seconds(2);

auto ordersIn(const Job& job)
{
    return std::tuple(job.current().number, job.status() == JobStatus::Stopping, job.current().pauseRequested,
                      job.current().skipsGrace);
}

} // namespace

SlurmReconciler::SlurmReconciler(const ClusterParts& parts, SlurmConnection& connection, QObject* parent)
    : m_parts(parts), m_connection(connection), m_submitter(parts, connection)
{
    setParent(parent);
    parts.dispatcher.tracker().listenTo(*this);
    m_timer.setSingleShot(true);
    connect(&m_timer, &QTimer::timeout, this, &SlurmReconciler::tick);
    connect(&connection, &SlurmConnection::changed, this, &SlurmReconciler::noteState);
}

void SlurmReconciler::noteChange(const Job& job)
{
    const auto last = m_last.constFind(job.id);
    const bool isNew = job.status() == JobStatus::Queued && !job.current().handedAt;
    const bool hasOrders = job.status() == JobStatus::Stopping || job.current().pauseRequested;
    if (!hasEnded(job.status())
        && (isNew || (last == m_last.cend() ? hasOrders : ordersIn(last->job) != ordersIn(job)))) {
        m_isWanted = true;
        m_timer.start(0);
    }
}

void SlurmReconciler::noteState()
{
    const ClusterState state = m_connection.status().state;
    if (state != ClusterState::Ready && state != ClusterState::Connecting)
        markStale(true);
    if (state == ClusterState::Ready
        && m_failedQueries > 0) { // It is back, so there is no need to wait out the back-off.
        m_failedQueries = 0;
        m_sinceQuery.invalidate();
    }
    if (!m_timer.isActive())
        m_timer.start(0);
}

void SlurmReconciler::markStale(bool isStale)
{
    for (Job job : m_parts.jobsAt(m_connection)) {
        if (std::exchange(job.stale, isStale) != isStale)
            m_parts.repository.save(job);
    }
}

bool SlurmReconciler::isQueryDue(bool hasWork) const
{
    const int intervals = hasWork ? std::min(1 << std::min(m_failedQueries, 4), longestWait) : longestWait;
    return !m_sinceQuery.isValid() || Duration(m_sinceQuery.elapsed()) >= intervals * m_connection.pollInterval();
}

void SlurmReconciler::tick()
{
    if (!m_connection.status().hasFiles()) {
        noteState();
        m_timer.stop();
        return;
    }
    m_timer.start(std::min(m_connection.pollInterval(), longestFileInterval));
    m_submitter.proceed();
    if (m_isLooking)
        return;
    m_isWanted = false;

    Poll poll;
    for (const Job& job : m_parts.jobsAt(m_connection)) {
        if (!job.current().handedAt || m_submitter.isUnderWay(job.id))
            continue;
        Observation& observation = poll.observations.emplace_back(
            job, job.external ? m_parts.clusterStore().findExternal(job.id).value_or(ExternalJob{}) : ExternalJob{});
        // What a query has said of one submission says nothing of the next.
        if (const Observation last = m_last.value(job.id);
            !last.job.id.isEmpty() && batchFolderOf(last.job) == batchFolderOf(job)
            && !job.current().schedulerId.isEmpty()
            && (last.record || last.job.current().schedulerId == job.current().schedulerId))
            std::tie(observation.record, observation.isForgotten, observation.cancelledAt) =
                std::tie(last.record, last.isForgotten, last.cancelledAt);
    }
    for (const ClusterRemoval& removal : m_parts.clusterStore().removals()) {
        if (m_parts.belongsTo(m_connection, removal.cluster, removal.account) && !m_submitter.isUnderWay(removal.job)
            && !m_removing.contains(removal.job))
            poll.removals << removal;
    }
    poll.queries = isQueryDue(!poll.observations.isEmpty() || !poll.removals.isEmpty()
                              || m_connection.status().state == ClusterState::Degraded);
    if (poll.queries || !poll.observations.isEmpty())
        startPoll(poll);
}

void SlurmReconciler::startPoll(Poll poll)
{
    m_isLooking = true;
    inBackground([poll = std::move(poll), account = m_connection.account(), files = m_parts.files] {
            return makePoll(poll, *account, files);
        }).then(this, [this, account = m_connection.account()](const Poll& made) {
            m_isLooking = false;
            if (made.queries) {
                m_sinceQuery.start();
                m_failedQueries = made.query.isSuccess() ? 0 : m_failedQueries + 1;
            }
            // A failure on a connection that has been replaced since is no news.
            if (account == m_connection.account() && (made.wasCutOff || made.queries))
                m_connection.noteQuery(
                    made.wasCutOff ? CommandResult{.errors = account->unreachableError().firstMessage()} : made.query);
            if (!made.wasCutOff)
                take(made);
        });
}

void SlurmReconciler::take(const Poll& poll)
{
    const bool wasQueried = poll.query.isSuccess();
    if (wasQueried)
        markStale(false);
    m_last.clear();
    for (const Observation& observation : poll.observations) {
        m_last[observation.job.id] = observation;
        m_isWanted |= observation.grew && !observation.isCaughtUp;
        follow(observation, wasQueried);
    }
    if (wasQueried) {
        const QHash<QString, slurm::Record> adopted = adoptExternalJobs(m_parts, m_connection, poll.records);
        for (const auto& [id, record] : adopted.asKeyValueRange()) {
            m_last[id] = {.job = *m_parts.repository.find(id), .record = record};
            m_isWanted = true;
        }
    }
    QList<ClusterRemoval> folders;
    for (const ClusterRemoval& removal : poll.removable) {
        if (removal.folder.isEmpty())
            m_parts.clusterStore().markCancelled(removal.job);
        else
            folders << removal;
    }
    removeFolders(folders);
    if (m_isWanted)
        m_timer.start(0);
}

void SlurmReconciler::follow(const Observation& observation, bool wasQueried)
{
    Job job = m_parts.repository.find(observation.job.id).value_or(Job{});
    if (job.id.isEmpty() || job.current().number != observation.job.current().number || hasEnded(job.status())
        || m_submitter.isUnderWay(job.id) || job.current().schedulerId != observation.job.current().schedulerId)
        return;
    if (observation.grew) {
        emit logGrew(job.id);
        emit samplesGrew(job.id);
    }
    if (job.external) {
        followExternalJob(m_parts, job, observation);
        return;
    }
    if (observation.record && observation.record->isPending() && observation.claimedBy.isEmpty())
        notePending(m_parts.repository, job, *observation.record);
    if (!observation.wasRead)
        return;
    if (noteStart(m_parts.repository, job, observation)) {
        m_parts.dispatcher.tracker().follow(job);
        for (const TaskReport& report : reportsOf(job, observation))
            emit reported(report);
    } else if (wasQueried && observation.isForgotten && job.current().schedulerId.isEmpty()
               && m_submitter.noteAbsence(job) && job.status() == JobStatus::Stopping) {
        m_parts.repository.move(job, JobStatus::Stopped, stoppedBeforeStart());
    }
}

void SlurmReconciler::removeFolders(const QList<ClusterRemoval>& removals)
{
    if (removals.isEmpty() || !m_connection.account())
        return;
    for (const ClusterRemoval& removal : removals)
        m_removing << removal.job;
    inBackground([removals, account = m_connection.account()] {
            QList<std::pair<QString, int>> errors;
            for (const ClusterRemoval& removal : removals)
                errors.emplace_back(removal.job, account->remove(removal.folder) ? 0 : errno);
            return errors;
        }).then(this, [this](const QList<std::pair<QString, int>>& errors) {
            for (const auto& [job, error] : errors) {
                if (error == 0)
                    m_parts.clusterStore().markRemoved(job);
                if (error == 0 || error == Account::unreachable) // Any other failure waits for the server's next start.
                    m_removing.remove(job);
            }
        });
}

} // namespace ty::server
