#pragma once

#include "app/runner/transfer/TransferContext.h"

#include <filesystem>

namespace ty::runner {

/// Marks a destination that lies inside the folder which is exported to it, so that no job's export copies it again.
inline constexpr const char* exportMark = ".trainyard-export";

/// What an export of a folder copies. All paths are relative to that folder.
struct ExportListing {
    std::vector<std::filesystem::path> files;
    std::vector<std::filesystem::path> linkedFiles;  ///< Reached through a link to something that the job has made.
    std::vector<std::filesystem::path> omittedLinks; ///< They lead to other data, or nowhere.
    bool holdsDestination = false;

    /// What has been written since `jobStartMs` counts as the job's, also outside its folders. Throws if a folder
    /// cannot be read.
    static ExportListing of(const TransferContext& context, const run::Export& what, std::int64_t jobStartMs);
};

} // namespace ty::runner
