#pragma once

#include "models/domain/access/ServerInfo.h"
#include "models/snapshot/CodeFolder.h"

#include <functional>

// A code snapshot travels as a tar file. Both functions block on the disk, so call them from a worker thread.
namespace ty {

/// Hears how many bytes of how many are packed. Returning false cancels.
using PackProgress = std::function<bool(qint64 done, qint64 total)>;

Result<> packCode(const std::vector<CodeEntry>& entries, const QString& archiveFile, const PackProgress& progress = {});

/// Unpacks a tar or zip file into the new folder `target`. Nothing is written outside it.
Result<SnapshotInfo> unpackCode(const QString& archiveFile, const QString& target);

} // namespace ty
