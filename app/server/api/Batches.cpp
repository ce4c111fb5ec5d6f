#include "app/server/api/Batches.h"

#include "app/server/api/JobActions.h"
#include "app/server/jobs/Reruns.h"
#include "models/domain/JobName.h"
#include "models/domain/Limits.h"
#include "models/domain/Refusals.h"

namespace ty::server {
namespace {

/// The steps of one batch. It goes with its exchange.
class BatchRun : public QObject {
public:
    BatchRun(const RouteCall& call, JobBatch batch, std::function<void(const BatchResult&)> done)
        : QObject(&call.exchange), m_call(call), m_services(call.services), m_batch(std::move(batch)),
          m_action(m_batch.action.value_or(JobAction::Stop)), m_done(std::move(done))
    {
    }

    ~BatchRun() override
    {
        if (!m_holdsQueue)
            return;
        m_services.dispatcher.stopRemaining(m_leaving); // The client has gone halfway.
        releaseQueue();
    }

    void start()
    {
        const auto addNamed = [this](qsizetype i) {
            const QString id = m_batch.jobs[i];
            if (const Result<> added = isGroupId(id) ? addSweep(id) : addJob(id); !added)
                refuse(id, {}, added.error());
        };
        if (m_action == JobAction::Stop || deletes())
            holdQueue();
        inSlices(m_batch.jobs.size(), addNamed, [this] {
            if (m_action == JobAction::Activate || m_action == JobAction::Rerun)
                prepareToQueue();
            else
                apply();
        });
    }

private:
    void inSlices(qsizetype count, const std::function<void(qsizetype)>& step, const std::function<void()>& next)
    {
        m_services.ledger.changeInSlices(this, count, step, [this, next](const Result<>& saved) {
            if (saved) {
                next();
                return;
            }
            releaseQueue();
            m_call.settle(saved);
        });
    }

    bool deletes() const { return m_action == JobAction::Delete || m_action == JobAction::Purge; }

    void holdQueue()
    {
        if (!std::exchange(m_holdsQueue, true))
            m_services.dispatcher.holdQueue();
    }

    void releaseQueue()
    {
        if (!std::exchange(m_holdsQueue, false))
            return;
        m_services.store.removePendingStops(m_leaving);
        m_services.dispatcher.releaseQueue();
    }

    Result<> addJob(const QString& id)
    {
        const std::optional<Job> job = m_services.ledger.findAnywhere(id);
        if (!job || !m_call.member.sees(job->spec.project))
            return noSuchJob(id);
        if (job->deletedAt && m_action != JobAction::Restore && m_action != JobAction::Purge)
            return m_services.jobs.findSeenBy(m_call.member, id).error();
        add(*job);
        return {};
    }

    void add(const Job& job, bool isOnlyListed = false)
    {
        if (m_jobs.contains(job.id)) {
            if (!isOnlyListed) // It is named beside its sweep.
                m_onlyListed.remove(job.id);
            return;
        }
        if (const std::optional<QString> why = m_call.member.whyNotAllowed(m_action, job.summary())) {
            refuse(job.id, job.spec.name, {ErrorCode::Forbidden, *why});
            return;
        }
        m_order << job.id;
        m_jobs.insert(job.id, job);
        if (isOnlyListed)
            m_onlyListed << job.id;
    }

    /// Oldest first.
    QList<Job> membersOf(const QString& sweep) const
    {
        JobFilter filter{.limit = limits::sweepJobs, .group = sweep, .among = m_call.member.roles.keys()};
        QList<Job> members = m_services.ledger.list(filter).items;
        filter.deleted = true;
        if (m_action == JobAction::Restore || m_action == JobAction::Purge)
            members << m_services.ledger.list(filter).items;
        std::ranges::sort(members, {}, &Job::listedAt);
        return members;
    }

    Result<> addSweep(const QString& id)
    {
        const QList<Job> members = membersOf(id);
        if (members.isEmpty())
            return noSuchSweep(id);
        const Job& first = members.first();
        if (const std::optional<QString> why = m_call.member.whyNotControl(first.owner, first.spec.project)) {
            refuse(id, first.groupName, {ErrorCode::Forbidden, *why});
            return {};
        }
        if (m_action == JobAction::Stop && m_sweepsToStop.contains(id))
            return {};
        if (m_batch.now || m_batch.discardCheckpoints)
            return Error{
                ErrorCode::Invalid,
                Tr::tr("Stopping at once and discarding checkpoints are for single jobs, and not for a sweep.")};
        if (m_action == JobAction::Stop)
            m_sweepsToStop.insert(id, first.groupName);

        QList<JobSummary> summaries;
        for (const Job& job : members)
            summaries << job.summary();
        QSet<QString> chosen;
        for (const JobSummary& job : targetsInSweep(m_action, summaries))
            chosen << job.id;
        const bool listsAll = m_action == JobAction::Stop || m_action == JobAction::Pause;
        if (chosen.isEmpty() && !deletes() && !listsAll)
            refuse(id, first.groupName, {ErrorCode::Conflict, whyNotInSweep(m_action)});
        for (const Job& job : members) {
            if (deletes() || (chosen.contains(job.id) && m_action != JobAction::Stop))
                add(job);
            else if (listsAll)
                add(job, true);
        }
        return {};
    }

