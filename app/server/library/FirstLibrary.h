#pragma once

#include "app/server/host/Account.h"
#include "models/domain/library/Library.h"

namespace ty::server {

/// What a new data folder starts with: the default project, and the environments and compute
/// sizes that this computer really has.
Library firstLibrary(const Account& account, const Machine& machine);

} // namespace ty::server
