#include "app/server/host/Settings.h"

namespace ty::server {

Duration durationSetting(const char* variable, Duration fallback)
{
    const Result<Duration> set = parseDuration(qEnvironmentVariable(variable));
    return set && *set > Duration(0) ? std::min<Duration>(*set, std::chrono::days(20)) : fallback;
}

} // namespace ty::server
