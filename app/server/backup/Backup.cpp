#include "app/server/backup/Backup.h"

#include "app/runner/format/Snapshot.h"
#include "app/server/backup/TreeCopy.h"
#include "models/domain/JobName.h"
#include "models/domain/Paths.h"
#include "models/domain/Refusals.h"
#include "models/domain/Text.h"

#include <QDir>
#include <QJsonDocument>
#include <QJsonObject>

#include <QJsonArray>
#include <fcntl.h>
#include <unistd.h>

namespace ty::server {
namespace {

struct Part {
    const Account* account = nullptr;
    QString from;
    QString to;
};

/// The backup has those of all disks in one place. `jobs` and `snapshots` may be links to another disk.
QList<Part> partsOf(const JobFiles& files, const DataFolder& copy)
{
    const Account* own = &files.accounts->own();
    QList<Part> parts{{own, files.data.path + "/viewers.yaml", copy.path + "/viewers.yaml"}};
    for (const DataFolder& disk : files.disks->all()) {
        parts << Part{own, disk.snapshots() + '/', copy.snapshots()};
        for (const QString& id : QDir(disk.jobs()).entryList(QDir::Dirs | QDir::NoDotAndDotDot)) {
            if (const QString folder = disk.jobs() + '/' + id; isJobId(id))
                parts << Part{&files.accounts->ownerOf(folder), folder, copy.jobs() + '/' + id};
        }
    }
    return parts;
}

/// Gives what could not be read.
Result<QStringList> fill(const JobFiles& files, const DataFolder& copy, BackupService::Counts& counts,
                         const Cancelled& cancelled)
{
    for (const DataFolder& disk : files.disks->all()) {
        if (!QFileInfo::exists(disk.jobs()))
            return Error{ErrorCode::Storage, Tr::tr("%1 is missing. Is its disk mounted?").arg(disk.jobs())};
    }
    if (const Result<> copied = Database::copy(files.data.database(), copy.database()); !copied)
        return copied.error();
    QDir().mkpath(copy.jobs());
    if (files.accounts->isTeam()) // This marks the backup as a team's.
        QDir().mkpath(copy.members());
    const QList<Part> parts = partsOf(files, copy);
    qint64 total = 0;
    for (const Part& part : parts)
        total += cancelled ? 0 : part.account->bytesBelow(part.from);
    counts.totalBytes = total;

    TreeCopy trees([&counts](qint64 bytes) { counts.copiedBytes += bytes; }, cancelled);
    try {
        for (const Part& part : parts)
            trees.copy({*part.account, part.from.toStdString()}, {files.accounts->own(), part.to.toStdString()},
                       run::secretFilesName);
    } catch (const std::system_error& error) {
        return Error{ErrorCode::Storage, Tr::tr("The backup could not be written: %1.").arg(fromUtf8(error.what()))};
    }
    if (cancelled)
        return Error{ErrorCode::Cancelled, Tr::tr("The backup was cancelled.")};
    return trees.unread();
}

Result<> makeBackup(const JobFiles& files, const QString& target, BackupManifest manifest,
                    BackupService::Counts& counts, const Cancelled& cancelled)
{
    const auto failure = [&target] {
        return Error{ErrorCode::Storage, notWritten(target, fromUtf8(sys::lastErrorText()))};
    };
    QByteArray draft = (target + ".partial-XXXXXX").toUtf8();
    if (!::mkdtemp(draft.data()))
        return failure();
    Result<QStringList> unread = fill(files, {draft}, counts, cancelled);
    if (unread) {
        manifest.unread = *unread;
        manifest.bytes = BackupManifest::bytesIn({draft}, files.accounts->own());
        for (const DataFolder& disk : files.disks->all())
            manifest.jobFolders << disk.jobs();
    }
    const sys::File folder = sys::File::open(draft.toStdString(), O_RDONLY | O_DIRECTORY);
    if (unread
        && (!manifest.write({draft}) || ::syncfs(folder.fd()) != 0 || ::rename(draft, target.toUtf8()) != 0
            || ::syncfs(folder.fd()) != 0))
        unread = failure();
    if (!unread) {
        removeTree(draft);
        return unread.error();
    }
    if (!unread->isEmpty())
        return Error{
            ErrorCode::Storage,
            Tr::tr("The backup is in %1, but it lacks what could not be read: %2.").arg(target, someOf(*unread))};
    return {};
}

} // namespace

qint64 BackupManifest::bytesIn(const DataFolder& backup, const Account& own)
{
    return own.bytesBelow(backup.jobs()) + own.bytesBelow(backup.snapshots());
}

std::optional<BackupManifest> BackupManifest::read(const DataFolder& backup)
{
    const std::optional<std::string> text = sys::readSmallFile(backup.backupManifest().toStdString());
    if (!text)
        return std::nullopt;
    const QJsonDocument document = QJsonDocument::fromJson(QByteArray::fromStdString(*text));
    return BackupManifest{fromEpochMs(document["madeAtMs"].toInteger()), document["keyFingerprint"].toString().toUtf8(),
                          document["jobFolders"].toVariant().toStringList(), document["bytes"].toInteger(),
                          document["unread"].toVariant().toStringList()};
}

bool BackupManifest::write(const DataFolder& backup) const
{
    const QJsonObject object{{"madeAtMs", qint64{toEpochMs(madeAt)}},
                             {"keyFingerprint", QString(keyFingerprint)},
                             {"jobFolders", QJsonArray::fromStringList(jobFolders)},
                             {"bytes", bytes},
                             {"unread", QJsonArray::fromStringList(unread)}};
    return sys::writeAtomically(backup.backupManifest().toStdString(), QJsonDocument(object).toJson().toStdString());
}

QString someOf(const QStringList& paths)
{
    constexpr qsizetype named = 5;
    const QString first = paths.mid(0, named).join(", ");
    return paths.size() > named ? Tr::tr("%1 and %2 more").arg(first, QString::number(paths.size() - named)) : first;
}

BackupService::BackupService(JobFiles files, const Vault& vault)
    : m_files(std::move(files)), m_keyFingerprint(BackupManifest::fingerprintOf(vault))
{
}

std::optional<QString> BackupService::fault(const QString& target) const
{
    const QString parent = QFileInfo(QFileInfo(target).path()).canonicalFilePath();
    if (!target.startsWith('/'))
        return Tr::tr("Give the full path of a new folder on the server.");
    if (parent.isEmpty())
        return Tr::tr("The folder %1 does not exist.").arg(inQuotes(QFileInfo(target).path()));
    for (const DataFolder& disk : m_files.disks->all()) {
        for (const QString& copied : {m_files.data.path, disk.jobs(), disk.snapshots()}) {
            if (const QString real = QFileInfo(copied).canonicalFilePath(); !real.isEmpty() && liesIn(parent, real))
                return Tr::tr("A backup cannot lie in the data folder itself.");
        }
    }
    if (QFileInfo::exists(target))
        return Tr::tr("%1 exists already, and a backup replaces nothing.").arg(inQuotes(target));
    return std::nullopt;
}

void BackupService::start(const QString& target, QObject* owner, const std::function<void(const Result<>&)>& done)
{
    const auto counts = std::make_shared<Counts>();
    m_running.insert(target, counts);
    inBackground(
        owner,
        [files = m_files, target, manifest = BackupManifest{now(), m_keyFingerprint},
         counts](const Cancelled& cancelled) { return makeBackup(files, target, manifest, *counts, cancelled); },
        [this, target, done](const Result<>& made) {
            m_running.remove(target);
            done(made);
        });
}

std::optional<BackupProgress> BackupService::progress(const QString& target) const
{
    const std::shared_ptr<Counts> counts = m_running.value(target).lock();
    if (!counts)
        return std::nullopt;
    return BackupProgress{counts->copiedBytes, counts->totalBytes};
}

} // namespace ty::server
