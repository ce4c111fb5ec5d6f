#pragma once

#include "models/client/api/Api.h"

namespace ty::cli {

/// Speaks SSH on the standard streams until the client leaves, and opens a session in the job for each of its channels.
/// So the job needs no sshd, no keys and no open port. Whoever starts this has the user's token, and is not asked
/// again.
Result<> serveSsh(const Api& api, const QString& job, const QString& task);

} // namespace ty::cli
