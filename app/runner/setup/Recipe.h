#pragma once

#include "app/runner/transfer/TransferContext.h"

namespace ty::runner {

/// Builds the environment of the launch's recipe, unless the cache has it for this kind of machine, and links it into
/// the job's folder. The installer's output goes into the task's log.
void provideEnvironment(const TransferContext& context, const run::RunFolder& folder);

/// The file of the job's code that its recipe names: in the folder where the command starts, or else at the top.
fs::path recipeFileOf(const run::Launch& launch);

} // namespace ty::runner
