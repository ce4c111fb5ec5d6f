#pragma once

#include "app/cli/support/Session.h"

namespace ty::cli {

Error followWithJson();

/// Prints the log, and then does as reportEnd().
Result<int> followToEnd(Session& session, const Job& job);

/// Prints how a job ended. Gives 0 only if it completed.
int reportEnd(const Job& job, FILE* stream);

} // namespace ty::cli
