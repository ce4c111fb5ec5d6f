#pragma once

#include "app/common/system/Program.h"

#include <chrono>
#include <functional>
#include <set>

namespace ty::sys {

/// When one process gets its SIGTERM.
struct Turn {
    pid_t pid = 0;
    std::vector<pid_t> after;  ///< The processes that must have ended first.
    bool isFrozen = false;     ///< It is kept stopped until it has had its signal.
    bool endsByItself = false; ///< An MPI daemon, which gets no signal: it would kill the ranks on other nodes.
    bool isShell = false;
    int spareChecks = 0; ///< For how many more checks it is spared after those, to pass on what is left in its pipe.
};

/// The programs that handle SIGTERM get it first, since they may save. What they need for that gets it once they have
/// ended: their data loaders' workers, their launcher, and whatever reads their output. A shell's own trap
/// for SIGTERM decides what becomes of the programs in its background.
std::vector<Turn> orderOfTermination(const std::vector<Program>& programs);

/// Gives each of a task's processes one SIGTERM, in that order.
class Termination {
public:
    using Sender = std::function<void(pid_t pid, int signal)>;
    static constexpr std::chrono::milliseconds checkInterval{50};

    Termination();
    explicit Termination(Sender send) : m_send(std::move(send)) {}

    /// Also wakes a paused task.
    void begin(const std::vector<pid_t>& processes);
    /// Whether proceed() is still to be called.
    bool isPending() const { return !m_turns.empty() || !m_frozen.empty(); }
    void proceed();

private:
    bool isAlive(pid_t pid) const;
    void take(const Turn& turn);
    void signalOnce(pid_t pid);
    void signalLateRanks(pid_t daemon);

    Sender m_send;
    std::vector<Program> m_programs;
    std::vector<Turn> m_turns;
    std::set<pid_t> m_signalled;
    std::vector<pid_t> m_frozen; ///< These have had their signal, and wake at m_thawAt.
    std::chrono::steady_clock::time_point m_startAt;
    std::chrono::steady_clock::time_point m_thawAt;
};

} // namespace ty::sys
