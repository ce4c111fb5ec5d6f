#include "app/server/usage/DiskService.h"

#include "app/common/system/File.h"
#include "models/core/Refusals.h"
#include "models/core/Text.h"

#include <QStorageInfo>

#include <fcntl.h>
#include <sys/file.h>

namespace ty::server {
namespace {

/// One source's place in an account's cache.
struct CachedDownload {
    QString id;
    QString folder;
    const Account* account = nullptr;

    QString name() const
    {
        const QString name = QString::fromUtf8(account->readSmallFile(folder + "/name")).left(200);
        return (name.isEmpty() ? folder.section('/', -1) : name)
               + (id.contains('/') ? " (" + account->name() + ')' : QString());
    }
};

QList<CachedDownload> downloadsOf(const Accounts& accounts)
{
    QList<CachedDownload> downloads;
    for (const Account* account : accounts.all()) {
        for (const QString& name : account->list(account->storage().cache())) {
            if (const QString folder = account->storage().cache() + '/' + name;
                !name.startsWith('.') && S_ISDIR(account->statusOf(folder.toStdString()).st_mode))
                downloads << CachedDownload{accounts.isTeam() ? account->name() + '/' + name : name, folder, account};
        }
    }
    return downloads;
}

} // namespace

/// A job reaches a download or a built environment through a link in its own folder.
QSet<QString> DiskService::sourcesInUse() const
{
    QSet<QString> used;
    for (const Job& job : repository.startedHere()) {
        const Account& account = files.accountOf(job);
        const QString links = files.foldersOf(job).downloads;
        QStringList paths{fromUtf8(files.packagesOf(job).built())};
        for (const QString& name : account.list(links))
            paths << links + '/' + name;
        for (const QString& path : std::as_const(paths))
            used << (job.account.isEmpty() ? QString() : job.account + '/')
                        + account.linkTarget(path).section('/', -2, -2);
    }
    return used;
}

std::function<Result<DiskUse>(const Cancelled&)> DiskService::survey() const
{
    return [listJobs = store.jobsOnDisk(), used = sourcesInUse(),
            files = files](const Cancelled& cancelled) -> Result<DiskUse> {
        const QList<JobOnDisk> jobs = TRY(listJobs());
        DiskUse disk{.jobs = jobs,
                     .freeBytes = QStorageInfo(files.disks->current().jobs()).bytesAvailable(),
                     .jobsFolder = files.disks->current().path};
        for (const DataFolder& place : files.disks->all())
            disk.snapshotBytes += files.accounts->own().bytesBelow(place.snapshots() + '/');
        for (JobOnDisk& job : disk.jobs) {
            if (cancelled)
                break;
            job.bytes = files.ownerOf(job.id).bytesBelow(files.folder(job.id));
        }
        for (const CachedDownload& download : downloadsOf(*files.accounts)) {
            const struct stat latest = download.account->statusOf(download.folder.toStdString() + "/latest");
            disk.cache << CachedSource{
                download.id, download.name(),
                modifiedAt(latest.st_mode != 0 ? latest : download.account->statusOf(download.folder.toStdString())),
                used.contains(download.id), download.account->bytesBelow(download.folder)};
        }
        std::ranges::stable_sort(disk.jobs, std::greater(), &JobOnDisk::bytes);
        std::ranges::stable_sort(disk.cache, std::greater(), &CachedSource::bytes);
        return disk;
    };
}

Result<> DiskService::chooseJobsFolder(const QString& folder) const
{
    TRY(files.disks->prepare(folder, files.accounts->isTeam()));
    // Those that have no folder yet get it now, since their paths are known already.
    for (const Job& job : repository.startedHere() + repository.waiting() + repository.onClusters()) {
        if (!files.prepare(job) || !files.accountOf(job).makeFolders(files.folder(job.id), 0700))
            return Error{ErrorCode::Storage, Tr::tr("The folder of the waiting job %1 could not be made. Stop that "
                                                    "job, and try again.")
                                                 .arg(inQuotes(job.spec.name))};
    }
    return files.disks->choose(folder);
}

Result<Job> DiskService::removeJob(const QString& id, const FileUsers& users) const
{
    const std::optional<Job> job = repository.findAnywhere(id);
    if (!job)
        return noSuchJob(id);
    const auto refusal = [&job](const QString& why) {
        return Error{ErrorCode::Conflict, inQuotes(job->spec.name) + ": " + why};
    };
    if (!hasEnded(job->status()))
        return refusal(Tr::tr("It has not ended."));
    if (store.exportFailed(*job))
        return refusal(Tr::tr("Its export failed, so its folder may hold the only copy of its outputs."));
    if (const Result<Job> removed = trash.purge(*job, users); !removed)
        return refusal(removed.error().message);
    return *job;
}

/// Under the lock that a runner holds from before a download until its link is made.
Result<> DiskService::removeSource(const QString& id) const
{
    const QList<CachedDownload> downloads = downloadsOf(*files.accounts);
    const auto download = std::ranges::find(downloads, id, &CachedDownload::id);
    if (download == downloads.end())
        return Error{ErrorCode::NotFound, Tr::tr("The cache has no download %1.").arg(inQuotes(id))};
    const Account& account = *download->account;
    const QString& folder = download->folder;
    const QString name = inQuotes(download->name());
    const QString locks = account.storage().cache() + ".locks";
    account.makeFolders(locks);
    const sys::File lock = account.openRegular((locks + '/' + folder.section('/', -1)).toStdString(), O_RDWR | O_CREAT);
    if (::flock(lock.fd(), LOCK_EX | LOCK_NB) != 0 || sourcesInUse().contains(id))
        return Error{ErrorCode::Conflict, Tr::tr("%1: A job uses it.").arg(name)};

    const QString bin = account.storage().newScratchPath();
    account.makeFolders(bin);
    account.remove(folder + "/latest");
    for (const QString& entry : account.list(folder))
        account.rename(folder + '/' + entry, bin + '/' + entry);
    onWorkerThread([bin, &account] { account.remove(bin); });
    if (!account.remove(folder))
        return Error{ErrorCode::Storage, Tr::tr("%1: Its folder could not be removed.").arg(name)};
    return {};
}

Async<Result<CleanUp>> DiskService::cleanUp(Owner owner, CleanUp wanted, std::function<void(const Job&)> deleted) const
{
    CleanUp result;
    const auto step = [&, users = trash.fileUsers()](qsizetype i) {
        if (i >= wanted.jobs.size()) {
            const QString& id = wanted.cache[i - wanted.jobs.size()];
            if (const Result<> removed = removeSource(id))
                result.cache << id;
            else
                result.refusals << removed.error().message;
        } else if (const Result<Job> job = removeJob(wanted.jobs[i], *users)) {
            result.jobs << job->id;
            deleted(*job);
        } else {
            result.refusals << job.error().message;
        }
    };
    CO_TRY(co_await repository.changeInSlices(owner, wanted.jobs.size() + wanted.cache.size(), step));
    co_return result;
}

} // namespace ty::server
