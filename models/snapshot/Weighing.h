#pragma once

#include "models/snapshot/FileKinds.h"

#include <filesystem>

namespace ty {

/// How much a file or a folder holds, as far as it has been counted.
struct Weight {
    qint64 bytes = 0;
    qint64 files = 0;

    bool exceeds(const Weight& limit) const { return bytes > limit.bytes || files > limit.files; }
};

struct FolderWeight {
    Weight weight;
    /// Code, or something that a run may overwrite. Such a folder is never linked as a whole.
    bool holdsWork = false;
    bool isCrowded = false; ///< Its own entries are more than anyone's code has.
};

/// Looks at the entries that are nearest to the top, and only at a bounded number, whatever the folder's size.
/// Sizes are added up until they exceed `limit`.
FolderWeight weighFolder(const std::filesystem::path& folder, FolderRole role, const Weight& limit);

} // namespace ty
