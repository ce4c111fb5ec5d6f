#pragma once

#include "app/runner/transfer/TransferContext.h"

// The job's own copy of its snapshot.

namespace ty::runner {

/// Makes the copy, or puts back what trimCopy() took from it after an earlier attempt. Throws if it cannot.
void makeCopy(const TransferContext& context);

/// Removes what is still as the snapshot has it, so that only the job's results take room. Call it when no task runs.
void trimCopy(const run::Launch& launch);

} // namespace ty::runner
