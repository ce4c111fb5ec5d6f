#include "app/server/jobs/lifecycle/ClusterJobs.h"

#include "models/domain/job/JobName.h"

namespace ty::server {

ClusterJobs::ClusterJobs(const Parts& parts) : m_parts(parts), m_store(parts.database)
{
    const JobRepository* repository = &parts.repository;
    connect(&parts.engines, &EngineRegistry::added, this, &ClusterJobs::attach);
    connect(&parts.library, &LibraryService::changed, this, &ClusterJobs::forgetRemovedClusters);
    connect(repository, &JobRepository::attemptEnded, this, &ClusterJobs::releaseAttempt);
    connect(repository, &JobRepository::takenBack, this, &ClusterJobs::releaseAttempt);
    connect(repository, &JobRepository::removing, this, [this](const Job& job) {
        if (!hasEnded(job.status()))
            releaseAttempt(job);
    });
    connect(repository, &JobRepository::purging, this, [this](const Job& job) {
        if (!job.clusterFolder.isEmpty())
            release({job.id, job.spec.cluster, job.account, job.clusterFolder});
    });

    m_store.pruneExternals();
    for (const ClusterRemoval& removal : m_store.removals())
        m_parts.engines.findCluster(removal.cluster, removal.account);
}

void ClusterJobs::attach(Engine* engine)
{
    m_parts.controller.listenTo(*engine);
    connect(engine, &Engine::released, this,
            [this](const AttemptHandle& handle) { m_store.markRemoved(handle.id, handle.folder); });
    connect(engine, &Engine::discovered, this,
            [this, engine](const QList<DiscoveredJob>& jobs) { adopt(*engine, jobs); });
    connect(engine, &Engine::dissolved, this, [this](const QString& id) {
        if (const std::optional<Job> job = m_parts.repository.find(id))
            m_parts.repository.purge(*job);
    });
    // What an earlier server has left to do.
    m_parts.database.committed().then(this, [this, engine](const Result<>&) {
        for (const ClusterRemoval& removal : m_store.removals()) {
            if (m_parts.engines.findCluster(removal.cluster, removal.account) == engine)
                engine->release({removal.job, removal.folder});
        }
    });
}

void ClusterJobs::releaseAttempt(const Job& job)
{
    const Engine* engine = m_parts.engines.of(job);
    if (const QString handle = engine ? engine->handleOf(job) : QString(); !handle.isEmpty())
        release({handle, job.spec.cluster, job.account, ""});
}

void ClusterJobs::release(const ClusterRemoval& removal)
{
    m_store.addRemoval(removal);
    m_parts.database.committed().then(this, [this, removal](const Result<>& saved) {
        if (Engine* engine = m_parts.engines.findCluster(removal.cluster, removal.account); engine && saved)
            engine->release({removal.job, removal.folder});
    });
}

std::optional<Member> ClusterJobs::memberAt(const Engine& engine) const
{
    if (!m_parts.files.accounts->isTeam())
        return m_parts.members.serverAdmin();
    for (const Member& member : m_parts.members.list()) {
        if (member.account == engine.connection().local().name() && !member.whyNotWork())
            return member;
    }
    return std::nullopt;
}

void ClusterJobs::adopt(const Engine& engine, const QList<DiscoveredJob>& jobs)
{
    // Whoever runs an array of 50,000 tasks does not want a row for each.
    constexpr qsizetype mostListed = 500;
    const std::optional<Member> member = jobs.isEmpty() ? std::nullopt : memberAt(engine);
    if (!member)
        return;
    qsizetype listed = std::ranges::count_if(m_parts.repository.onClusters(), [&](const Job& job) {
        return job.external && job.owner == member->name && job.spec.cluster == engine.status().cluster;
    });
    for (const DiscoveredJob& found : jobs) {
        const auto& [key, output, errors] = found.files;
        if (const std::optional<ExternalJob> known = m_store.findExternal(key)) {
            // The node's name and an array task's own id get into the names only as it starts.
            if (known->output == output && known->errors == errors)
                continue;
            m_store.saveExternal({key, known->job, output, errors});
            if (const std::optional<Job> job = m_parts.repository.find(known->job))
                m_parts.controller.reconcileWhenStored(*job);
            continue;
        }
        Job job{.id = newJobId(),
                .owner = member->name,
                .createdAt = found.submittedAt,
                .spec = found.spec,
                .attempts = {externalAttempt(found.schedulerId, found.reason, found.submittedAt)},
                .account = member->isSingleUser ? QString() : member->account,
                .external = true,
                .engine = engine.status().engine};
        job.spec.project = member->usualProject();
        job.spec.name = freeName(found.spec.name,
                                 [&](const QString& name) { return m_parts.store.hasName(job.spec.project, name); });
        if (listed++ >= mostListed || !m_parts.files.prepare(job))
            break;
        m_parts.repository.add(job);
        m_parts.store.addUse(job.id, {LibraryKind::Project, job.spec.project});
        m_store.saveExternal({key, job.id, output, errors});
    }
}

/// Trainyard's own jobs keep their cluster from being deleted. External ones go with it, and run on.
void ClusterJobs::forgetRemovedClusters()
{
    const QStringList clusters = m_parts.engines.clusters();
    for (const Job& job : m_parts.repository.onClusters()) {
        if (job.external && !clusters.contains(job.spec.cluster))
            m_parts.repository.purge(job);
    }
}

} // namespace ty::server
