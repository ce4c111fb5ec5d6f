#include "app/server/jobs/actions/Batches.h"

#include "app/server/api/JobActions.h"
#include "app/server/jobs/actions/BatchJournal.h"
#include "app/server/jobs/actions/Reruns.h"
#include "models/core/Limits.h"
#include "models/core/Refusals.h"
#include "models/domain/job/JobName.h"

#include <QUuid>

namespace ty::server {
namespace {

/// The steps of one batch. It deletes itself.
class BatchRun : public QObject {
public:
    using Done = std::function<void(const Result<BatchResult>&)>;

    BatchRun(const Services& services, Member member, BatchPlan plan)
        : QObject(&services.jobs), m_services(services), m_journal(services.database), m_member(std::move(member)),
          m_plan(std::move(plan)), m_action(m_plan.batch.action.value_or(JobAction::Stop))
    {
    }

    /// If `client` goes before any job has been changed, none is.
    void start(QObject* client, const Done& done)
    {
        m_done = done;
        connect(client, &QObject::destroyed, this, [this] {
            m_done = nullptr;
            m_isAbandoned = true;
        });
        collect([this](const QString& id) {
            if (const Result<> added = isGroupId(id) ? addSweep(id) : addJob(id); !added)
                refuse(id, {}, added.error());
        });
    }

    static void resume(const Services& services, BatchPlan plan)
    {
        const std::optional<Member> member = services.members.find(plan.caller.member);
        plan.batch.brief = true;
        auto* run = new BatchRun(services, member.value_or(Member{}), plan);
        run->m_isJournaled = true;
        run->collect([run](const QString& id) {
            if (const std::optional<Job> job = run->m_services.repository.findAnywhere(id))
                run->add(*job, run->m_plan.onlyListed.contains(id));
        });
    }

private:
    void collect(const std::function<void(const QString&)>& addNamed)
    {
        if (m_action == JobAction::Stop || deletes())
            holdQueue();
        const auto step = [this, addNamed](qsizetype i) { addNamed(m_plan.batch.jobs[i]); };
        inSlices(m_plan.batch.jobs.size(), step, [this] {
            if (m_action == JobAction::Activate || m_action == JobAction::Rerun)
                prepareToQueue();
            else
                apply();
        });
    }

    void inSlices(qsizetype count, const std::function<void(qsizetype)>& step, const std::function<void()>& next)
    {
        m_services.repository.changeInSlices(this, count, step, [this, next](const Result<>& saved) {
            if (saved)
                next();
            else
                fail(saved.error());
        });
    }

    void answer(const Result<BatchResult>& result)
    {
        if (const Done done = std::exchange(m_done, nullptr))
            done(result);
    }

    /// A commit has failed, as on a full disk. If an earlier slice was stored, the rest is tried again.
    void fail(const Error& error)
    {
        if (std::exchange(m_hasFailed, true))
            return;
        m_patience.stop();
        answer(error);
        QList<BatchPlan> rest = m_journal.unfinished();
        rest.removeIf([this](const BatchPlan& plan) { return plan.id != m_plan.id; });
        if (rest.isEmpty()) {
            end();
            return;
        }
        holdQueue();
        QTimer::singleShot(std::chrono::seconds(2), this, [this, plan = rest.first()] {
            resume(m_services, plan);
            end();
        });
    }

    void end()
    {
        releaseQueue();
        deleteLater();
    }

    bool deletes() const { return m_action == JobAction::Delete || m_action == JobAction::Purge; }

    void holdQueue()
    {
        if (!std::exchange(m_holdsQueue, true))
            m_services.dispatcher.holdQueue();
    }

    void releaseQueue()
    {
        if (std::exchange(m_holdsQueue, false))
            m_services.dispatcher.releaseQueue();
    }

    Result<> addJob(const QString& id)
    {
        const std::optional<Job> job = m_services.repository.findAnywhere(id);
        if (!job || !m_member.sees(job->spec.project))
            return noSuchJob(id);
        if (job->deletedAt && m_action != JobAction::Restore && m_action != JobAction::Purge)
            return m_services.jobs.findSeenBy(m_member, id).error();
        add(*job);
        return {};
    }

