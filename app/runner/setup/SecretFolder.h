#pragma once

#include "app/runner/transfer/TransferContext.h"

// The job's secret files lie beside its copy while it runs, and the copy has links to them. One that the job changes
// stays there, so that it is neither lost nor taken for a result, and the next attempt goes on with it.

namespace ty::runner {

void placeSecretFiles(const TransferContext& context);
/// Takes the secret files that the job has replaced or copied out of its copy, and names the changed ones in an event.
/// Call it when no task runs.
void gatherChangedSecretFiles(const TransferContext& context);
void removeUnchangedSecretFiles(const run::Launch& launch);

} // namespace ty::runner
