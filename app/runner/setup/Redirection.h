#pragma once

#include "app/common/protocol/RunFolder.h"

namespace ty::runner {

/// Sets this process's variables so that it finds the project's code in the job's copy, where it would have found the
/// original: through a search path, or through a package that is installed as editable.
void redirectToCopy(const run::Launch& launch);
/// Puts the launch's sitecustomize.py first on PYTHONPATH, if it has one.
void installPythonHook(const run::Launch& launch, const run::RunFolder& folder);

/// The folder as an entry of PATH or the like. Those cannot hold a colon, so such a folder is named by a descriptor.
std::string asSearchEntry(const std::string& folder);

} // namespace ty::runner
