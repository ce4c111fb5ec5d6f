#pragma once

#include "app/runner/supervisor/Clock.h"
#include "app/runner/supervisor/HelperProcess.h"

namespace ty::runner {

/// Copies a task's outputs to their destinations: each at its own pace while the task runs, and all at its end.
class Exports {
public:
    explicit Exports(const Entry& entry);

    /// The process that is copying, or 0. It is a child of the runner, but no part of the task.
    pid_t pid() const { return m_helper ? m_helper->pid() : 0; }
    void reaped(int status);
    Clock::time_point nextAt() const;
    void startIfDue();

    /// Gives up a copy that is under way.
    void cancel() { m_helper.reset(); }
    /// The last copy of everything. Each failure is recorded as an event.
    static void copyAll(const Entry& entry, const TransferContext& context);

private:
    struct Plan {
        Clock::time_point dueAt;
        bool isFailing = false;
    };

    const Entry& m_entry;
    std::vector<Plan> m_plans; ///< In the order of the launch's exports.
    std::optional<HelperProcess> m_helper;
    size_t m_current = 0;
    Clock::time_point m_startedAt;
    int m_warningsLeft = 10; ///< The server reads only so many events.
};

} // namespace ty::runner
