#include "app/server/backup/Restore.h"

#include "app/common/system/Tree.h"
#include "app/server/backup/Backup.h"
#include "app/server/backup/Settling.h"
#include "app/server/backup/TreeCopy.h"
#include "models/core/Paths.h"
#include "models/core/Refusals.h"
#include "models/core/Text.h"
#include "models/domain/job/JobName.h"

#include <QDeadlineTimer>
#include <QDir>

#include <unistd.h>

namespace ty::server {
namespace {

Error refusal(const QString& message)
{
    return {ErrorCode::Conflict, message};
}

Error failureAt(const QString& path)
{
    return {ErrorCode::Storage, notWritten(path, fromUtf8(sys::lastErrorText()))};
}

/// Where the new content of a path is put together.
QString draftOf(const QString& path)
{
    return path + ".restoring";
}

QString realPathOf(const QString& path)
{
    return QFileInfo(path).canonicalFilePath();
}

/// The file that has the key to the backup's secrets. Empty if the restore goes on without it.
Result<QString> keyFor(const RestoreRequest& request, const DataFolder& data)
{
    const std::optional<BackupManifest> manifest = BackupManifest::read(request.backup);
    if (!manifest)
        return request.backup.keyFile();
    const QString file = request.keyFile.isEmpty() ? data.keyFile() : request.keyFile;
    if (QFileInfo(file).isFile()) {
        if (const Result<Vault> vault = Vault::open(file);
            vault && BackupManifest::fingerprintOf(*vault) == manifest->keyFingerprint)
            return file;
    }
    if (request.withoutSecrets)
        return QString();
    return refusal(
        Tr::tr("%1 is not the key to this backup's secrets. Name your copy of secret.key with --key. If that "
               "is lost, --without-secrets brings all else back.")
            .arg(file));
}

/// The runner of such a job would go on writing into the folder that takes the place of its own.
std::optional<QString> runningJob(const JobFiles& files)
{
    for (const DataFolder& disk : files.disks->all()) {
        for (const QString& id : QDir(disk.jobs()).entryList(QDir::Dirs | QDir::NoDotAndDotDot)) {
            const Account& owner = files.ownerOf(id);
            for (const QString& file : owner.filesBelow(files.folder(id) + "/attempts", "claim.json")) {
                const auto claim = run::parse<run::Claim>(owner.readSmallFile(file).toStdString());
                if (claim && claim->runner.isAlive())
                    return id;
            }
        }
    }
    return std::nullopt;
}

class Restoration {
public:
    Restoration(const RestoreRequest& request, const JobFiles& files)
        : m_request(request), m_backup(request.backup), m_files(files), m_data(files.data),
          m_own(files.accounts->own()), m_trees([this](qint64 bytes) { showProgress(bytes); }, m_cancelled)
    {
    }

    Result<> run()
    {
        Result<> done = prepareFolders();
        try {
            if (done)
                done = fill();
        } catch (const std::system_error& error) {
            done = Error{ErrorCode::Storage, Tr::tr("The backup could not be copied: %1.").arg(fromUtf8(error.what()))};
        }
        endProgress();
        if (!done) {
            for (const QString& path : std::as_const(m_replaced))
                discardDraft(path);
            return Error{done.error().code, done.error().message + ' ' + Tr::tr("The data folder is as it was.")};
        }
        return swap();
    }

private:
    void discardDraft(const QString& path) const
    {
        const QString draft = draftOf(path);
        for (const QString& name : m_files.accounts->isTeam() ? m_own.list(draft) : QStringList())
            m_files.accounts->ownerOf(draft + '/' + name).remove(draft + '/' + name);
        removeTree(draft);
    }

    void replace(const QString& path)
    {
        m_replaced << path;
        discardDraft(path); // Of a restore that was interrupted.
    }

    /// Each disk gets new folders for jobs and snapshots, or a job would still be found in its old folder.
    Result<> prepareFolders()
    {
        for (const DataFolder& disk : m_files.disks->all()) {
            for (const QString& part : {disk.jobs(), disk.snapshots()}) {
                const QString folder = realPathOf(part);
                struct stat status = {};
                if (::stat(part.toUtf8(), &status) != 0)
                    return refusal(Tr::tr("%1 is missing. Is its disk mounted?").arg(part));
                if (sys::isMountPoint(folder.toStdString()))
                    return refusal(
                        Tr::tr("%1 is a mount point, so it cannot be set aside. Mount the disk elsewhere, and "
                               "put a link to a folder on it here.")
                            .arg(folder));
                replace(folder);
                const QByteArray draft = draftOf(folder).toUtf8();
                if (::mkdir(draft, 0700) != 0 || ::chmod(draft, status.st_mode & 07777) != 0)
                    return failureAt(draft);
            }
        }
        return {};
    }

