#pragma once

#include "app/common/system/Program.h"

#include <chrono>
#include <map>
#include <set>

namespace ty::sys {

/// Tells the trainings that a command has left running from its helpers. What is in doubt counts as a training.
class Leftovers {
public:
    using Time = std::chrono::steady_clock::time_point;
    /// An unknown program is a helper once it has been idle for this long after the job's other work has ended.
    static constexpr std::chrono::seconds idleTimeout{30};

    /// Takes the task's processes, also while the command still runs.
    void observe(std::vector<Program> programs, Time now);
    /// From then on only what a shell has put in the background is waited for, and not a dead program's workers.
    void noteFailedCommand();

    /// The process as it was last observed, when it still had its arguments.
    std::optional<Program> find(const Program& ended) const;
    /// The processes whose parents are not part of the task.
    std::vector<Program> roots() const;
    /// Those of them that the job must wait for.
    std::vector<Program> work() const;

private:
    /// A root and its descendants, since they were last busy.
    struct Activity {
        Time idleSince;
        double cpuSeconds = 0;
        std::int64_t writtenBytes = 0;
        std::int64_t ownScriptsBytes = 0;
        std::set<pid_t> sleeps;
    };

    std::vector<Program> treeOf(const Program& root) const;
    void noteEnded(const std::vector<Program>& present);
    void noteActivity(const Program& root);
    bool isWork(const Program& root) const;
    bool looksLikeTraining(const Program& program) const;

    std::vector<Program> m_programs;
    std::map<pid_t, Activity> m_activity;
    std::set<std::string> m_endedScripts;
    /// Of the work that a shell has started and that has ended, when the last began.
    std::optional<std::pair<std::uint64_t, pid_t>> m_lastStart;
    Time m_now;
    bool m_hasOtherWorkEnded = false;
    bool m_hasCommandFailed = false;
};

} // namespace ty::sys
