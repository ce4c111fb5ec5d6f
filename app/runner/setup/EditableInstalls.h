#pragma once

#include "app/common/protocol/Launch.h"

namespace ty::runner {

/// A job that runs `pip install -e .` or `uv sync` points the user's environment at its own copy. This points that at
/// the project, as the same command in a shell would have.
void pointInstallsAtProject(const run::Launch& launch);

} // namespace ty::runner
