#pragma once

#include "app/server/host/Account.h"

namespace ty::server {

/// Copies a folder of code, read as the account, into a new one of the server's, within the limits of a snapshot.
/// Whatever the account does to its folder meanwhile, nothing is written outside the copy. Blocks on the disk.
Result<> copyOut(const Account& account, const QString& from, const QString& to);

} // namespace ty::server
