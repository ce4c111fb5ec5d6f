#pragma once

#include "models/core/Async.h"

namespace ty::server {

/// Hashes the password on a worker thread.
Call<QByteArray> hashOf(const QString& password);

} // namespace ty::server
