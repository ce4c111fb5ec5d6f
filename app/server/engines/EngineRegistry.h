#pragma once

#include "app/server/engines/Engine.h"
#include "app/server/library/LibraryService.h"

#include <map>

namespace ty::server {

/// The local engine, and one for each of the library's clusters and each account that uses it. An engine lasts as long
/// as the registry.
class EngineRegistry : public QObject {
    Q_OBJECT

public:
    EngineRegistry(Engine& local, const LibraryService& library, JobFiles files, QString runnerProgram);

    Engine& local() const { return m_local; }
    /// Null if the library has no cluster of this name on other machines. It need not be connected.
    Engine* findCluster(const QString& cluster, const QString& account);
    /// The same for a member, with the reason if they cannot use it. An error is at the field `cluster`.
    Result<Engine*> clusterFor(const Member& member, const QString& cluster);
    /// The local engine for a name that is no cluster's.
    Engine& forCluster(const QString& cluster, const QString& account);
    /// Null if the job's cluster has been deleted, also if one of another kind has taken its name.
    Engine* of(const Job& job);
    QStringList clusters() const;

    /// The account through which the job's files are read. Null while its cluster is away.
    std::shared_ptr<const Account> filesOf(const Job& job);
    /// The same, after connecting if need be.
    Call<std::shared_ptr<const Account>> reachFilesOf(const Job& job);
    Result<TaskFolder> exec(const Job& job, const TaskKey& task);
    /// Answers once the engines of these jobs have connected or failed to, with whether all have.
    Deferred<bool> connectFor(const QList<Job>& jobs);

signals:
    /// For the engines of clusters.
    void added(ty::server::Engine* engine);
    void connectionChanged(const ty::ClusterStatus& status);

private:
    void followLibrary();

    Engine& m_local;
    const LibraryService& m_library;
    JobFiles m_files;
    QString m_runnerProgram;
    std::map<std::tuple<QString, const Account*, EngineKind>, std::unique_ptr<Engine>> m_engines;
};

} // namespace ty::server