    Result<> fill()
    {
        const QString key = TRY(keyFor(m_request, m_data));
        const BackupManifest manifest = BackupManifest::read(m_backup).value_or(
            BackupManifest{modifiedAt(m_own.statusOf(m_backup.database().toStdString()))});
        m_progress.totalBytes = BackupManifest::bytesIn(m_backup, m_own);
        if (m_progress.totalBytes < manifest.bytes && !m_request.takesIncomplete)
            return refusal(Tr::tr("The backup has lost %1 of its files since it was made. To restore the rest, give "
                                  "--incomplete.")
                               .arg(formatSize(manifest.bytes - m_progress.totalBytes)));
        for (const char* suffix : {"-shm", "-wal", ""})
            replace(m_data.database() + suffix);
        const QString file = draftOf(m_data.database());
        removeTree(file + "-wal");
        if (!Database::copy(m_backup.database(), file))
            return refusal(Tr::tr("%1 is damaged, or the disk is full.").arg(m_backup.database()));
        const std::unique_ptr<Database> database = TRY(Database::open(file));
        m_notes = TRY(settleRestored(*database, m_data.database(), m_files, manifest.madeAt));

        if (key.isEmpty())
            m_notes << Tr::tr("The secrets could not be opened. Enter the credentials again.");
        else if (key != m_data.keyFile())
            copySetting(key, m_data.keyFile());
        copySetting(m_backup.path + "/viewers.yaml", m_data.path + "/viewers.yaml");
        const DataFolder disk = m_files.disks->current();
        m_trees.redirectLinks(manifest.jobFolders, disk.jobs());
        if (!manifest.jobFolders.isEmpty() && manifest.jobFolders != QStringList{disk.jobs()})
            m_notes << Tr::tr(
                           "All jobs' folders are now in %1. To choose another place for new ones, use trainctl disk "
                           "folder.")
                           .arg(disk.jobs());
        if (!manifest.unread.isEmpty())
            m_notes
                << Tr::tr("The backup lacks what could not be read when it was made: %1.").arg(someOf(manifest.unread));
        for (const QString& name : m_own.list(m_backup.snapshots(), std::numeric_limits<int>::max()))
            copy(m_backup.snapshots() + '/' + name, m_own, draftOf(realPathOf(disk.snapshots())) + '/' + name);
        copyJobs(JobStore(*database), draftOf(realPathOf(disk.jobs())));
        if (!m_trees.unread().isEmpty())
            return refusal(Tr::tr("Part of the backup could not be read: %1.").arg(someOf(m_trees.unread())));
        return {};
    }

    void copy(const QString& from, const Account& account, const QString& to)
    {
        m_trees.copy({m_own, from.toStdString()}, {account, to.toStdString()});
    }

    void copySetting(const QString& from, const QString& place)
    {
        const std::optional<std::string> content = sys::readSmallFile(from.toStdString());
        if (!content || content == sys::readSmallFile(place.toStdString()))
            return;
        replace(place);
        if (!sys::writeAtomically(draftOf(place).toStdString(), *content))
            sys::throwLastError(place.toStdString());
    }

    /// A folder with no job is of one that was submitted while the backup was being made.
    void copyJobs(const JobStore& store, const QString& jobs)
    {
        QStringList leftOut;
        for (const QString& id : m_own.list(m_backup.jobs(), std::numeric_limits<int>::max())) {
            const std::optional<Job> listed = store.find(id);
            const std::optional<Job> job = listed ? listed : store.findDeleted(id);
            if (!job)
                continue;
            if (const Account& account = m_files.accountOf(*job); m_files.accounts->prepare(account))
                copy(m_backup.jobs() + '/' + id, account, jobs + '/' + id);
            else
                leftOut << id;
        }
        if (!leftOut.isEmpty())
            m_notes << Tr::tr(
                           "The files of these jobs stay in the backup, since their Unix accounts cannot be used: %1.")
                           .arg(someOf(leftOut));
    }

