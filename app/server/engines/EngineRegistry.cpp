#include "app/server/engines/EngineRegistry.h"

#include "app/server/engines/kubernetes/KubernetesEngine.h"
#include "app/server/engines/remote/Mirror.h"
#include "app/server/engines/slurm/SlurmEngine.h"
#include "app/server/host/Log.h"

namespace ty::server {
namespace {

template <class Kind>
std::unique_ptr<Engine> makeEngine(const EngineSetup& setup)
{
    return std::make_unique<Kind>(setup);
}

const std::map<EngineKind, std::unique_ptr<Engine> (*)(const EngineSetup&)> clusterEngines{
    {EngineKind::Slurm, makeEngine<SlurmEngine>},
    {EngineKind::Kubernetes, makeEngine<KubernetesEngine>},
};

Error clusterIsGone(const Job& job)
{
    return {ErrorCode::Conflict,
            Tr::tr("Its files are on the cluster %1, which has been deleted.").arg(inQuotes(job.spec.cluster))};
}

Async<Result<std::shared_ptr<const Account>>> connectToFiles(Owner owner, Engine& engine, Job job)
{
    CO_TRY(co_await engine.connection().connected().on(owner));
    co_return engine.files(job);
}

Async<bool> connectAll(Owner owner, QSet<Engine*> engines)
{
    for (const Engine* engine : std::as_const(engines))
        engine->connection().wake();
    bool haveAll = true;
    for (const Engine* engine : std::as_const(engines)) {
        if (!co_await engine->connection().connected().on(owner))
            haveAll = false;
    }
    co_return haveAll;
}

} // namespace

EngineRegistry::EngineRegistry(Engine& local, const LibraryService& library, JobFiles files, QString runnerProgram)
    : m_local(local), m_library(library), m_files(std::move(files)), m_runnerProgram(std::move(runnerProgram))
{
    connect(&library, &LibraryService::changed, this, &EngineRegistry::followLibrary);
    QMetaObject::invokeMethod(this, &EngineRegistry::followLibrary, Qt::QueuedConnection);
}

Engine* EngineRegistry::findCluster(const QString& cluster, const QString& account)
{
    const LibraryItem* item = m_library.library().find(LibraryKind::Cluster, cluster);
    if (!item || !item->access.isCluster())
        return nullptr;
    const Account& local = m_files.accounts->named(account);
    std::unique_ptr<Engine>& engine = m_engines[{item->name, &local, *item->access.engine}];
    if (!engine) {
        engine = clusterEngines.at(*item->access.engine)({item->name, local, m_files, m_runnerProgram});
        auto announce = [this, &connection = engine->connection(), logged = ClusterState::Disconnected]() mutable {
            const ClusterStatus& status = connection.status();
            if (std::exchange(logged, status.state) != status.state)
                qCInfo(logClusters, "%s is %s for %s. %s", forLog(status.cluster).data(),
                       forLog(keyOf(status.state)).data(), forLog(connection.local().name()).data(),
                       forLog(status.message).data());
            emit connectionChanged(status);
        };
        connect(&engine->connection(), &ClusterConnection::changed, this, announce);
        emit added(engine.get());
    }
    engine->connection().configure(m_library.unsealed(*item));
    return engine.get();
}

Result<Engine*> EngineRegistry::clusterFor(const Member& member, const QString& cluster)
{
    if (const std::optional<QString> why = member.whyNotWork())
        return Error::at({{"cluster", *why}}, ErrorCode::Forbidden);
    if (Engine* found = findCluster(cluster, member.account))
        return found;
    QString message = Tr::tr("There is no Slurm or Kubernetes cluster named %1.").arg(inQuotes(cluster));
    if (!clusters().isEmpty())
        message += suggestion(cluster, clusters());
    return Error::at({{"cluster", message}});
}

Engine& EngineRegistry::forCluster(const QString& cluster, const QString& account)
{
    Engine* engine = findCluster(cluster, account);
    return engine ? *engine : m_local;
}

Engine* EngineRegistry::of(const Job& job)
{
    if (!job.spec.isOnCluster())
        return &m_local;
    if (m_library.library().engineOf(job.spec.cluster) != job.engine)
        return nullptr;
    return findCluster(job.spec.cluster, job.account);
}

QStringList EngineRegistry::clusters() const
{
    QStringList names;
    for (const LibraryItem& item : m_library.library().items) {
        if (item.kind == LibraryKind::Cluster && item.access.isCluster())
            names << item.name;
    }
    return names;
}

std::shared_ptr<const Account> EngineRegistry::filesOf(const Job& job)
{
    if (const QString copy = job.spec.isOnCluster() ? m_files.restoredCopy(job) : QString(); !copy.isEmpty())
        return accountOfCopies(m_files.ownerOf(job.id), job.clusterFolder, copy);
    const Engine* engine = of(job);
    return engine && engine->status().hasFiles() ? engine->files(job) : nullptr;
}

Call<std::shared_ptr<const Account>> EngineRegistry::reachFilesOf(const Job& job)
{
    using Files = Call<std::shared_ptr<const Account>>;
    if (const std::shared_ptr<const Account> account = filesOf(job))
        return Files::of(account);
    Engine* engine = of(job);
    if (!engine)
        return Files::of(clusterIsGone(job));
    return defer([engine, job](const Owner& owner) { return connectToFiles(owner, *engine, job); });
}

Result<TaskFolder> EngineRegistry::exec(const Job& job, const TaskKey& task)
{
    const Engine* engine = of(job);
    return engine ? engine->exec(job, task) : clusterIsGone(job);
}

Deferred<bool> EngineRegistry::connectFor(const QList<Job>& jobs)
{
    QSet<Engine*> engines;
    for (const Job& job : jobs)
        engines << of(job);
    engines.remove(nullptr);
    return defer([engines](const Owner& owner) { return connectAll(owner, engines); });
}

void EngineRegistry::followLibrary()
{
    const QStringList names = clusters();
    for (const auto& [key, engine] : m_engines) {
        const auto& [name, account, kind] = key;
        if (names.contains(name) && m_library.library().engineOf(name) == kind)
            findCluster(name, account->name());
        else
            engine->connection().close();
    }
    // A member may have no account on a cluster, so theirs is only tried once they use it.
    if (m_files.accounts->isTeam())
        return;
    for (const QString& name : names)
        findCluster(name, {})->connection().wake();
}

} // namespace ty::server
