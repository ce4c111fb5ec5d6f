#include "app/common/system/ProcessScope.h"

#include "app/common/system/Child.h"
#include "app/common/system/File.h"
#include "app/common/system/Process.h"

#include <algorithm>
#include <chrono>
#include <fcntl.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <thread>
#include <unistd.h>

namespace ty::sys {
namespace {

std::string cgroupName(std::uint64_t marker)
{
    return "/trainyard-task-" + std::to_string(marker);
}

/// In the version 2 hierarchy, from its root.
std::string ownCgroup()
{
    const std::string text = '\n' + readSmallFile("/proc/self/cgroup").value_or("");
    const size_t at = text.find("\n0::");
    return at == std::string::npos ? "" : text.substr(at + 4, text.find('\n', at + 1) - at - 4);
}

/// The path is read back from a run folder, which a job can write to, so it counts only if it bears our marker.
bool hasOwnCgroup(const ProcessScope& scope)
{
    return scope.cgroup.starts_with("/sys/fs/cgroup/") && scope.cgroup.ends_with(cgroupName(scope.marker));
}

} // namespace

std::string ProcessScope::cgroupFor(std::uint64_t marker)
{
    const std::string own = ownCgroup();
    for (const char* mount : {"/sys/fs/cgroup", "/sys/fs/cgroup/unified"}) {
        const std::string folder = mount + (own == "/" ? "" : own);
        if (!own.empty() && ::access((folder + "/cgroup.subtree_control").c_str(), W_OK) == 0)
            return folder + cgroupName(marker);
    }
    return {};
}

void ProcessScope::create() const
{
    if (hasOwnCgroup(*this))
        ::mkdir(cgroup.c_str(), 0755);
}

void ProcessScope::enter() const
{
    setOwnMarker(marker);
    if (hasOwnCgroup(*this))
        writeControlFile(cgroup + "/cgroup.procs", "0");
}

std::vector<pid_t> ProcessScope::livingMembers() const
{
    std::vector<pid_t> members = hasOwnCgroup(*this) ? readPids(cgroup + "/cgroup.procs") : std::vector<pid_t>();
    if (isMarker(marker)) {
        for (const pid_t pid : allProcesses()) {
            if (markerOf(pid) == marker && std::ranges::count(members, pid) == 0)
                members.push_back(pid);
        }
    }
    std::erase_if(members, [](pid_t pid) {
        const std::optional<ProcessStat> stat = statOf(pid);
        return !stat || stat->isDead || pid == ::getpid();
    });
    return members;
}

void ProcessScope::leave()
{
    const std::uint64_t marker = markerOf(::getpid());
    // The cgroup that we could make lies in our own, which is the task's if it bears the marker.
    const std::string own = cgroupFor(marker).substr(0, cgroupFor(marker).rfind('/'));
    if (own.ends_with(cgroupName(marker)))
        writeControlFile(own + "/../cgroup.procs", "0");
    setOwnMarker(outsiderMarker);
}

void ProcessScope::remove() const
{
    if (hasOwnCgroup(*this))
        ::rmdir(cgroup.c_str());
}

void leaveSystemdUnit(const std::string& scopeName, const std::string& user, const std::string& runtimeFolder)
{
    if (runtimeFolder.empty() || !exists(runtimeFolder + "/systemd/private"))
        return;
    // The user's systemd ends ten seconds after their last session, with all of its scopes. What stays in the scope of
    // a login, as under nohup, goes on.
    const bool lingers = !user.empty() && exists("/var/lib/systemd/linger/" + user);
    if (!lingers && ownCgroup().find("/user@") == std::string::npos)
        return;
    const std::string unit = scopeName + ".scope";
    std::vector<std::string> command{"busctl", "--user", "--timeout=2", "call", "org.freedesktop.systemd1"};
    command.insert(command.end(), {"/org/freedesktop/systemd1", "org.freedesktop.systemd1.Manager"});
    // The call's arguments: the unit, its mode, three properties, and no auxiliary units.
    command.insert(command.end(), {"StartTransientUnit", "ssa(sv)a(sa(sv))", unit, "fail", "3"});
    command.insert(command.end(), {"PIDs", "au", "1", std::to_string(::getpid())});
    command.insert(command.end(), {"Delegate", "b", "true", "CollectMode", "s", "inactive-or-failed", "0"});
    const pid_t child = ::fork();
    if (child == 0) {
        const File nowhere = File::open("/dev/null", O_WRONLY);
        ::dup2(nowhere.fd(), STDOUT_FILENO);
        ::dup2(nowhere.fd(), STDERR_FILENO);
        setVariable("XDG_RUNTIME_DIR", runtimeFolder);
        execute(command);
        ::_exit(127);
    }
    int status = -1;
    if (child < 0 || ::waitpid(child, &status, 0) < 0 || status != 0)
        return;
    // The call only queues the move.
    for (int tries = 0; tries < 500 && !ownCgroup().ends_with(unit); ++tries)
        std::this_thread::sleep_for(std::chrono::milliseconds(2));
}

} // namespace ty::sys
