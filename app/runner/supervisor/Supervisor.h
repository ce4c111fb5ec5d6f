#pragma once

#include "app/common/protocol/RunFolder.h"

namespace ty::runner {

/// The `run` verb: claims the folder, runs its task until no process of it is left, and writes the result.
int supervise(const run::RunFolder& folder);

} // namespace ty::runner