    void add(const Job& job, bool isOnlyListed = false)
    {
        if (m_jobs.contains(job.id)) {
            if (!isOnlyListed) // It is named beside its sweep.
                m_plan.onlyListed.remove(job.id);
            return;
        }
        if (const std::optional<QString> why = m_member.whyNotAllowed(m_action, job.summary())) {
            refuse(job.id, job.spec.name, {ErrorCode::Forbidden, *why});
            return;
        }
        m_order << job.id;
        m_jobs.insert(job.id, job);
        if (isOnlyListed)
            m_plan.onlyListed << job.id;
    }

    /// Oldest first.
    QList<Job> membersOf(const QString& sweep) const
    {
        JobFilter filter{.limit = limits::sweepJobs, .group = sweep, .among = m_member.roles.keys()};
        QList<Job> members = m_services.repository.list(filter).items;
        filter.deleted = true;
        if (m_action == JobAction::Restore || m_action == JobAction::Purge)
            members << m_services.repository.list(filter).items;
        std::ranges::sort(members, {}, &Job::listedAt);
        return members;
    }

    Result<> addSweep(const QString& id)
    {
        const QList<Job> members = membersOf(id);
        if (members.isEmpty())
            return noSuchSweep(id);
        const Job& first = members.first();
        if (const std::optional<QString> why = m_member.whyNotControl(first.owner, first.spec.project)) {
            refuse(id, first.groupName, {ErrorCode::Forbidden, *why});
            return {};
        }
        if (m_action == JobAction::Stop && m_plan.sweepsToStop.contains(id))
            return {};
        if (m_plan.batch.now || m_plan.batch.discardCheckpoints)
            return Error{
                ErrorCode::Invalid,
                Tr::tr("Stopping at once and discarding checkpoints are for single jobs, and not for a sweep.")};
        if (m_action == JobAction::Stop)
            m_plan.sweepsToStop.insert(id, first.groupName);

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
        QSet<ClusterConnection*> engines;
        QHash<QString, JobSpec> snapshots;
        for (const Job& job : std::as_const(m_jobs)) {
            if (!hasEnded(job.status()))
                continue;
            snapshots.insert(job.spec.snapshot, job.spec);
            if (ClusterConnection* connection = m_services.engines.of(job))
                engines << connection;
        }
        const auto compare = [store = m_services.snapshots, snapshots] {
            QHash<QString, QString> drifts;
            for (const JobSpec& spec : snapshots)
                drifts.insert(spec.snapshot, store.driftOf(spec));
            return drifts;
        };
        inBackground(compare).then(this, [this, engines](const QHash<QString, QString>& drifts) {
            m_drifts = drifts;
            // The jobs of a cluster that stays away are refused one by one.
            afterConnecting(engines.values(), this, [this] { apply(); });
        });
    }

    void apply()
    {
        if (m_isAbandoned) {
            end();
            return;
        }
        if (m_action == JobAction::Rerun) {
            if (!m_isJournaled)
                m_plan.newSweeps = Reruns::newSweepsFor(m_jobs.values());
            m_reruns.emplace(m_services.jobs, m_services.store, m_plan.newSweeps);
        }
        if (deletes()) {
            m_fileUsers = m_services.trash.fileUsers();
            // A waiting job may use the files of one that goes with it.
            std::ranges::stable_partition(m_order,
                                          [this](const QString& id) { return !hasEnded(m_jobs[id].status()); });
        }
        m_plan.batch.jobs = m_order;
        m_isJournaled |= m_order.size() > 1;
        if (m_isJournaled)
            m_journal.begin(m_plan);
        holdQueue();
        const auto changeOne = [this](qsizetype i) {
            change(m_jobs[m_order[i]]);
            if (m_isJournaled)
                m_journal.advance(m_plan.id, i + 1);
        };
        inSlices(m_order.size(), changeOne, [this] { finishChanges(); });
    }

    void finishChanges()
    {
        for (const auto& [id, name] : m_plan.sweepsToStop.asKeyValueRange())
            m_services.audit.add(m_plan.caller, "sweep.stop", id, Tr::tr("Stopped the sweep %1.").arg(inQuotes(name)));
        if (m_isJournaled)
            m_journal.end(m_plan.id);
        m_services.database.committed().then(this, [this](const Result<>& saved) {
            if (!saved)
                fail(saved.error());
        });
        releaseQueue();
        finishOnceObeyed();
    }

