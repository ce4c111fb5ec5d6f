#pragma once

#include "app/server/host/Account.h"
#include "models/domain/library/Library.h"

// Neither of these runs anything that it finds.
namespace ty::server {

/// The venvs, conda environments and pyenv versions in their usual places that the library lacks, under free names.
QList<LibraryItem> newEnvironments(const Account& account, Library library);

/// "Python 3.12" and "torch 2.5.1", from the names of an environment's folders.
QStringList softwareIn(const Account& account, const Environment& environment);

} // namespace ty::server
