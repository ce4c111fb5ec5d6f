#pragma once

#include "app/runner/transfer/TransferContext.h"

#include <filesystem>

namespace ty::runner {

/// Copies what is new or changed, and deletes nothing. A link to what the job has made since `jobStartMs` arrives as a
/// copy of that. Returns the other links, which are left out, or nothing if there is nothing to copy from.
std::optional<std::vector<std::filesystem::path>> exportOutput(const TransferContext& context, const run::Export& what,
                                                               std::int64_t jobStartMs);

} // namespace ty::runner
