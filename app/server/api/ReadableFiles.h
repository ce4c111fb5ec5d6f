#pragma once

#include "app/common/protocol/SecretCopy.h"
#include "app/server/api/TarStream.h"
#include "app/server/jobs/files/ClusterTree.h"

namespace ty::server {

struct OpenFile {
    FileEntry entry;
    PieceReader read;
};

/// A job's files as one member may read them, on this computer or on a cluster. It blocks.
struct ReadableFiles {
    Job job;
    JobFiles files;
    const Account& reader;
    std::shared_ptr<const Account> account; ///< The one that has the job's files.
    run::SecretFileContents secretFiles;    ///< Nobody reads the job's copies of these.

    Result<QList<FileEntry>> list(const QString& path, bool recursive, FileScope scope,
                                  const Cancelled& cancelled) const;
    /// A regular file.
    Result<OpenFile> open(const QString& path) const;

private:
    /// Whether it is a file such as `.env` that the job has written, and the reader is not the job's owner.
    bool isClosed(const QString& path) const;
    bool isSecretCopy(const FileEntry& entry) const;
    Result<QList<FileEntry>> listAll(const QString& path, bool recursive, FileScope scope,
                                     const Cancelled& cancelled) const;
    /// One that is in the job's own folders now.
    Result<OpenFile> openPresent(const QString& path) const;
    ClusterTree onCluster() const { return {job, *account, &reader == &files.accountOf(job)}; }
};

} // namespace ty::server
