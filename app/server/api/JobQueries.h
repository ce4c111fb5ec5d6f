#pragma once

#include "app/server/host/Account.h"
#include "app/server/storage/JobStore.h"
#include "models/core/Async.h"

namespace ty::server {

// What the routes of several dialects look up.

/// Blocks on the disk.
QList<Checkpoint> checkpointsOf(const Job& job, const Account& account);
/// Newest first. `isWanted` is called on another thread.
Call<QList<JobHeading>> findHeadings(const JobStore& store, const QStringList& projects,
                                     const std::function<bool(const JobHeading&)>& isWanted);

} // namespace ty::server
