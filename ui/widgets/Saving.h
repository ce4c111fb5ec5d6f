#pragma once

#include "models/domain/Result.h"

namespace ty::ui {

/// Writes the whole file or none of it, and gives the sentence that says so. `what` is its subject. Blocks on the disk.
Result<QString> saveAs(const QString& path, const QByteArray& bytes, const QString& what);

} // namespace ty::ui
