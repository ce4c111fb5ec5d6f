#pragma once

#include "app/common/protocol/Snapshot.h"
#include "app/server/host/JobFiles.h"
#include "app/server/library/Vault.h"
#include "app/server/storage/JobStore.h"
#include "models/domain/access/ServerInfo.h"
#include "models/snapshot/CodeFolder.h"

namespace ty::server {

/// Copies of code, in the form that run::Manifest describes. The functions that add one block
/// on the disk, and may run on any thread.
class Snapshots {
public:
    Snapshots(JobFiles files, Vault vault) : m_files(std::move(files)), m_vault(std::move(vault)) {}

    /// The secret files of what is added through the result go only to this member's jobs.
    Snapshots sentBy(const QString& member) const;

    Result<SnapshotInfo> addArchive(const QString& archiveFile) const;
    /// The same for an archive that the account has uploaded. That is removed, and so are uploads that were given up a
    /// week ago.
    Result<SnapshotInfo> addUpload(const Account& account, const QString& name) const;
    /// `code` names a built-in script or, on a personal server, a folder on this computer.
    Result<SnapshotInfo> addCode(const CodeFolder& code, const StillWanted& isWanted) const;
    Result<SnapshotInfo> addBuiltIn(const BuiltInCode& code, const StillWanted& isWanted) const;
    /// A folder on this computer, as the account can read it.
    Result<SnapshotInfo> addAs(const Account& account, const QString& folder) const;
    /// Takes what has been cloned into a scratch folder, if that worked, and removes the folder.
    Result<SnapshotInfo> addClone(const Account& account, const QString& folder, const Result<QString>& commit) const;
    /// A warning, if the spec's code folder is no longer what its snapshot holds.
    QString driftOf(const JobSpec& spec) const;

    /// Empty if there is no such snapshot.
    QString folderOf(const QString& id) const;
    bool hasSealedFiles(const QString& id) const;
    /// For a snapshot of store format 9. Gives the paths of its secret files. Throws a filesystem_error.
    QStringList sealPlainSecrets(const QString& id) const;
    /// The resource folder of `builtin:NAME`. Empty if there is none.
    static QString folderOf(const BuiltInCode& code);
    /// Takes it out of use at once, and removes its files in the background.
    void discard(const QString& id) const;
    /// For the server's start. Discards what was cut short, and uploads that no job has claimed within a day.
    void discardUnclaimed(const JobStore& store) const;

private:
    /// `fill` makes the snapshot in a new folder.
    Result<SnapshotInfo> add(const std::function<Result<run::Manifest>(const QString& draft)>& fill) const;
    Result<SnapshotInfo> addFolder(const CodeFolder& code, const StillWanted& isWanted = {}) const;

    JobFiles m_files;
    Vault m_vault;
    QString m_owner;
};

} // namespace ty::server
