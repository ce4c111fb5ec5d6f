#pragma once

#include "app/runner/transfer/TransferContext.h"

namespace ty::runner {

/// Puts what the job at the launch's `filesFrom` has written at the same places in this job's folders, once. They are
/// copies, so that the other job stays as it ended.
void copyOtherJobsFiles(const TransferContext& context);

} // namespace ty::runner
