#pragma once

#include "models/core/Units.h"

namespace ty::server {

/// A time from the server's environment, of up to 20 days.
Duration durationSetting(const char* variable, Duration fallback);

} // namespace ty::server
