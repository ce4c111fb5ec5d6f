#include "app/server/jobs/actions/Batches.h"

#include "app/server/jobs/actions/Reruns.h"
#include "models/core/Background.h"
#include "models/core/Limits.h"
#include "models/core/Refusals.h"
#include "models/domain/job/JobName.h"

#include <QUuid>

namespace ty::server {
namespace {

/// The steps of one batch.
class BatchRun {
public:
    BatchRun(const Batches::Parts& parts, Member member, BatchPlan plan, bool isResumed)
        : m_parts(parts), m_journal(parts.database), m_member(std::move(member)), m_plan(std::move(plan)),
          m_action(m_plan.batch.action.value_or(JobAction::Stop)), m_isResumed(isResumed)
    {
    }

    /// If `client` goes before any job has been changed, none is.
    Async<Result<BatchResult>> run(Owner owner, Owner client)
    {
        JobRepository& repository = m_parts.repository;
        if (m_action == JobAction::Stop || deletes())
            holdQueue();
        CO_TRY(co_await repository.changeInSlices(owner, m_plan.batch.jobs.size(),
                                                  [this](qsizetype i) { collect(m_plan.batch.jobs[i]); }));
        if (m_action == JobAction::Activate || m_action == JobAction::Rerun)
            co_await prepareToQueue(owner);
        if (!client && !m_isResumed)
            co_return Error{ErrorCode::Cancelled};

        CO_TRY(co_await changeAll(owner));
        releaseQueue();
        if (!m_awaited.isEmpty()) { // Waits a little for the tasks to freeze or resume, so that each status is true.
            CO_TRY(co_await m_parts.database.committed().on(owner));
            const auto isDone = [this] { return haveAllObeyed(); };
            co_await until(&repository, &JobRepository::changed, isDone, std::chrono::seconds(5)).on(owner);
        }
        const auto refresh = [&](qsizetype i) { // The queue has run since.
            Job& job = m_result.items[i];
            job = repository.find(job.id).value_or(job);
        };
        CO_TRY(co_await repository.changeInSlices(owner, m_result.items.size(), refresh));
        co_return BatchResult(m_result);
    }

    void holdQueue()
    {
        if (!std::exchange(m_holdsQueue, true))
            m_parts.dispatcher.holdQueue();
    }

    void releaseQueue()
    {
        if (std::exchange(m_holdsQueue, false))
            m_parts.dispatcher.releaseQueue();
    }

private:
    bool deletes() const { return m_action == JobAction::Delete || m_action == JobAction::Purge; }

    void collect(const QString& id)
    {
        if (m_isResumed) {
            if (const std::optional<Job> job = m_parts.repository.findAnywhere(id))
                add(*job, m_plan.onlyListed.contains(id));
        } else if (const Result<> added = isGroupId(id) ? addSweep(id) : addJob(id); !added) {
            refuse(id, {}, added.error());
        }
    }

    /// Compares each snapshot with its folder, and connects to the jobs' clusters. The jobs of one that stays away are
    /// refused one by one.
    Async<> prepareToQueue(Owner owner)
    {
        QList<Job> ended = m_jobs.values();
        ended.removeIf([](const Job& job) { return !hasEnded(job.status()); });
        const auto compare = [store = m_parts.snapshots, ended] {
            QHash<QString, QString> drifts;
            for (const Job& job : ended) {
                if (!drifts.contains(job.spec.snapshot))
                    drifts.insert(job.spec.snapshot, store.driftOf(job.spec));
            }
            return drifts;
        };
        m_drifts = co_await inBackground(compare).on(owner);
        co_await m_parts.engines.connectFor(ended).on(owner);
    }

    Async<Result<>> changeAll(Owner owner)
    {
        if (m_action == JobAction::Rerun) {
            if (!m_isResumed)
                m_plan.newSweeps = Reruns::newSweepsFor(m_jobs.values());
            m_reruns.emplace(m_parts.submits, m_parts.store, m_plan.newSweeps);
        }
        if (deletes()) {
            m_fileUsers = m_parts.trash.fileUsers();
            // A waiting job may use the files of one that goes with it.
            std::ranges::stable_partition(m_order,
                                          [this](const QString& id) { return !hasEnded(m_jobs[id].status()); });
        }
        m_plan.batch.jobs = m_order;
        const bool isJournaled = m_isResumed || m_order.size() > 1;
        if (isJournaled)
            m_journal.begin(m_plan);
        holdQueue();
        const auto changeOne = [&](qsizetype i) {
            change(m_jobs[m_order[i]]);
            if (isJournaled)
                m_journal.advance(m_plan.id, i + 1);
        };
        CO_TRY(co_await m_parts.repository.changeInSlices(owner, m_order.size(), changeOne));
        for (const auto& [id, name] : m_plan.sweepsToStop.asKeyValueRange())
            m_parts.audit.add(m_plan.caller, "sweep.stop", id, Tr::tr("Stopped the sweep %1.").arg(inQuotes(name)));
        if (isJournaled)
            m_journal.end(m_plan.id);
        co_return {};
    }

    bool haveAllObeyed()
    {
        m_awaited.removeIf([this](const QHash<QString, JobStatus>::iterator& awaited) {
            const auto job = m_parts.repository.started().constFind(awaited.key());
            return job == m_parts.repository.started().cend() || job->status() != awaited.value();
        });
        return m_awaited.isEmpty();
    }

