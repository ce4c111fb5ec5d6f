#pragma once

#include "app/server/engines/EngineRegistry.h"
#include "app/server/host/JobFiles.h"
#include "app/server/library/Vault.h"
#include "models/core/Background.h"

namespace ty::server {

/// What a backup says of itself.
struct BackupManifest {
    Time madeAt;
    QByteArray keyFingerprint;
    QStringList jobFolders; ///< Where the jobs lay. The one for new jobs is last.
    qint64 bytes = 0;       ///< As bytesIn() gave when it was made.
    QStringList unread;

    static qint64 bytesIn(const DataFolder& backup, const Account& own);
    static QByteArray fingerprintOf(const Vault& vault) { return vault.fingerprint("backup"); }
    /// Nothing for a backup that has its key inside, as those of the first release do.
    static std::optional<BackupManifest> read(const DataFolder& backup);
    bool write(const DataFolder& backup) const;
};

/// Copies the database as it is at one moment, and then the files that go with it. The key stays behind.
class BackupService {
public:
    BackupService(const JobStore& store, EngineRegistry& engines, JobFiles files, const Vault& vault);

    /// Why no backup can be made at this path.
    std::optional<QString> error(const QString& target) const;
    /// Until all is on disk the folder has another name. The caller keeps deleted jobs' files from being removed
    /// meanwhile. It is cancelled if `owner` is destroyed.
    Async<Result<>> make(Owner owner, QString target, bool withClusters);
    /// Of a backup that is being made.
    std::optional<BackupProgress> progress(const QString& target) const;

    struct Counts {
        std::atomic<qint64> copiedBytes = 0;
        std::atomic<qint64> totalBytes = 0;
    };

private:
    const JobStore& m_store;
    EngineRegistry& m_engines;
    JobFiles m_files;
    const Vault& m_vault;
    QHash<QString, std::weak_ptr<Counts>> m_running;
};

} // namespace ty::server
