#include "app/server/host/JobFiles.h"

#include "app/common/protocol/Checkpoints.h"
#include "app/common/system/Tree.h"

namespace ty::server {

Result<> JobFiles::prepare(const Job& job) const
{
    if (!accounts->isTeam())
        return {};
    TRY(accounts->prepare(accountOf(job)));
    return accounts->claimFolder(accountOf(job), folder(job.id));
}

QString JobFiles::clusterCopyName(const Job& job)
{
    return "cluster-" + QString::number(job.current().number) + (hasEnded(job.status()) ? "" : "-unfinished");
}

QString JobFiles::restoredCopy(const Job& job) const
{
    const QString copy = folder(job.id) + '/' + clusterCopyName(job) + '/' + job.id;
    if (!hasEnded(job.status()) || ownerOf(job.id).inspect(copy).kind != PathInfo::Kind::Folder)
        return {};
    return copy;
}

TaskFolder JobFiles::runFolder(const TaskKey& key) const
{
    return {runFolderAtWork({.id = key.job}, key), &ownerOf(key.job)};
}

run::RunFolder JobFiles::runFolderAtWork(const Job& job, const TaskKey& key) const
{
    return {(homeOf(job) + "/attempts/" + QString::number(key.attempt) + '/' + key.task).toStdString()};
}

JobFolders JobFiles::foldersOf(const Job& job) const
{
    const QString home = homeOf(job);
    return {.output = home + "/output",
            .checkpoints = home + "/checkpoints",
            .downloads = home + "/data",
            .podsOn = job.capabilities().usesVolumes ? job.spec.cluster : QString(),
            .work = job.spec.workdir.isEmpty() ? home + "/work" : QString()};
}

Job JobFiles::located(Job job) const
{
    job.workFolder = job.spec.workdir.isEmpty() ? homeOf(job) + "/work" : job.spec.workdir;
    const JobFolders folders = job.external ? JobFolders{{}, {}} : foldersOf(job);
    job.outputFolder = folders.output;
    job.checkpointFolder = folders.checkpoints;
    job.commandLine = commandLineOf(job.spec, folders);
    return job;
}

void JobFiles::holdFirstCheckpoint(const Job& job, const Account& account) const
{
    const QString from = job.spec.checkpointPolicy().from;
    const QString sibling = homeOf(job).section('/', 0, -2) + '/' + from.section('/', -3, -3);
    if (const QString place = from.section('/', 0, -2); place == foldersOf({.clusterFolder = sibling}).checkpoints)
        account.link(place + '/' + QString::fromStdString(run::holdOf(job.id.toStdString())), from.section('/', -1));
}

Footprint JobFiles::footprint(const Job& job, const Account& account) const
{
    Footprint footprint{account.bytesBelow(homeOf(job) + "/attempts"), account.bytesBelow(job.outputFolder),
                        account.bytesBelow(job.checkpointFolder), account.bytesBelow(homeOf(job) + "/work")};
    footprint.kept << job.spec.workdir << (job.spec.code.as<BuiltInCode>() ? QString() : job.spec.code.text());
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
