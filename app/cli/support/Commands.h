#pragma once

#include "app/cli/support/Command.h"

namespace ty::cli {

/// All commands, in the groups and the order of `trainctl --help`, each with its example.
void declareCommands(CLI::App& app, Action& chosen);

} // namespace ty::cli
