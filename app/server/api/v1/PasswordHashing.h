#pragma once

#include "app/server/api/RouteCall.h"

namespace ty::server {

/// Hashes the password on a worker thread, and goes on with the hash. An error of either step is the answer.
void withHashOf(const RouteCall& call, const QString& password,
                const std::function<Result<>(const QByteArray&)>& proceed);

} // namespace ty::server
