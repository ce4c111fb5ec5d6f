#pragma once

#include "models/domain/job/Job.h"

namespace ty::server {

/// The folders outside its own in which a job may write event files: its `logdir`, and those that options and
/// variables with names such as `--log_dir` give.
QStringList namedLogFolders(const Job& job, const QString& home);

} // namespace ty::server
