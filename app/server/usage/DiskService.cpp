#include "app/server/usage/DiskService.h"

#include "app/runner/system/File.h"
#include "models/domain/Text.h"
#include "models/domain/Wire.h"

#include <QDir>
#include <QStorageInfo>
#include <QUuid>

#include <fcntl.h>
#include <sys/file.h>

namespace ty::server {
namespace {

QStringList cacheIds(const DataFolder& data)
{
    return QDir(data.cache()).entryList(QDir::Dirs | QDir::NoDotAndDotDot | QDir::NoSymLinks);
}

QString sourceName(const QString& folder)
{
    const QString name = fromUtf8(sys::readSmallFile((folder + "/name").toStdString()).value_or("")).left(200);
    return name.isEmpty() ? folder.section('/', -1) : name;
}

} // namespace

/// A job reads a download through a link in its own data folder.
QSet<QString> DiskService::sourcesInUse() const
{
    QSet<QString> used;
    for (const Job& job : ledger.started()) {
        for (const QFileInfo& link : QDir(files.foldersOf(job.id).downloads)
                                         .entryInfoList(QDir::AllEntries | QDir::Hidden | QDir::NoDotAndDotDot))
            used << link.symLinkTarget().section('/', -2, -2);
    }
    return used;
}

std::function<DiskUse(const Cancelled&)> DiskService::survey() const
{
    QByteArrayList pages;
    qint64 before = std::numeric_limits<qint64>::max();
    while (const std::optional<QByteArray> page = store.summaries(before, 1000))
        pages << *page;

    return [pages, used = sourcesInUse(), files = files](const Cancelled& cancelled) {
        DiskUse disk{.snapshotBytes = bytesBelow(files.data.snapshots()),
                     .freeBytes = QStorageInfo(files.data.path).bytesAvailable()};
        for (const QByteArray& page : pages) {
            const Result<QList<JobSummary>> summaries = fromJson<QList<JobSummary>>(page);
            for (const JobSummary& job : summaries && !cancelled ? *summaries : QList<JobSummary>())
                disk.jobs << JobOnDisk{job.id,
                                       job.name,
                                       job.project,
                                       job.owner,
                                       job.status,
                                       job.endedAt,
                                       bytesBelow(files.folder(job.id))};
        }
        for (const QString& id : cacheIds(files.data)) {
            const QString folder = files.data.cache() + '/' + id;
            const QFileInfo latest(folder + "/latest");
            disk.cache << CachedSource{
                id, sourceName(folder),
                fromEpochMs((latest.exists() ? latest : QFileInfo(folder)).lastModified().toMSecsSinceEpoch()),
                used.contains(id), bytesBelow(folder)};
        }
        std::ranges::stable_sort(disk.jobs, std::greater(), &JobOnDisk::bytes);
        std::ranges::stable_sort(disk.cache, std::greater(), &CachedSource::bytes);
        return disk;
    };
}

Result<Job> DiskService::removeJob(const QString& id) const
{
    const Result<Job> job = jobs.find(id);
    if (!job)
        return job.error();
    const Result<Job> removed =
        hasEnded(job->status()) ? jobs.remove(id) : Error{ErrorCode::Conflict, Tr::tr("It has not ended.")};
    if (!removed)
        return Error{removed.error().code, inQuotes(job->spec.name) + ": " + removed.error().message};
    return *removed;
}

/// Under the lock that a runner holds from before a download until its link is made. The folder itself is removed, and
/// not moved, since that is how a runner that waits for the lock learns to begin anew.
Result<> DiskService::removeSource(const QString& id) const
{
    if (!cacheIds(files.data).contains(id))
        return Error{ErrorCode::NotFound, Tr::tr("The cache has no download %1.").arg(inQuotes(id))};
    QDir folder(files.data.cache() + '/' + id);
    const QString name = inQuotes(sourceName(folder.path()));
    const sys::File lock = sys::File::open(folder.path().toStdString(), O_RDONLY | O_DIRECTORY | O_NOFOLLOW);
    if (::flock(lock.fd(), LOCK_EX | LOCK_NB) != 0 || sourcesInUse().contains(id))
        return Error{ErrorCode::Conflict, Tr::tr("%1: A job uses it.").arg(name)};

    const QString bin = files.data.scratch() + '/' + QUuid::createUuid().toString(QUuid::Id128);
    folder.mkpath(bin);
    folder.remove("latest");
    for (const QString& entry : folder.entryList(QDir::AllEntries | QDir::Hidden | QDir::System | QDir::NoDotAndDotDot))
        folder.rename(entry, bin + '/' + entry);
    QThreadPool::globalInstance()->start([bin] { removeTree(bin); });
    if (!QDir().rmdir(folder.path()))
        return Error{ErrorCode::Storage, Tr::tr("%1: Its folder could not be removed.").arg(name)};
    return {};
}

CleanUp DiskService::cleanUp(const CleanUp& wanted, const std::function<void(const Job&)>& deleted) const
{
    CleanUp done;
    const auto note = [&done](QStringList& removed, const QString& id, const auto& result) {
        result ? removed.append(id) : done.refusals.append(result.error().message);
    };
    for (const QString& id : wanted.jobs) {
        const Result<Job> job = removeJob(id);
        note(done.jobs, id, job);
        if (job)
            deleted(*job);
    }
    for (const QString& id : wanted.cache)
        note(done.cache, id, removeSource(id));
    return done;
}

} // namespace ty::server
