#pragma once

#include "app/common/protocol/RunFolder.h"

// What a job has on top of its environment, which other jobs share and so is never changed: its `pip` packages, those
// of a `pip-requirements.txt`, its own code where the recipe installs that, and what it installs by hand into a built
// environment. They last until the job ends, or as long as its files if it is a workspace.
namespace ty::runner {

/// In the task's own process, once the environment is active. One task installs, and the others wait for it. The
/// installer's output is printed. Throws the cause of a failure.
void installAddedPackages(const run::Launch& launch);

/// Puts them on the search paths of this process, if there are any.
void activateAddedPackages(const run::Launch& launch);

} // namespace ty::runner
