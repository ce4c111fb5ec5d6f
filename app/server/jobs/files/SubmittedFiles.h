#pragma once

#include "app/common/protocol/Snapshot.h"
#include "app/server/host/JobFiles.h"

#include <QMap>

namespace ty::server {

/// The files of a job's snapshot, as paths below `code`. The job's own folder has them only while it runs. It blocks.
class SubmittedFiles {
public:
    SubmittedFiles(const Job& job, const JobFiles& files);

    /// Those at or below `path`, as JobTree lists them. Nothing if the snapshot has no such path.
    std::optional<QList<FileEntry>> list(const QString& path, bool recursive) const;

    /// Takes from a listing of the job's folders what the job has not written. `account` has those folders.
    QList<FileEntry> resultsAmong(QList<FileEntry> entries, const QString& path, const Account& account) const;

private:
    FileEntry entryOf(const QString& path, const run::SnapshotEntry& entry) const;

    QString m_workFolder;
    QStringList m_linked; ///< Where the job's links and data sources are put.
    QString m_snapshot;   ///< Its real path. Empty if the job has none.
    QMap<QString, run::SnapshotEntry> m_entries;
};

/// A regular file of the job's snapshot, by its path below `code`. No link leads out of the snapshot.
sys::File openSubmitted(const Job& job, const JobFiles& files, const QString& path);

} // namespace ty::server
