#pragma once

#include "app/server/host/Account.h"
#include "models/domain/library/Library.h"
#include "models/domain/library/LibraryItem.h"

namespace ty::server {

/// What a new data folder starts with: the default project, and the environments and compute
/// sizes that this computer really has.
Library firstLibrary(const Account& account, const Machine& machine);

/// The templates and the ready environments in `resources`. They are not stored, so an upgrade brings their new
/// versions.
const QList<LibraryItem>& builtInItems();

} // namespace ty::server
