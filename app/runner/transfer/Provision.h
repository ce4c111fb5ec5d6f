#pragma once

#include "app/runner/transfer/TransferContext.h"

namespace ty::runner {

/// Copies a file or a folder, with its times. Takes no room where the file system has reflinks.
void copyData(const fs::path& from, const fs::path& to);

/// Downloads a source unless the cache has it, and puts it where the task expects it.
void provide(const TransferContext& context, const run::Source& source, const run::RunFolder& folder);

/// Takes back the links that provide() made in a folder of the user's, unless another task still needs them.
void withdrawLinks(const run::Launch& launch);

/// Where a source that has been provided really is.
std::string realPlaceOf(const run::Source& source);

} // namespace ty::runner
