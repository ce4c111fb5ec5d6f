#pragma once

#include <chrono>
#include <cstdint>

namespace ty::runner {

using Clock = std::chrono::steady_clock;

/// Never, for a limit of 0.
Clock::time_point deadlineIn(std::int64_t limitMs);

} // namespace ty::runner