    Result<> addJob(const QString& id)
    {
        const std::optional<Job> job = m_parts.repository.findAnywhere(id);
        if (!job || !m_member.sees(job->spec.project))
            return noSuchJob(id);
        if (job->deletedAt && m_action != JobAction::Restore && m_action != JobAction::Purge)
            return m_parts.jobs.findSeenBy(m_member, id).error();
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
        QList<Job> members = m_parts.repository.list(filter).items;
        filter.deleted = true;
        if (m_action == JobAction::Restore || m_action == JobAction::Purge)
            members << m_parts.repository.list(filter).items;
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

    void change(const Job& seen)
    {
        // Other requests may have had their turn since.
        const std::optional<Job> job = m_parts.repository.findAnywhere(seen.id);
        if (!job)
            refuse(seen.id, seen.spec.name, noSuchJob(seen.id));
        else if (m_plan.onlyListed.contains(job->id))
            note(*job, m_plan.sweepsToStop.contains(job->group) ? m_parts.jobs.stopWithSweep(*job) : *job);
        else if (const Result<Job> changed = applyTo(*job))
            note(*job, *changed);
        else
            refuse(job->id, job->spec.name, changed.error());
    }

    Result<Job> applyTo(const Job& job)
    {
        switch (m_action) {
        case JobAction::Stop:
            return stopJob(m_parts.jobs, m_parts.audit, m_plan.caller, job.id,
                           {m_plan.batch.now, m_plan.batch.discardCheckpoints});
        case JobAction::Pause:
            return m_parts.jobs.setPaused(job.id, true);
        case JobAction::Activate:
            return m_parts.submits.activate(m_member, job.id, m_drifts.value(job.spec.snapshot));
        case JobAction::Rerun:
            if (const Result<> isSafe = checkNothingIsOverwritten(job); !isSafe && !m_plan.batch.overwrite)
                return isSafe.error();
            return m_reruns.value().submit(m_member, job, m_drifts.value(job.spec.snapshot));
        case JobAction::Delete:
            return audited(m_parts.trash.put(job, m_member.name, *m_fileUsers), "job.delete", Tr::tr("Deleted %1."));
        case JobAction::Purge:
            return audited(m_parts.trash.purge(job, *m_fileUsers), "job.delete", Tr::tr("Deleted %1 for good."));
        case JobAction::Restore:
            return audited(m_parts.trash.restore(job, m_member.name, m_sweepNames), "job.restore",
                           Tr::tr("Restored %1 from the trash."));
        case JobAction::Connect:
            break;
        }
        return Error{ErrorCode::Invalid, Tr::tr("This action is for one job at a time.")};
    }

    Result<Job> audited(Result<Job> job, const QString& action, const QString& message) const
    {
        if (job)
            auditJob(m_parts.audit, m_plan.caller, action, *job, message);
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

    const Batches::Parts& m_parts;
    BatchJournal m_journal;
    Member m_member;
    BatchPlan m_plan;
    JobAction m_action;
    bool m_isResumed = false;
    bool m_holdsQueue = false;
    BatchResult m_result;
    QStringList m_order;
    QHash<QString, Job> m_jobs;
    QHash<QString, QString> m_drifts; ///< Warnings, by snapshot.
    QSet<QString> m_warned;
    std::optional<Reruns> m_reruns;
    std::shared_ptr<FileUsers> m_fileUsers;
    JobTrash::SweepNames m_sweepNames;
    QHash<QString, JobStatus> m_awaited; ///< By job: the status that it has been asked to leave.
};

} // namespace

Batches::Batches(const Parts& parts) : m_parts(parts)
{
    for (const BatchPlan& plan : BatchJournal(parts.database).unfinished())
        resume(plan);
}

void Batches::resume(BatchPlan plan)
{
    plan.batch.brief = true;
    spawn(carryOut(m_parts.members.find(plan.caller.member).value_or(Member{}), plan, {}, nullptr));
}

Call<BatchResult> Batches::apply(const Member& member, const Caller& caller, const JobBatch& batch)
{
    return Call<BatchResult>([=, this](QObject* client, const Call<BatchResult>::Done& done) {
        spawn(carryOut(member, {QUuid::createUuid().toString(), batch, caller}, client, done));
    });
}

Async<> Batches::carryOut(Member member, BatchPlan plan, Owner client, Call<BatchResult>::Done done)
{
    BatchRun batch(m_parts, member, plan, !done);
    const Result<BatchResult> result = co_await batch.run(this, client);
    if (client)
        done(result);
    if (result && co_await m_parts.database.committed().on(this))
        co_return;

    // A commit may have failed, as on a full disk. If an earlier slice was stored, the rest is tried again.
    for (const BatchPlan& rest : BatchJournal(m_parts.database).unfinished()) {
        if (rest.id != plan.id)
            continue;
        batch.holdQueue();
        co_await delay(std::chrono::seconds(2)).on(this);
        resume(rest);
    }
    batch.releaseQueue();
}

Async<Result<Job>> Batches::applyToJob(Owner owner, Member member, Caller caller, QString id, JobBatch batch)
{
    if (!isJobId(id))
        co_return noSuchJob(id);
    batch.jobs = {id};
    const BatchResult result = CO_TRY(co_await apply(member, caller, batch).on(owner));
    if (!result.refusals.isEmpty())
        co_return result.refusals.first().error();
    co_return result.items.first();
}

Result<Job> stopJob(JobService& jobs, AuditLog& audit, const Caller& caller, const QString& id,
                    const StopOptions& options)
{
    const Job job = TRY(jobs.stop(id, options));
    auditJob(audit, caller, "job.stop", job,
             options.discardCheckpoints ? Tr::tr("Stopped %1, and discarded its checkpoints.") : Tr::tr("Stopped %1."));
    return job;
}

Error noSuchSweep(const QString& id)
{
    return {ErrorCode::NotFound, Tr::tr("There is no sweep with the id %1.").arg(inQuotes(id))};
}

} // namespace ty::server
