#pragma once

#include "app/server/jobs/files/Snapshots.h"
#include "app/server/jobs/lifecycle/JobRepository.h"
#include "app/server/library/LibraryService.h"

#include <QTimer>

namespace ty::server {

/// Seals the secrets that store format 9 kept in plain text: in the database, the snapshots and the run folders.
/// A job that an earlier runner has started gets its turn when that attempt ends, since that runner expects no secrets.
class SecretUpgrade : public QObject {
    Q_OBJECT
public:
    SecretUpgrade(Database& database, JobStore& store, JobRepository& repository, LibraryService& library,
                  Snapshots snapshots, JobFiles files);

private:
    void work(Duration slice);
    void seal(Job job);
    bool sealFiles(const Job& job);
    void maskLaunches(const Job& job, const QStringList& secrets) const;
    void maskRecords(const QString& id, const QStringList& secrets);

    Database& m_database;
    JobStore& m_store;
    JobRepository& m_repository;
    const Vault& m_vault;
    Snapshots m_snapshots;
    JobFiles m_files;
    QStringList m_due;
    QSet<QString> m_started;
    bool m_hasSealed = false; ///< The database's free pages may then hold plain text.
    QTimer m_timer;
};

} // namespace ty::server
