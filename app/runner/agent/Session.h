#pragma once

#include "app/common/protocol/RunFolder.h"

namespace ty::runner {

/// The `exec` verb: runs a command, or a shell, in a running task's folder and environment, and carries it over the
/// standard streams as frames. `terminalSize` is "COLUMNS ROWS", or empty for plain pipes. For a task in a container,
/// it passes all that on to the runner inside.
int serveSession(const run::RunFolder& folder, const std::string& terminalSize, const std::vector<std::string>& command,
                 bool isInsideContainer);

} // namespace ty::runner
