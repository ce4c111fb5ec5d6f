#pragma once

#include "app/runner/supervisor/Clock.h"
#include "app/runner/supervisor/HelperProcess.h"

namespace ty::runner {

/// Removes a job's surplus checkpoints while its task runs.
class Pruning {
public:
    explicit Pruning(const Entry& entry) : m_entry(entry) {}

    /// The process that is pruning, or 0. It is a child of the runner, but no part of the task.
    pid_t pid() const { return m_helper ? m_helper->pid() : 0; }
    void startIfDue();
    /// Gives up a round that is under way. The next one waits until a writer has had time to show itself.
    void rest();

    /// After a task that did not finish, the newest entry of each family may be half written, and does not count.
    static void pruneAtTheEnd(const Entry& entry, const TransferContext& context, bool hasFinished);

private:
    const Entry& m_entry;
    std::optional<HelperProcess> m_helper;
    Clock::time_point m_startedAt = Clock::now();
    Clock::time_point m_nextAt;
};

} // namespace ty::runner
