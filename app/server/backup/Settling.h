#pragma once

#include "app/server/host/JobFiles.h"
#include "app/server/storage/Database.h"

namespace ty::server {

/// Changes the database of a backup so that a server on it does nothing a second time, and lets nobody in who has been
/// shut out since. `present` is the database that it replaces, which may be missing or damaged. Gives what the user
/// must know.
Result<QStringList> settleRestored(Database& restored, const QString& present, const JobFiles& files, Time madeAt);

} // namespace ty::server
