#pragma once

#include <algorithm>
#include <chrono>
#include <cstdint>

namespace ty::runner {

using namespace std::chrono_literals;
using Clock = std::chrono::steady_clock;

/// Never, for a limit of 0.
inline Clock::time_point deadlineIn(std::int64_t limitMs)
{
    // Capped, so that the clock's nanoseconds cannot overflow.
    constexpr std::chrono::milliseconds longest = std::chrono::years(100);
    if (limitMs <= 0)
        return Clock::time_point::max();
    return Clock::now() + std::min(std::chrono::milliseconds(limitMs), longest);
}

} // namespace ty::runner
