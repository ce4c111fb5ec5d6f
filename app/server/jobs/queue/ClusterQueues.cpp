#include "app/server/jobs/queue/ClusterQueues.h"

#include "models/core/Background.h"
#include "models/core/Refusals.h"
#include "models/domain/job/JobName.h"

namespace ty::server {

QList<Job> ClusterQueues::jobsOn(const QString& cluster) const
{
    QList<Job> jobs = m_repository.onClusters();
    jobs.removeIf([&cluster](const Job& job) { return job.spec.cluster != cluster; });
    return jobs;
}

Async<Result<Queue>> ClusterQueues::view(Owner owner, Member member, QString cluster, qsizetype limit)
{
    CO_TRY(co_await m_database.committed().on(owner));
    Engine& engine = m_engines.forCluster(cluster, member.account);
    if (engine.queue()) {
        if (const std::optional<QString> why = member.whyNotWork())
            co_return Error::at({{"cluster", *why}}, ErrorCode::Forbidden);
        CO_TRY(co_await engine.connection().connected().on(owner));
        CO_TRY(co_await engine.refresh().on(owner));
        co_return engine.queue()->view(member, jobsOn(engine.status().cluster), limit);
    }

    Queue queue;
    if (engine.host()) {
        queue = co_await inBackground(m_own.view(limit)).on(owner);
    } else if (member.whyNotWork()) { // Such a member has no connection, and so is told nothing of the nodes.
        queue = m_own.viewOf({.cluster = engine.status().cluster, .engine = engine.status().engine}, limit);
    } else {
        queue = m_own.viewOf(engine.status(), limit);
        if (engine.status().hasFiles() && !engine.status().nodes.isEmpty())
            engine.refresh().then(this, [](const Result<>&) {}); // For the next look.
    }
    queue.hideFrom(member);
    co_return queue;
}

Result<QString> ClusterQueues::schedulerIdOf(const Member& member, const Engine& engine, const QString& job) const
{
    if (!isJobId(job))
        return job;
    const std::optional<Job> found = m_repository.find(job);
    if (!found || !member.sees(found->spec.project))
        return noSuchJob(job);
    const QString name = inQuotes(found->spec.name);
    if (found->spec.cluster != engine.status().cluster || found->status() != JobStatus::Queued)
        return Error{ErrorCode::Conflict,
                     tr("The job %1 is not in the queue of %2.").arg(name, engine.status().cluster)};
    if (found->current().schedulerId.isEmpty())
        return Error{ErrorCode::Conflict,
                     tr("The job %1 has not reached %2 yet.").arg(name, engine.capabilities().title)};
    return found->current().schedulerId;
}

Call<> ClusterQueues::move(const Member& member, const Move& move)
{
    return defer([=, this](const Owner&) { return reorder(member, move); });
}

Async<Result<>> ClusterQueues::reorder(Member member, Move move)
{
    Engine& engine = *CO_TRY(m_engines.clusterFor(member, move.cluster));
    CO_TRY(co_await engine.connection().connected().on(this));
    RemoteQueue::Move asked{member, move.job, move.where, move.isUrgent.has_value()};
    for (QString* named : {&asked.schedulerId, &asked.where.before, &asked.where.after})
        *named = CO_TRY(schedulerIdOf(member, engine, *named));
    const QString cluster = engine.status().cluster;
    const qsizetype place = CO_TRY(co_await engine.queue()->move(asked, jobsOn(cluster)).on(this));

    for (Job job : jobsOn(cluster)) {
        if (job.current().schedulerId != asked.schedulerId)
            continue;
        if (place > 0)
            m_repository.addNotice(job, tr("Moved to place %1 in %2's queue by %3.")
                                            .arg(QString::number(place), engine.capabilities().title, member.name));
        if (move.isUrgent && std::exchange(job.spec.urgent, move.isUrgent) != move.isUrgent)
            m_repository.save(job);
    }
    emit changed();
    co_return {};
}

} // namespace ty::server
