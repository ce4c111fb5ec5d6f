#pragma once

#include "app/runner/system/Process.h"

#include <chrono>

namespace ty::runner {

/// Gives each of a task's processes one SIGTERM. torchrun and mpirun would send their ranks a second, and kill them
/// after a time of their own, so a launcher gets its signal only once its ranks have gone.
class Termination {
public:
    static constexpr std::chrono::milliseconds checkInterval{100};

    void begin(const std::vector<pid_t>& processes);
    /// Whether proceed() is still to be called.
    bool isPending() const { return !m_ranks.empty(); }
    void proceed();

private:
    struct Rank {
        sys::ProcessId process;
        sys::ProcessId launcher;
    };

    bool awaitsRanks(pid_t launcher) const;

    std::vector<Rank> m_ranks;
};

} // namespace ty::runner
