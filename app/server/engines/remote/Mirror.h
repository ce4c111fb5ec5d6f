#pragma once

#include "app/server/engines/remote/ClusterAccount.h"

// Reading a cluster's files, many in one round trip. readParts() and catchUp() give nothing if the cluster does not
// answer.

namespace ty::server {

struct FilePart {
    std::string path;
    qint64 offset = 0; ///< A negative one counts from the end.
    qint64 length = 64 * KiB;
};

struct FileContent {
    qint64 size = -1; ///< Of the whole file.
    Time modified;
    std::string bytes;

    bool exists() const { return size >= 0; }
};

std::optional<QList<FileContent>> readParts(const Account& cluster, const QList<FilePart>& parts,
                                            qint64 budget = 32 * MiB);

/// A file that only grows, and its copy. The size of the copy is the offset, so nothing else needs to be remembered.
struct MirroredFile {
    enum class Kind { Plain, Log, MayStartAnew };

    std::string remote;
    std::string local;
    const Account* owner = nullptr; ///< Of the copy.
    Kind kind = Kind::Plain;
    std::string alsoInto; ///< A log that gathers several files.
};

struct MirrorProgress {
    bool grew = false;
    bool isWhole = false;
    Time modified;
};

/// Appends what is new, as far as one round trip carries.
std::optional<QList<MirrorProgress>> catchUp(const Account& cluster, const QList<MirroredFile>& files);

/// The server's copies of what a job had in the folder `home` on its cluster.
std::shared_ptr<const Account> accountOfCopies(const Account& owner, const QString& home, const QString& copy);

} // namespace ty::server
