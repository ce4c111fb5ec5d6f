#pragma once

#include "app/common/system/ProcessScope.h"
#include "app/runner/agent/Entry.h"

namespace ty::runner {

/// Takes a task through one attempt: prepares it, starts it together with the rest of its gang, waits for the verdict,
/// and then prunes and exports. A restart finds everything prepared.
run::TaskResult carryOut(const Entry& entry, const sys::ProcessScope& scope, const sys::File& signals, bool isRestart);

} // namespace ty::runner
