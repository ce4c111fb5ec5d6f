#pragma once

#include "models/core/Result.h"

namespace ty::server {

/// A unified diff of two snapshots' folders, cut after a megabyte. It blocks.
Result<QString> diffOfSnapshots(const QString& from, const QString& to);

} // namespace ty::server
