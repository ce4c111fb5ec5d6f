#pragma once

#include "app/server/host/Accounts.h"
#include "app/server/host/JobDisks.h"
#include "models/core/DataFolder.h"
#include "models/domain/job/Job.h"
#include "models/domain/launch/CommandLine.h"

namespace ty::server {

/// Where a job's files are. All of them are below folder(), and nothing of the user's is. A job on a cluster has them
/// there, and here only copies of its logs, samples and event files.
struct JobFiles {
    DataFolder data;
    const Accounts* accounts = nullptr;
    std::shared_ptr<JobDisks> disks = std::make_shared<JobDisks>(data);

    const Account& accountOf(const Job& job) const { return accounts->named(job.account); }
    /// Where only the id is at hand.
    const Account& ownerOf(const QString& id) const { return accounts->ownerOf(folder(id)); }
    /// On a team server, makes the job's folder its account's alone, and fails if nothing can run as that.
    Result<> prepare(const Job& job) const;

    QString folder(const QString& id) const { return disks->jobFolder(id); }
    QString snapshot(const QString& snapshotId) const { return disks->snapshotFolder(snapshotId); }
    /// The job's folder where it runs.
    QString homeOf(const Job& job) const { return job.clusterFolder.isEmpty() ? folder(job.id) : job.clusterFolder; }
    JobFolders foldersOf(const Job& job) const;
    /// With only its folder filled in.
    run::Packages packagesOf(const Job& job) const
    {
        return {homeOf(job).toStdString() + '/' + run::packagesFolderName};
    }
    /// Where the server reads a file that the job has written.
    QString copyOf(const Job& job, const QString& path) const
    {
        return job.spec.isOnCluster() ? folder(job.id) + "/mirror" + path : path;
    }
    /// The folder in a job's own in which a backup keeps what the job has on its cluster.
    static QString clusterCopyName(const Job& job);
    /// That copy of the job's folder, if a restore has brought it and the job has not run since. Otherwise empty.
    QString restoredCopy(const Job& job) const;
    TaskFolder runFolder(const TaskKey& key) const;
    run::RunFolder runFolderAtWork(const Job& job, const TaskKey& key) const;

    /// Fills in the folders and the command line, which follow from where the data folder is now.
    Job located(Job job) const;
    /// Keeps another job from pruning the checkpoint that this one starts from, until it has its copy.
    void holdFirstCheckpoint(const Job& job, const Account& account) const;
    /// Walks the job's folder as `account`, which is the one where it runs, so it belongs on a worker thread.
    Footprint footprint(const Job& job, const Account& account) const;
};

/// For the server's own folders. Never follows a link, and is not put off by read-only folders. Returns whether the
/// path is gone.
bool removeTree(const QString& path);

} // namespace ty::server
