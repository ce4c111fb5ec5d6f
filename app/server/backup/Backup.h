#pragma once

#include "app/server/jobs/JobFiles.h"
#include "models/domain/Background.h"

namespace ty::server {

/// Why no backup can be made at this path.
std::optional<QString> backupFault(const JobFiles& files, const QString& target);

/// Makes `target` a data folder: the database as it is at one moment, and then the files that go with it. Until all is
/// on disk it has another name. The caller keeps deleted jobs' files from being removed meanwhile. It blocks.
Result<> makeBackup(const JobFiles& files, const QString& target, const Cancelled& cancelled);

} // namespace ty::server
