#pragma once

#include "app/common/protocol/Snapshot.h"
#include "models/snapshot/CodeEntry.h"

namespace ty::server {

// These fill the folder of a new snapshot, beside the others. They block, and throw a filesystem_error.

/// A file whose size and times are as they were when it was last stored is not read again. Nothing if it is cancelled.
std::optional<run::Manifest> storeEntries(const std::vector<CodeEntry>& entries, const fs::path& snapshot,
                                          const StillWanted& isWanted);

/// For a folder that has its files already.
run::Manifest storeInPlace(const fs::path& snapshot);

} // namespace ty::server
