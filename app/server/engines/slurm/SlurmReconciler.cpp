#include "app/server/engines/slurm/SlurmReconciler.h"

#include "app/server/engines/slurm/ExternalJobs.h"
#include "app/server/engines/slurm/StatusMapping.h"
#include "app/server/jobs/lifecycle/ClusterJobs.h"
#include "app/server/engines/slurm/SlurmEngine.h"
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

SlurmWatch::SlurmWatch(const ClusterParts& parts, SlurmSite& site, QObject* parent)
    : m_parts(parts), m_site(site), m_handOver(parts, site)
{
    setParent(parent);
    parts.dispatcher.tracker().listenTo(*this);
    m_timer.setSingleShot(true);
    connect(&m_timer, &QTimer::timeout, this, &SlurmWatch::tick);
    connect(&site, &SlurmSite::changed, this, &SlurmWatch::noteState);
}

void SlurmWatch::noteChange(const Job& job)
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

void SlurmWatch::noteState()
{
    const ClusterState state = m_site.status().state;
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

void SlurmWatch::markStale(bool isStale)
{
    for (Job job : m_parts.jobsAt(m_site)) {
        if (std::exchange(job.stale, isStale) != isStale)
            m_parts.ledger.save(job);
    }
}

bool SlurmWatch::isQueryDue(bool hasWork) const
{
    const int intervals = hasWork ? std::min(1 << std::min(m_failedQueries, 4), longestWait) : longestWait;
    return !m_sinceQuery.isValid() || Duration(m_sinceQuery.elapsed()) >= intervals * m_site.pollInterval();
}

void SlurmWatch::tick()
{
    if (!m_site.status().hasFiles()) {
        noteState();
        m_timer.stop();
        return;
    }
    m_timer.start(std::min(m_site.pollInterval(), longestFileInterval));
    m_handOver.proceed();
    if (m_isLooking)
        return;
    m_isWanted = false;

    Round round;
    for (const Job& job : m_parts.jobsAt(m_site)) {
        if (!job.current().handedAt || m_handOver.isUnderWay(job.id))
            continue;
        Sighting& sighting = round.sightings.emplace_back(
            job, job.external ? m_parts.clusterStore().findExternal(job.id).value_or(ExternalJob{}) : ExternalJob{});
        // What a query has said of one submission says nothing of the next.
        if (const Sighting last = m_last.value(job.id);
            !last.job.id.isEmpty() && batchFolderOf(last.job) == batchFolderOf(job)
            && !job.current().schedulerId.isEmpty()
            && (last.record || last.job.current().schedulerId == job.current().schedulerId))
            std::tie(sighting.record, sighting.isForgotten, sighting.cancelledAt) =
                std::tie(last.record, last.isForgotten, last.cancelledAt);
    }
    for (const ClusterRemoval& removal : m_parts.clusterStore().removals()) {
        if (m_parts.belongsTo(m_site, removal.cluster, removal.account) && !m_handOver.isUnderWay(removal.job)
            && !m_removing.contains(removal.job))
            round.removals << removal;
    }
    round.queries = isQueryDue(!round.sightings.isEmpty() || !round.removals.isEmpty()
                               || m_site.status().state == ClusterState::Degraded);
    if (round.queries || !round.sightings.isEmpty())
        startRound(round);
}

void SlurmWatch::startRound(Round round)
{
    m_isLooking = true;
    inBackground(
        this,
        [round = std::move(round), account = m_site.account(), files = m_parts.files](const Cancelled&) {
            return makeRound(round, *account, files);
        },
        [this, account = m_site.account()](const Round& made) {
            m_isLooking = false;
            if (made.queries) {
                m_sinceQuery.start();
                m_failedQueries = made.query.isSuccess() ? 0 : m_failedQueries + 1;
            }
            // A failure on a connection that has been replaced since is no news.
            if (account == m_site.account() && (made.wasCutOff || made.queries))
                m_site.noteQuery(made.wasCutOff ? CommandResult{.errors = account->unreachableError().firstMessage()}
                                                : made.query);
            if (!made.wasCutOff)
                take(made);
        });
}

void SlurmWatch::take(const Round& round)
{
    const bool wasQueried = round.query.isSuccess();
    if (wasQueried)
        markStale(false);
    m_last.clear();
    for (const Sighting& sighting : round.sightings) {
        m_last[sighting.job.id] = sighting;
        m_isWanted |= sighting.grew && !sighting.isCaughtUp;
        follow(sighting, wasQueried);
    }
    if (wasQueried) {
        const QHash<QString, slurm::Record> adopted = adoptExternalJobs(m_parts, m_site, round.records);
        for (const auto& [id, record] : adopted.asKeyValueRange()) {
            m_last[id] = {.job = *m_parts.ledger.find(id), .record = record};
            m_isWanted = true;
        }
    }
    QList<ClusterRemoval> folders;
    for (const ClusterRemoval& removal : round.removable) {
        if (removal.folder.isEmpty())
            m_parts.clusterStore().markCancelled(removal.job);
        else
            folders << removal;
    }
    removeFolders(folders);
    if (m_isWanted)
        m_timer.start(0);
}

void SlurmWatch::follow(const Sighting& sighting, bool wasQueried)
{
    Job job = m_parts.ledger.find(sighting.job.id).value_or(Job{});
    if (job.id.isEmpty() || job.current().number != sighting.job.current().number || hasEnded(job.status())
        || m_handOver.isUnderWay(job.id) || job.current().schedulerId != sighting.job.current().schedulerId)
        return;
    if (sighting.grew) {
        emit logGrew(job.id);
        emit samplesGrew(job.id);
    }
    if (job.external) {
        followExternalJob(m_parts, job, sighting);
        return;
    }
    if (sighting.record && sighting.record->isPending() && sighting.claimedBy.isEmpty())
        notePending(m_parts.ledger, job, *sighting.record);
    if (!sighting.wasRead)
        return;
    if (noteStart(m_parts.ledger, job, sighting)) {
        m_parts.dispatcher.tracker().follow(job);
        for (const TaskReport& report : reportsOf(job, sighting))
            emit reported(report);
    } else if (wasQueried && sighting.isForgotten && job.current().schedulerId.isEmpty() && m_handOver.noteAbsence(job)
               && job.status() == JobStatus::Stopping) {
        m_parts.ledger.move(job, JobStatus::Stopped, stoppedBeforeStart());
    }
}

void SlurmWatch::removeFolders(const QList<ClusterRemoval>& removals)
{
    if (removals.isEmpty() || !m_site.account())
        return;
    for (const ClusterRemoval& removal : removals)
        m_removing << removal.job;
    inBackground(
        this,
        [removals, account = m_site.account()](const Cancelled&) {
            QList<std::pair<QString, int>> errors;
            for (const ClusterRemoval& removal : removals)
                errors.emplace_back(removal.job, account->remove(removal.folder) ? 0 : errno);
            return errors;
        },
        [this](const QList<std::pair<QString, int>>& errors) {
            for (const auto& [job, error] : errors) {
                if (error == 0)
                    m_parts.clusterStore().markRemoved(job);
                if (error == 0 || error == Account::unreachable) // Any other failure waits for the server's next start.
                    m_removing.remove(job);
            }
        });
}

} // namespace ty::server
