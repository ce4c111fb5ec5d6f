#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <sys/types.h>
#include <vector>

namespace ty::sys {

/// Identifies one process even after its pid has been reused.
struct ProcessId {
    pid_t pid = 0;
    std::uint64_t startTime = 0; ///< Clock ticks after boot.
    std::string bootId;

    static std::optional<ProcessId> of(pid_t pid);
    bool isFromThisBoot() const;
    bool isAlive() const;
};

struct ProcessStat {
    pid_t parent = 0;
    bool isDead = false; ///< A zombie.
    std::uint64_t startTime = 0;
    double cpuSeconds = 0; ///< Its own, and that of the children it has waited for.
    std::int64_t residentBytes = 0;
    std::string name; ///< At most 15 bytes.
    char state = 'S';
    bool isFork = false; ///< It has not called exec.
    bool isInSessionsGroup = false;
};

std::string procPath(pid_t pid);
/// Empty if the process has gone.
std::string readProcFile(pid_t pid, const char* name);
std::optional<ProcessStat> statOf(pid_t pid);
std::vector<pid_t> allProcesses();
/// The targets of the process's descriptors: paths, and names such as `socket:[123]`.
std::vector<std::string> openFilesOf(pid_t pid);
/// The soft value of RLIMIT_LOCKS, which children inherit. See ProcessScope.
std::uint64_t markerOf(pid_t pid);
void setOwnMarker(std::uint64_t marker);
/// Marks a server that a job has started, and the runners that it starts in turn. They are not part of that job.
constexpr std::uint64_t outsiderMarker = (1ULL << 52) - 1;

/// Parents come before their children. The subtrees of `except` and of outsiders are left out.
std::vector<pid_t> descendantsOf(pid_t root, const std::vector<pid_t>& except = {});
/// The process ids in a list such as `cgroup.procs`.
std::vector<pid_t> readPids(const std::string& path);
/// The number after `label` in a file such as /proc/vmstat.
std::optional<std::int64_t> readLabelledNumber(const std::string& path, const std::string& label);

/// Closes every descriptor but the standard three, and restores the signals' defaults.
void dropInheritedState();
void restoreDefaultSignals();

/// The path of this program's file, which an upgrade may have replaced.
std::string ownProgram();
/// The full path of the first program of this name on PATH, or nothing.
std::optional<std::string> findProgram(const std::string& name);

/// Replaces this process, looking for the program on PATH. Returns only on failure, with the cause in errno.
void execute(const std::vector<std::string>& arguments);

} // namespace ty::sys
