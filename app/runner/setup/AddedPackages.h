#pragma once

#include "app/common/protocol/RunFolder.h"

// What a job has on top of its environment, which other jobs share and so is never changed: its `pip` packages, those
// of a `pip-requirements.txt`, and its own code where the recipe installs that. They last until the job ends.
namespace ty::runner {

/// In the task's own process, once the environment is active. One task installs, and the others wait for it. The
/// installer's output is printed. Throws the cause of a failure.
void installAddedPackages(const run::Launch& launch);

/// Puts them on the search paths of this process, if there are any.
void activateAddedPackages(const run::Launch& launch);

} // namespace ty::runner
