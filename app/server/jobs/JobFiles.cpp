#include "app/server/jobs/JobFiles.h"
#include "app/runner/format/Checkpoints.h"
#include "app/runner/system/Tree.h"

#include <filesystem>

#include <sys/stat.h>

namespace ty::server {

namespace fs = std::filesystem;

qint64 bytesBelow(const QString& folder)
{
    qint64 bytes = 0;
    std::error_code fault;
    if (fs::is_symlink(folder.toStdString(), fault))
        return 0;
    for (fs::recursive_directory_iterator
             entry(folder.toStdString(), fs::directory_options::skip_permission_denied, fault),
         end;
         !fault && entry != end; entry.increment(fault)) {
        if (struct stat status = {}; ::lstat(entry->path().c_str(), &status) == 0 && S_ISREG(status.st_mode))
            bytes += status.st_size;
    }
    return bytes;
}

run::RunFolder JobFiles::runFolder(const TaskKey& key) const
{
    return {(folder(key.job) + "/attempts/" + QString::number(key.attempt) + '/' + key.task).toStdString()};
}

Job JobFiles::located(Job job) const
{
    job.workFolder = job.spec.workdir.isEmpty() ? folder(job.id) + "/work" : job.spec.workdir;
    const JobFolders folders = foldersOf(job.id);
    job.outputFolder = folders.output;
    job.checkpointFolder = folders.checkpoints;
    job.commandLine = commandLineOf(job.spec, folders);
    return job;
}

void JobFiles::holdFirstCheckpoint(const Job& job) const
{
    const QString from = job.spec.checkpointPolicy().from;
    if (const QString place = from.section('/', 0, -2); place == foldersOf(from.section('/', -3, -3)).checkpoints)
        QFile::link(from.section('/', -1), place + '/' + QString::fromStdString(run::holdOf(job.id.toStdString())));
}

Footprint JobFiles::footprint(const Job& job) const
{
    Footprint footprint{bytesBelow(folder(job.id) + "/attempts"), bytesBelow(job.outputFolder),
                        bytesBelow(job.checkpointFolder), bytesBelow(folder(job.id) + "/work")};
    footprint.kept << job.spec.workdir << (job.spec.hasBuiltInCode() ? QString() : job.spec.code);
    for (const DataSource& source : job.spec.dataSources())
        footprint.kept << source.path;
    for (const Output& output : job.spec.outputs)
        footprint.kept << (output.to ? exportPlaceOf(job, output) : QString());
    footprint.kept.removeAll(QString());
    footprint.kept.removeDuplicates();
    return footprint;
}

bool removeTree(const QString& path)
{
    return sys::removeTree(path.toStdString());
}

} // namespace ty::server
