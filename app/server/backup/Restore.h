#pragma once

#include "app/server/host/JobFiles.h"

namespace ty::server {

struct RestoreRequest {
    DataFolder backup;
    QString keyFile; ///< Empty for the one that is at hand.
    bool withoutSecrets = false;
    bool takesIncomplete = false;
};

/// A server on a backup would run its jobs a second time.
Result<> checkIsNoBackup(const DataFolder& data);

/// What can be known before the data folder is touched.
Result<> checkRestore(const RestoreRequest& request, const DataFolder& data, bool isTeam);

/// Copies the backup beside what the data folder has, swaps the two, and prints what it has done. Nothing is deleted.
/// The caller holds the folder's lock.
Result<> restoreBackup(const RestoreRequest& request, const JobFiles& files);

} // namespace ty::server
