#pragma once

#include "app/runner/transfer/Errand.h"

namespace ty::runner {

/// Copies what is new or changed, and deletes nothing. Links are left out. Returns false if there is nothing to copy
/// from.
bool exportOutput(const Errand& errand, const run::Export& what);

} // namespace ty::runner
