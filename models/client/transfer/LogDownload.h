#pragma once

#include "models/client/api/Api.h"

namespace ty {

/// Saves a log's exact bytes. The file is replaced only once all of them have arrived.
Call<> downloadLog(Api& api, const LogSource& log, const LocalPath& target,
                   const std::function<void(qint64 bytes)>& progress);

} // namespace ty
