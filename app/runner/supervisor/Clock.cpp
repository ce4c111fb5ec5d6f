#include "app/runner/supervisor/Clock.h"

namespace ty::runner {

Clock::time_point deadlineIn(std::int64_t limitMs)
{
    // Capped, so that the clock's nanoseconds cannot overflow.
    return limitMs > 0
               ? Clock::now()
                     + std::min<std::chrono::milliseconds>(std::chrono::milliseconds(limitMs), std::chrono::years(100))
               : Clock::time_point::max();
}

} // namespace ty::runner
