#pragma once

#include "app/common/system/File.h"
#include "app/server/host/JobFiles.h"
#include "models/core/Background.h"
#include "models/domain/job/FileEntry.h"

namespace ty::server {

inline constexpr qsizetype mostListed = 200'000;

Error pathRefusal(const QString& message, ErrorCode code = ErrorCode::Invalid);
Result<> checkTreePath(const QString& path);
/// Folders first, and numbers by their value.
void sortForPeople(QList<FileEntry>& entries);
/// `entriesOf` gives one folder's entries. A folder below `path` that it refuses counts as neither file nor folder.
Result<QList<FileEntry>> walkTree(const QString& path, bool recursive, const Cancelled& cancelled,
                                  const std::function<Result<QList<FileEntry>>(const QString&)>& entriesOf);

/// A job's code, outputs and checkpoints, as paths below those three names. No path and no link leads anywhere else.
/// It blocks on the disk.
class JobTree {
public:
    /// The job's own folders are read as its account. A folder that it runs in is no part of it, and is read as
    /// `reader`.
    JobTree(const Job& job, const JobFiles& files, const Account& reader);

    /// A file lists itself. Folders come first.
    Result<QList<FileEntry>> list(const QString& path, bool recursive, const Cancelled& cancelled) const;
    /// Where a path really is.
    Result<QString> resolve(const QString& path) const;
    /// A regular file or a folder. A link that is put in the way meanwhile makes this fail.
    Result<std::shared_ptr<sys::File>> open(const QString& path) const;

private:
    struct Root {
        QString realPath;
        const Account* account = nullptr;
    };

    const Account& accountFor(const QString& path) const
    {
        return *m_roots[path.section('/', 0, 0, QString::SectionSkipEmpty)].account;
    }
    bool holds(const QString& realPath, const Account& account) const;
    FileEntry describe(const QString& path, const QString& realPath) const;
    Result<QList<FileEntry>> entriesOf(const QString& path) const;

    QMap<QString, Root> m_roots; ///< Those that exist.
    QStringList m_serverFolders; ///< The data folder, and wherever jobs and snapshots really lie.
};

} // namespace ty::server
