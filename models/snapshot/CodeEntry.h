#pragma once

#include "models/core/Result.h"

#include <filesystem>
#include <functional>

namespace ty {

/// A file, a folder or a link of a snapshot that is being taken.
struct CodeEntry {
    enum class Kind { Folder, File, Link };

    Kind kind = Kind::File;
    std::filesystem::path path;   ///< In the snapshot.
    std::filesystem::path source; ///< Where a file is read, or where a link leads.
    int mode = 0755;
    qint64 size = 0;
    qint64 modifiedNs = 0;
    bool isResult = false; ///< A model or another product of an earlier run.

    /// Follows a link at `source`. Nothing if that is neither a file nor a folder.
    static std::optional<CodeEntry> of(const std::filesystem::path& path, const std::filesystem::path& source);
};

/// Returning false cancels.
using StillWanted = std::function<bool()>;

Error codeError(const QString& message, ErrorCode code = ErrorCode::Invalid);
Error codeError(const std::filesystem::filesystem_error& error);
QString snapshotLimits();

} // namespace ty