    /// Connects to the jobs' clusters, and compares each snapshot with its folder.
    void prepareToQueue()
    {
        QSet<Site*> sites;
        QHash<QString, JobSpec> snapshots;
        for (const Job& job : std::as_const(m_jobs)) {
            if (!hasEnded(job.status()))
                continue;
            snapshots.insert(job.spec.snapshot, job.spec);
            if (Site* site = m_services.sites.of(job))
                sites << site;
        }
        for (Site* site : std::as_const(sites))
            site->wake();
        const auto compare = [store = m_services.snapshots, snapshots](const Cancelled&) {
            QHash<QString, QString> drifts;
            for (const JobSpec& spec : snapshots)
                drifts.insert(spec.snapshot, store.driftOf(spec));
            return drifts;
        };
        inBackground(this, compare, [this, sites](const QHash<QString, QString>& drifts) {
            m_drifts = drifts;
            applyOnceConnected(sites.values());
        });
    }

    /// The jobs of a cluster that stays away are refused one by one.
    void applyOnceConnected(QList<Site*> sites)
    {
        sites.removeIf([](const Site* site) { return site->status().hasFiles(); });
        if (sites.isEmpty()) {
            apply();
            return;
        }
        Site* site = sites.takeFirst();
        site->whenSettled(this, [this, sites] { applyOnceConnected(sites); });
    }

    void apply()
    {
        if (m_action == JobAction::Rerun)
            m_reruns.emplace(m_services.jobs, m_jobs.values());
        if (deletes()) {
            m_fileUsers = m_services.trash.fileUsers();
            // A waiting job may use the files of one that goes with it.
            std::ranges::stable_partition(m_order,
                                          [this](const QString& id) { return !hasEnded(m_jobs[id].status()); });
        }
        for (const Job& job : std::as_const(m_jobs)) {
            if (m_action == JobAction::Stop || (deletes() && job.status() == JobStatus::Queued))
                m_leaving << job.id;
        }
        m_services.store.addPendingStops(m_leaving);
        holdQueue();
        const auto changeOne = [this](qsizetype i) { change(m_jobs[m_order[i]]); };
        inSlices(m_order.size(), changeOne, [this] {
            for (const auto& [id, name] : m_sweepsToStop.asKeyValueRange())
                m_call.audit("sweep.stop", id, Tr::tr("Stopped the sweep %1.").arg(inQuotes(name)));
            releaseQueue();
            finishOnceObeyed();
        });
    }

    void change(const Job& seen)
    {
        // Other requests may have had their turn since.
        const std::optional<Job> job = m_services.ledger.findAnywhere(seen.id);
        if (!job)
            refuse(seen.id, seen.spec.name, noSuchJob(seen.id));
        else if (m_onlyListed.contains(job->id))
            note(*job, m_sweepsToStop.contains(job->group) ? m_services.jobs.stopWithSweep(*job) : *job);
        else if (const Result<Job> changed = applyTo(*job))
            note(*job, *changed);
        else
            refuse(job->id, job->spec.name, changed.error());
    }

    Result<Job> applyTo(const Job& job)
    {
        const Member& member = m_call.member;
        switch (m_action) {
        case JobAction::Stop:
            m_call.id = job.id;
            return stopJob(m_call, {m_batch.now, m_batch.discardCheckpoints});
        case JobAction::Pause:
            return m_services.jobs.setPaused(job.id, true);
        case JobAction::Activate:
            return m_services.jobs.activate(member, job.id, m_drifts.value(job.spec.snapshot));
        case JobAction::Rerun:
            if (const Result<> isSafe = checkNothingIsOverwritten(job); !isSafe && !m_batch.overwrite)
                return isSafe.error();
            return m_reruns.value().submit(member, job, m_drifts.value(job.spec.snapshot));
        case JobAction::Delete:
            return audited(m_services.trash.put(job, member.name, *m_fileUsers), "job.delete", Tr::tr("Deleted %1."));
        case JobAction::Purge:
            return audited(m_services.trash.purge(job, *m_fileUsers), "job.delete", Tr::tr("Deleted %1 for good."));
        case JobAction::Restore:
            return audited(m_services.trash.restore(job, member.name, m_sweepNames), "job.restore",
                           Tr::tr("Restored %1 from the trash."));
        case JobAction::Connect:
            break;
        }
        return Error{ErrorCode::Invalid, Tr::tr("This action is for one job at a time.")};
    }

