#include "app/server/backup/Backup.h"

#include "app/common/protocol/Snapshot.h"
#include "app/server/backup/ClusterResults.h"
#include "app/server/backup/TreeCopy.h"
#include "app/server/jobs/files/SealedFiles.h"
#include "models/core/Paths.h"
#include "models/core/Refusals.h"
#include "models/core/Text.h"
#include "models/domain/job/JobName.h"

#include <QDir>
#include <QJsonArray>
#include <QJsonDocument>
#include <QJsonObject>

#include <fcntl.h>
#include <unistd.h>

namespace ty::server {
namespace {

struct Part {
    const Account* account = nullptr;
    QString from;
    QString to;
    QString jobId; ///< Empty for what is no job's folder.
};

/// Gives the secret files that the job with this id was given.
using SecretFilesOfJob = std::function<run::SecretFileContents(const QString&)>;

Result<SecretFilesOfJob> secretFilesOfJobs(const DataFolder& copy, const JobFiles& files, const Vault& vault)
{
    QHash<QString, QString> snapshots;
    const auto rows =
        TRY(Database::readApart(copy.database(), "SELECT id, snapshot FROM jobs WHERE snapshot != ''", {}));
    for (const Database::Row& row : rows)
        snapshots.insert(row[0].toString(), files.snapshot(row[1].toString()));
    return SecretFilesOfJob([snapshots, &vault](const QString& id) {
        return snapshots.contains(id) ? SealedFiles::of(snapshots[id], vault).asBytes() : run::SecretFileContents();
    });
}

/// The backup has the jobs and snapshots of all disks in one place. `jobs` and `snapshots` may be links to another
/// disk.
QList<Part> partsOf(const JobFiles& files, const DataFolder& copy)
{
    const Account* own = &files.accounts->own();
    QList<Part> parts{{own, files.data.path + "/viewers.yaml", copy.path + "/viewers.yaml"}};
    for (const DataFolder& disk : files.disks->all()) {
        parts << Part{own, disk.snapshots() + '/', copy.snapshots()};
        for (const QString& id : QDir(disk.jobs()).entryList(QDir::Dirs | QDir::NoDotAndDotDot)) {
            if (const QString folder = disk.jobs() + '/' + id; isJobId(id))
                parts << Part{&files.accounts->ownerOf(folder), folder, copy.jobs() + '/' + id, id};
        }
    }
    return parts;
}

struct ResultsOnClusters {
    QList<ClusterResults> jobs;
    QStringList away; ///< The clusters that do not answer.
};

/// Gives what could not be read.
QStringList copyFromClusters(ResultsOnClusters clusters, const JobFiles& files, const DataFolder& copy,
                             const SecretFilesOfJob& secretFilesOf, BackupService::Counts& counts,
                             const Cancelled& cancelled)
{
    const Account& own = files.accounts->own();
    QStringList unread;
    for (const ClusterResults& results : std::as_const(clusters.jobs)) {
        const Job& job = results.job();
        const QString folder = copy.jobs() + '/' + job.id;
        own.makeFolders(folder, 0700);
        if (clusters.away.contains(job.spec.cluster) || !S_ISDIR(own.statusOf(folder.toStdString()).st_mode))
            continue;
        const QString place = folder + '/' + JobFiles::clusterCopyName(job);
        removeTree(place);
        const std::optional<QStringList> missed = results.copyTo(
            place + '/' + job.id, secretFilesOf(job.id), [&counts](qint64 bytes) { counts.copiedBytes += bytes; },
            cancelled);
        if (missed)
            unread << *missed;
        else
            clusters.away << job.spec.cluster;
        if (!missed || !missed->isEmpty()) // A restored job would show it in the place of the whole.
            own.rename(place, place + "-incomplete");
    }
    for (const QString& cluster : std::as_const(clusters.away))
        unread.prepend(Tr::tr("the results on %1 (it does not answer)").arg(cluster));
    return unread;
}

/// Gives what could not be read.
Result<QStringList> fill(const JobFiles& files, const Vault& vault, ResultsOnClusters clusters, const DataFolder& copy,
                         BackupService::Counts& counts, const Cancelled& cancelled)
{
    for (const DataFolder& disk : files.disks->all()) {
        if (!QFileInfo::exists(disk.jobs()))
            return Error{ErrorCode::Storage, Tr::tr("%1 is missing. Is its disk mounted?").arg(disk.jobs())};
    }
    TRY(Database::copy(files.data.database(), copy.database()));
    const SecretFilesOfJob secretFilesOf = TRY(secretFilesOfJobs(copy, files, vault));
    QDir().mkpath(copy.jobs());
    if (files.accounts->isTeam()) // This marks the backup as a team's.
        QDir().mkpath(copy.members());
    const QList<Part> parts = partsOf(files, copy);
    qint64 total = 0;
    for (const Part& part : parts)
        total += cancelled ? 0 : part.account->bytesBelow(part.from);
    clusters.jobs.removeIf(
        [&files](const ClusterResults& results) { return !files.restoredCopy(results.job()).isEmpty(); });
    for (const ClusterResults& results : std::as_const(clusters.jobs))
        total += cancelled ? 0 : results.bytes();
    counts.totalBytes = total;

    TreeCopy trees([&counts](qint64 bytes) { counts.copiedBytes += bytes; }, cancelled);
    QStringList unread;
    try {
        for (const Part& part : parts) {
            trees.leaveOutCopiesOf(secretFilesOf(part.jobId));
            trees.copy({*part.account, part.from.toStdString()}, {files.accounts->own(), part.to.toStdString()},
                       run::secretFilesName);
        }
        unread = copyFromClusters(clusters, files, copy, secretFilesOf, counts, cancelled) + trees.unread();
    } catch (const std::system_error& error) {
        return Error{ErrorCode::Storage, Tr::tr("The backup could not be written: %1.").arg(fromUtf8(error.what()))};
    }
    if (cancelled)
        return Error{ErrorCode::Cancelled, Tr::tr("The backup was cancelled.")};
    return unread;
}

Result<> makeBackup(const JobFiles& files, const Vault& vault, const ResultsOnClusters& clusters, const QString& target,
                    BackupService::Counts& counts, const Cancelled& cancelled)
{
    const auto failure = [&target] {
        return Error{ErrorCode::Storage, notWritten(target, fromUtf8(sys::lastErrorText()))};
    };
    BackupManifest manifest{now(), BackupManifest::fingerprintOf(vault)};
    QByteArray draft = (target + ".partial-XXXXXX").toUtf8();
    if (!::mkdtemp(draft.data()))
        return failure();
    Result<QStringList> unread = fill(files, vault, clusters, {draft}, counts, cancelled);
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

BackupService::BackupService(const JobStore& store, EngineRegistry& engines, JobFiles files, const Vault& vault)
    : m_store(store), m_engines(engines), m_files(std::move(files)), m_vault(vault)
{
}

std::optional<QString> BackupService::error(const QString& target) const
{
    const QString parent = QFileInfo(QFileInfo(target).path()).canonicalFilePath();
    if (!isAbsolute(target))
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

Async<Result<>> BackupService::make(Owner owner, QString target, bool withClusters)
{
    QList<Job> jobs;
    if (withClusters)
        jobs = CO_TRY(co_await inBackground(m_store.everOnClusters()).on(owner));
    jobs.removeIf([this](const Job& job) {
        const bool hasRun = job.attempts.size() > 1 || job.current().startedAt;
        return !hasRun || job.external || !m_engines.of(job);
    });
    co_await m_engines.connectFor(jobs).on(owner);

    ResultsOnClusters clusters;
    for (const Job& job : std::as_const(jobs)) {
        const Engine* engine = m_engines.of(job);
        if (!engine || !engine->status().hasFiles()) {
            clusters.away << job.spec.cluster;
            continue;
        }
        // What a job without a volume has left is on this computer already.
        const std::shared_ptr<const Account> account = engine->files(job);
        if (dynamic_cast<const ClusterAccount*>(account.get()))
            clusters.jobs << ClusterResults(job, account);
    }
    clusters.away.removeDuplicates();

    const auto counts = std::make_shared<Counts>();
    m_running.insert(target, counts);
    const auto work = [files = m_files, vault = m_vault, clusters, target, counts](const Cancelled& cancelled) {
        return makeBackup(files, vault, clusters, target, *counts, cancelled);
    };
    const Result<> made = co_await inBackground(work).on(owner);
    m_running.remove(target);
    co_return made;
}

std::optional<BackupProgress> BackupService::progress(const QString& target) const
{
    const std::shared_ptr<Counts> counts = m_running.value(target).lock();
    if (!counts)
        return std::nullopt;
    return BackupProgress{counts->copiedBytes, counts->totalBytes};
}

} // namespace ty::server
