#pragma once

#include "app/runner/transfer/Errand.h"

// The job's secret files lie beside its copy while it runs, and the copy has links to them.

namespace ty::runner {

void placeSecretFiles(const Errand& errand);

/// A file may have been taken for a secret only by its mode. What the job has written to one is a result, and moves
/// into the copy, unless it holds one of the job's secrets. Call it when no task runs.
void keepWrittenSecretFiles(const Errand& errand);

} // namespace ty::runner
