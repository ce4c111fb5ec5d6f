#pragma once

#include "app/runner/format/RunFolder.h"
#include "app/server/store/JobStore.h"
#include "models/domain/CommandLine.h"
#include "models/domain/DataFolder.h"

namespace ty::server {

/// Where a job's files are. All of them are below folder(), and nothing of the user's is.
struct JobFiles {
    DataFolder data;

    QString folder(const QString& id) const { return data.jobs() + '/' + id; }
    QString snapshot(const QString& snapshotId) const { return data.snapshots() + '/' + snapshotId; }
    JobFolders foldersOf(const QString& id) const
    {
        return {folder(id) + "/output", folder(id) + "/checkpoints", folder(id) + "/data"};
    }
    run::RunFolder runFolder(const TaskKey& key) const;

    /// Fills in the folders and the command line, which follow from where the data folder is now.
    Job located(Job job) const;
    /// Keeps another job from pruning the checkpoint that this one starts from, until it has its copy.
    void holdFirstCheckpoint(const Job& job) const;
    /// Walks the job's folder, so it belongs on a worker thread.
    Footprint footprint(const Job& job) const;
};

/// Of the regular files. Follows no link.
qint64 bytesBelow(const QString& folder);
/// Never follows a link, and is not put off by read-only folders. Returns whether the path is gone.
bool removeTree(const QString& path);

} // namespace ty::server
