#pragma once

#include "app/runner/agent/Entry.h"
#include "app/common/system/ProcessScope.h"

namespace ty::runner {

/// Takes a task through one attempt: prepares it, starts it together with the rest of its team, waits for the verdict,
/// and then prunes and exports. A restart finds everything prepared.
run::TaskResult carryOut(const Entry& entry, const sys::Enclosure& enclosure, const sys::File& signals, bool isRestart);

} // namespace ty::runner