    /// The manifest keeps a server from starting on a half of each.
    Result<> swap()
    {
        ::sync();
        if (!BackupManifest{}.write(m_data))
            return failureAt(m_data.backupManifest());
        const QString suffix = ".before-restore-" + QDateTime::currentDateTime().toString("yyyyMMdd-HHmmss-zzz");
        QStringList keptAside;
        for (const QString& path : std::as_const(m_replaced)) {
            // SQLite finds the WAL of a database by the end of its name.
            const QString stem = path.startsWith(m_data.database()) ? m_data.database() : path;
            const QString aside = stem + suffix + path.mid(stem.size());
            if (QFileInfo::exists(path) && ::rmdir(path.toUtf8()) != 0) {
                if (::rename(path.toUtf8(), aside.toUtf8()) != 0)
                    return failureAt(aside);
                keptAside << aside;
            }
            if (::rename(draftOf(path).toUtf8(), path.toUtf8()) != 0 && errno != ENOENT)
                return failureAt(path);
        }
        for (const DataFolder& disk : m_files.disks->all())
            moveOtherFilesBack(realPathOf(disk.jobs()) + suffix, disk.jobs());
        QFile::remove(m_data.backupManifest());
        ::sync();
        m_notes.prepend(Tr::tr("The backup is restored into %1.").arg(m_data.path));
        if (!keptAside.isEmpty())
            m_notes << Tr::tr("What was there before is kept until you remove it:") + "\n  " + keptAside.join("\n  ");
        std::puts(m_notes.join('\n').toUtf8());
        return {};
    }

    /// `jobs` may be a link to a folder in which the user keeps other things too.
    void moveOtherFilesBack(const QString& aside, const QString& jobs) const
    {
        for (const QString& name : m_own.list(aside, std::numeric_limits<int>::max())) {
            if (!isJobId(name))
                m_own.rename(aside + '/' + name, jobs + '/' + name);
        }
    }

    void showProgress(qint64 bytes)
    {
        m_progress.copiedBytes += bytes;
        if (!m_nextProgress.hasExpired() || ::isatty(STDERR_FILENO) == 0)
            return;
        std::fputs(("\r\x1b[K" + m_progress.text()).toUtf8(), stderr);
        m_nextProgress.setRemainingTime(std::chrono::milliseconds(200));
    }

    static void endProgress()
    {
        if (::isatty(STDERR_FILENO) != 0)
            std::fputs("\r\x1b[K", stderr);
    }

    const RestoreRequest& m_request;
    const DataFolder& m_backup;
    const JobFiles& m_files;
    const DataFolder& m_data;
    const Account& m_own;
    Cancelled m_cancelled = false;
    TreeCopy m_trees;
    QStringList m_replaced; ///< The paths that are set aside. Most have a draft that takes their place.
    QStringList m_notes;
    BackupProgress m_progress;
    QDeadlineTimer m_nextProgress;
};

} // namespace

Result<> checkIsNoBackup(const DataFolder& data)
{
    if (!QFileInfo::exists(data.backupManifest()))
        return {};
    return Error{
        ErrorCode::Invalid,
        Tr::tr("%1 is a backup, or its restore was interrupted. With the backup in another place, run: trainctl "
               "server restore FOLDER")
            .arg(data.path)};
}

Result<> checkRestore(const RestoreRequest& request, const DataFolder& data, bool isTeam)
{
    const DataFolder& backup = request.backup;
    if (!QFileInfo(backup.database()).isReadable())
        return refusal(Tr::tr("%1 is no backup that this account can read: it has no trainyard.db.").arg(backup.path));
    if (const QString place = realPathOf(data.path); !place.isEmpty() && liesIn(realPathOf(backup.path), place))
        return refusal(Tr::tr("The backup must lie outside the data folder %1. Move it first.").arg(data.path));
    if (const bool isTeams = QFileInfo::exists(backup.members()); isTeams != isTeam)
        return refusal(isTeams ? Tr::tr("This is a team server's backup. Name that server's file with --config.")
                               : Tr::tr("This is a personal server's backup, which a team server cannot take."));
    TRY(keyFor(request, data));
    return {};
}

Result<> restoreBackup(const RestoreRequest& request, const JobFiles& files)
{
    if (const std::optional<QString> id = runningJob(files))
        return refusal(Tr::tr("The job %1 is still running. Stop it first.").arg(*id));
    return Restoration(request, files).run();
}

} // namespace ty::server
