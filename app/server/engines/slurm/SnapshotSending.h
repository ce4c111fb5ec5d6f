#pragma once

#include "app/server/engines/remote/ClusterAccount.h"
#include "app/server/host/JobFiles.h"

namespace ty::server {

/// Gives the snapshot's folder on the cluster. Only the files that the cluster has no object for are sent. It blocks.
Result<QString> sendSnapshot(const ClusterAccount& account, const JobFiles& files, const QString& id);

/// Why a path on the cluster could not be written, from an errno.
Error failureAt(const ClusterAccount& account, const QString& path, int error);

} // namespace ty::server