    Result<Job> audited(Result<Job> job, const QString& action, const QString& message) const
    {
        if (job)
            m_call.audit(action, *job, message);
        return job;
    }

    void note(const Job& before, const Job& after)
    {
        m_result.ids << after.id;
        if (!m_batch.brief)
            m_result.items << after;
        if (m_onlyListed.contains(before.id))
            return;
        const bool isQueued = m_action == JobAction::Rerun || after.attempts.size() > before.attempts.size();
        if (isQueued && !after.current().warning.isEmpty())
            warn(after, after.current().warning);
        else if (m_action == JobAction::Restore && after.spec.name != before.spec.name)
            warn(after, Tr::tr("Another job has taken the name %1, so this one is now %2.")
                            .arg(inQuotes(before.spec.name), inQuotes(after.spec.name)));
        if (m_action == JobAction::Pause || (m_action == JobAction::Activate && after.status() == JobStatus::Paused))
            m_awaited.insert(after.id, after.status());
    }

    /// The jobs of a sweep would all give the same warning.
    void warn(const Job& job, const QString& message)
    {
        if (m_warned.contains(message))
            return;
        m_warned << message;
        m_result.warnings << BatchMessage{job.id, job.spec.name, message};
    }

    void refuse(const QString& id, const QString& name, const Error& error)
    {
        m_result.refusals << BatchMessage{id, name, error.message, error.code, error.fields};
    }

    /// Waits until the tasks have frozen or gone on, so that each status is true, but only for a few seconds.
    void finishOnceObeyed()
    {
        m_awaited.removeIf([this](const QHash<QString, JobStatus>::iterator& awaited) {
            return m_services.ledger.started().value(awaited.key(), {.attempts = {Attempt{}}}).status()
                   != awaited.value();
        });
        if (m_awaited.isEmpty()) {
            finish();
            return;
        }
        m_patience.setSingleShot(true);
        m_patience.callOnTimeout(this, &BatchRun::finish);
        m_patience.start(std::chrono::seconds(5));
        m_services.database.afterCommit(this, [this](const Result<>& saved) {
            if (saved)
                return;
            m_patience.stop();
            m_call.settle(saved);
        });
        connect(&m_services.ledger, &JobLedger::changed, this, [this](const Job& job) {
            if (m_awaited.value(job.id, job.status()) == job.status())
                return;
            m_awaited.remove(job.id);
            if (m_awaited.isEmpty() && m_patience.isActive())
                finish();
        });
    }

    void finish()
    {
        m_patience.stop();
        const auto refresh = [this](qsizetype i) { // The queue has run since.
            Job& job = m_result.items[i];
            job = m_services.ledger.find(job.id).value_or(job);
        };
        inSlices(m_result.items.size(), refresh, [this] { m_done(m_result); });
    }

    RouteCall m_call;
    const Services& m_services;
    JobBatch m_batch;
    JobAction m_action;
    std::function<void(const BatchResult&)> m_done;
    BatchResult m_result;

    QStringList m_order;
    QHash<QString, Job> m_jobs;
    QSet<QString> m_onlyListed; ///< Jobs of a sweep that the result has, and that are not changed one by one.
    QMap<QString, QString> m_sweepsToStop; ///< Their names, by their ids.
    QStringList m_leaving;                 ///< Must not start or run on, even if the batch is interrupted.
    bool m_holdsQueue = false;
    QHash<QString, QString> m_drifts; ///< Warnings, by snapshot.
    QSet<QString> m_warned;
    std::optional<Reruns> m_reruns;
    std::shared_ptr<FileUsers> m_fileUsers;
    JobTrash::SweepNames m_sweepNames;
    QHash<QString, JobStatus> m_awaited; ///< The status that each is to leave.
    QTimer m_patience;
};

} // namespace

void applyBatch(const RouteCall& call, const JobBatch& batch, const std::function<void(const BatchResult&)>& done)
{
    (new BatchRun(call, batch, done))->start();
}

void applyToJob(const RouteCall& call, JobBatch batch, const std::function<void(const Job&)>& done)
{
    if (!isJobId(call.id)) {
        call.settle(noSuchJob(call.id));
        return;
    }
    batch.jobs = {call.id};
    applyBatch(call, batch, [call, done](const BatchResult& result) {
        if (result.refusals.isEmpty())
            done(result.items.first());
        else
            call.settle(result.refusals.first().error());
    });
}

Error noSuchSweep(const QString& id)
{
    return {ErrorCode::NotFound, Tr::tr("There is no sweep with the id %1.").arg(inQuotes(id))};
}

} // namespace ty::server