    void change(const Job& seen)
    {
        // Other requests may have had their turn since.
        const std::optional<Job> job = m_services.repository.findAnywhere(seen.id);
        if (!job)
            refuse(seen.id, seen.spec.name, noSuchJob(seen.id));
        else if (m_plan.onlyListed.contains(job->id))
            note(*job, m_plan.sweepsToStop.contains(job->group) ? m_services.jobs.stopWithSweep(*job) : *job);
        else if (const Result<Job> changed = applyTo(*job))
            note(*job, *changed);
        else
            refuse(job->id, job->spec.name, changed.error());
    }

    Result<Job> applyTo(const Job& job)
    {
        switch (m_action) {
        case JobAction::Stop:
            return stopJob(m_services, m_plan.caller, job.id, {m_plan.batch.now, m_plan.batch.discardCheckpoints});
        case JobAction::Pause:
            return m_services.jobs.setPaused(job.id, true);
        case JobAction::Activate:
            return m_services.jobs.activate(m_member, job.id, m_drifts.value(job.spec.snapshot));
        case JobAction::Rerun:
            if (const Result<> isSafe = checkNothingIsOverwritten(job); !isSafe && !m_plan.batch.overwrite)
                return isSafe.error();
            return m_reruns.value().submit(m_member, job, m_drifts.value(job.spec.snapshot));
        case JobAction::Delete:
            return audited(m_services.trash.put(job, m_member.name, *m_fileUsers), "job.delete", Tr::tr("Deleted %1."));
        case JobAction::Purge:
            return audited(m_services.trash.purge(job, *m_fileUsers), "job.delete", Tr::tr("Deleted %1 for good."));
        case JobAction::Restore:
            return audited(m_services.trash.restore(job, m_member.name, m_sweepNames), "job.restore",
                           Tr::tr("Restored %1 from the trash."));
        case JobAction::Connect:
            break;
        }
        return Error{ErrorCode::Invalid, Tr::tr("This action is for one job at a time.")};
    }

    Result<Job> audited(Result<Job> job, const QString& action, const QString& message) const
    {
        if (job)
            auditJob(m_services.audit, m_plan.caller, action, *job, message);
        return job;
    }

    void note(const Job& before, const Job& after)
    {
        m_result.ids << after.id;
        if (!m_plan.batch.brief)
            m_result.items << after;
        if (m_plan.onlyListed.contains(before.id))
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
            return m_services.repository.started().value(awaited.key(), {.attempts = {Attempt{}}}).status()
                   != awaited.value();
        });
        if (m_awaited.isEmpty()) {
            finish();
            return;
        }
        m_patience.setSingleShot(true);
        m_patience.callOnTimeout(this, &BatchRun::finish);
        m_patience.start(std::chrono::seconds(5));
        connect(&m_services.repository, &JobRepository::changed, this, [this](const Job& job) {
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
            job = m_services.repository.find(job.id).value_or(job);
        };
        inSlices(m_result.items.size(), refresh, [this] {
            answer(m_result);
            m_services.database.committed().then(this, [this](const Result<>&) {
                if (!m_hasFailed)
                    end();
            });
        });
    }

    const Services& m_services;
    BatchJournal m_journal;
    Member m_member;
    BatchPlan m_plan;
    JobAction m_action;
    Done m_done; ///< Empty if nobody waits for an answer.
    BatchResult m_result;

    QStringList m_order;
    QHash<QString, Job> m_jobs;
    bool m_isAbandoned = false;
    bool m_isJournaled = false;
    bool m_hasFailed = false;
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
    auto* run = new BatchRun(call.services, call.member, {QUuid::createUuid().toString(), batch, call.caller});
    run->start(&call.exchange, [call, done](const Result<BatchResult>& result) {
        if (result)
            done(*result);
        else
            call.settle(result.error());
    });
}

void resumeBatches(const Services& services)
{
    for (const BatchPlan& plan : BatchJournal(services.database).unfinished())
        BatchRun::resume(services, plan);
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
