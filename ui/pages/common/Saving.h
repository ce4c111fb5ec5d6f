#pragma once

#include "models/core/Result.h"

#include <QObject>

namespace ty::ui {

/// Makes a file's bytes and saves them, both on a worker thread. `report` hears `news` with the path for its %1, or the
/// error.
void saveInBackground(QObject* owner, const QString& path, const std::function<Result<QByteArray>()>& makeBytes,
                      const QString& news, const std::function<void(const Result<QString>&)>& report);

} // namespace ty::ui
