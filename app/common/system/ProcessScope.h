#pragma once

#include <cstdint>
#include <string>
#include <sys/types.h>
#include <vector>

namespace ty::sys {

/// Finds a task's processes with no help from its runner, which may be dead.
///
/// Every member carries a marker, and is in a cgroup too where we may make one. The marker is the soft value of
/// RLIMIT_LOCKS, which Linux has ignored since 2.4. Unlike a variable, it survives `env -i` and `setproctitle`.
struct ProcessScope {
    std::uint64_t marker = 0;
    std::string cgroup; ///< A folder, or empty.

    /// A marker is a large number, so that it never equals a limit that someone has set in earnest.
    static std::uint64_t markerFrom(std::uint64_t random) { return (random >> 12) | (1ULL << 52); }
    static bool isMarker(std::uint64_t limit) { return limit >> 52 == 1; }
    /// Where a cgroup for this marker could be made below our own. Empty if we have no right to.
    static std::string cgroupFor(std::uint64_t marker);

    void create() const;
    /// Makes this process, and all that it will start, a member.
    void enter() const;
    /// Takes this process, and all that it will start, out of whichever task it is in.
    static void leave();
    std::vector<pid_t> livingMembers() const;
    void remove() const;
};

/// Moves this process into a systemd scope of its own, so that it outlives the unit that started it. Does nothing
/// where the user has no systemd instance. `runtimeFolder` is the user's XDG_RUNTIME_DIR.
void leaveSystemdUnit(const std::string& scopeName, const std::string& user, const std::string& runtimeFolder);

} // namespace ty::sys
