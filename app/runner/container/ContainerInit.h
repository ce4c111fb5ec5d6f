#pragma once

#include "app/common/protocol/RunFolder.h"

namespace ty::runner {

/// The `init` verb, a container's first process: starts the task, and does inside what the runner outside asks.
/// When it returns, the kernel ends every process of the container.
int serveContainer(const run::RunFolder& folder);

} // namespace ty::runner
