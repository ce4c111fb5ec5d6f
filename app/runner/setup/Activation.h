#pragma once

#include "app/common/protocol/RunFolder.h"

namespace ty::runner {

/// Gives this process the launch's umask and variables and the shell's, beside only an image's.
void setLaunchVariables(const run::Launch& launch, const run::Variables& shellVariables);

/// Does that, and activates the environment. Returns the `activate.d` scripts that are still to be sourced. Throws if
/// the environment is not there.
std::vector<std::string> activateEnvironment(const run::Launch& launch, const run::Variables& shellVariables);

/// Sets the job's own variables, over whatever activation has set. PATH is the exception: the job's value is what
/// activation starts from.
void applyJobVariables(const run::Variables& variables);

} // namespace ty::runner
