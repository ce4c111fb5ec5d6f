#pragma once

#include "app/common/protocol/RunFolder.h"

namespace ty::runner {

/// Runs the launch's command as a session of its own, and ends all of it when standard input ends. With `isPrivate` it
/// gets a network namespace, which only a tunnel of the same account can enter.
int hostViewer(const run::RunFolder& folder, bool isPrivate);

} // namespace ty::runner
