#pragma once

#include "app/server/engines/ClusterConnection.h"
#include "app/server/host/Accounts.h"
#include "app/server/library/LibraryService.h"
#include "models/domain/job/Job.h"

namespace ty::server {

/// The library's clusters, once for each account that uses them. A site lasts as long as this.
class EngineRegistry : public QObject {
    Q_OBJECT

public:
    EngineRegistry(const LibraryService& library, const Accounts& accounts, QString runnerProgram);

    /// Null if the library has no Slurm or Kubernetes cluster of this name. It need not be connected.
    ClusterConnection* find(const QString& cluster, const QString& account);
    /// Null too if a cluster of another kind has taken the name of the job's.
    ClusterConnection* of(const Job& job)
    {
        return engineOf(job.spec.cluster) == job.engine ? find(job.spec.cluster, job.account) : nullptr;
    }
    QStringList clusters() const;
    /// Local for a name that is no cluster's.
    EngineKind engineOf(const QString& cluster) const { return m_library.library().engineOf(cluster); }

signals:
    void added(ty::server::ClusterConnection* connection);
    void changed(ty::server::ClusterConnection* connection);

private:
    void followLibrary();

    const LibraryService& m_library;
    const Accounts& m_accounts;
    QString m_runnerProgram;
    std::map<std::tuple<QString, const Account*, EngineKind>, ClusterConnection*> m_engines;
};

} // namespace ty::server
