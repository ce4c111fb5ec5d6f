#pragma once

#include "app/runner/agent/Entry.h"

#include <chrono>

namespace ty::runner {

/// What the runners of one attempt know of each other, through their folders and with no server. A task that is
/// alone is a gang of one, which needs no files.
class Gang {
public:
    static constexpr std::chrono::milliseconds checkInterval{200};

    explicit Gang(const Entry& entry);

    bool isAlone() const { return m_members.size() <= 1; }
    void reportReady() const;
    bool areAllReady();

    /// The first to declare decides how the attempt ends. Only after a failure can the tasks restart.
    void declare(run::EndCause cause, bool mayRestart = false);
    /// Also notices a runner that has died.
    std::optional<run::Verdict> verdict();

    /// No process of this task is left.
    void reportExit(const run::TaskResult& result);
    /// Declares the attempt done, if every task that it waits for has finished.
    void checkWork();
    bool haveAllExited();
    /// Whether this task may only be waiting for the orders of a chief that has finished.
    bool hasOutlivedChief() const;

private:
    run::RunFolder folderOf(size_t member) const;
    bool isLost(size_t member) const;

    const Entry& m_entry;
    const std::vector<run::Member>& m_members;
    size_t m_own = 0;
    /// The members before these have been seen ready, done and gone.
    size_t m_ready = 0;
    size_t m_done = 0;
    size_t m_exited = 0;
    std::optional<run::Verdict> m_wanted; ///< Until it has been written, which a full disk can delay.
    std::optional<run::Verdict> m_verdict;
};

} // namespace ty::runner
