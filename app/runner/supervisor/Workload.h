#pragma once

#include "app/common/system/Leftovers.h"
#include "app/runner/agent/Entry.h"
#include "app/runner/supervisor/Clock.h"

#include <functional>

namespace ty::runner {

/// Says when a task's work is over and how it went: that of its command, and of the trainings which the command has
/// left in the background. It runs in the process that adopts those: the runner, or a container's first process.
class Workload {
public:
    Workload(const Entry& entry, pid_t command, std::function<std::vector<pid_t>()> processes);

    void reaped(const sys::EndedChild& child);
    /// The task is being ended, so only its command's status matters now.
    void giveUp();

    Clock::time_point nextAt() const { return m_status ? Clock::time_point::max() : m_nextAt; }
    void lookIfDue();
    /// The wait status of the first failure, or 0. Nothing until only helpers are left.
    std::optional<int> status() const { return m_status; }

private:
    bool counts(const sys::Program& program, int status) const;
    void judge(Clock::time_point now);
    void finish();

    const Entry& m_entry;
    pid_t m_command = 0;
    std::function<std::vector<pid_t>()> m_processes;
    sys::Leftovers m_leftovers;
    Clock::time_point m_startedAt = Clock::now();
    Clock::time_point m_nextAt = m_startedAt;
    Clock::time_point m_commandEndedAt;
    Clock::time_point m_workSeenAt;
    std::optional<int> m_commandStatus;
    std::optional<int> m_failure;
    std::optional<int> m_status;
    int m_warningsLeft = 10; ///< The server reads only so many events.
    bool m_hasGivenUp = false;
    bool m_hasToldOfWaiting = false;
};

} // namespace ty::runner
