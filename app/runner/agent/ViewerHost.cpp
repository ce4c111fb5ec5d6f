#include "app/common/protocol/Frames.h"
#include "app/common/system/ProcessScope.h"
#include "app/runner/Verbs.h"

#include <array>
#include <csignal>
#include <cstring>
#include <linux/capability.h>
#include <net/if.h>
#include <sched.h>
#include <sys/ioctl.h>
#include <sys/socket.h>
#include <sys/syscall.h>
#include <thread>
#include <unistd.h>

namespace ty::runner {
namespace {

bool enterOwnUserNamespace()
{
    const std::string user = std::to_string(::geteuid());
    const std::string group = std::to_string(::getegid());
    return ::unshare(CLONE_NEWUSER | CLONE_NEWNET) == 0 && sys::writeControlFile("/proc/self/setgroups", "deny")
           && sys::writeControlFile("/proc/self/uid_map", user + ' ' + user + " 1")
           && sys::writeControlFile("/proc/self/gid_map", group + ' ' + group + " 1");
}

/// A process without them could not read this one's `/proc/PID/exe`, which the activation of an environment does.
bool dropCapabilities()
{
    const __user_cap_header_struct header = {.version = _LINUX_CAPABILITY_VERSION_3};
    const std::array<__user_cap_data_struct, _LINUX_CAPABILITY_U32S_3> none{};
    return ::syscall(SYS_capset, &header, none.data()) == 0;
}

bool enterPrivateNetwork()
{
    if (::unshare(CLONE_NEWNET) != 0 && !enterOwnUserNamespace())
        return false;
    ifreq loopback = {};
    std::memcpy(loopback.ifr_name, "lo", 3);
    loopback.ifr_flags = IFF_UP;
    return ::ioctl(sys::File(::socket(AF_INET, SOCK_DGRAM | SOCK_CLOEXEC, 0)).fd(), SIOCSIFFLAGS, &loopback) == 0
           && (::geteuid() == 0 || dropCapabilities());
}

} // namespace

int hostViewer(const run::RunFolder& folder, bool isPrivate)
{
    if (isPrivate && !enterPrivateNetwork()) {
        const std::string why = errno == ENOSPC ? "its limit of namespaces is reached" : sys::lastErrorText();
        sys::writeAll(STDOUT_FILENO, run::encodeFrame(run::Channel::Failure, why));
        return run::noPrivateNetwork;
    }
    const run::Launch launch = readLaunch(folder);
    sys::writeAtomically(folder.claim(), run::serialize(run::Claim{
                                             .runner = sys::ProcessId::of(::getpid()).value_or(sys::ProcessId{})}));
    const int exitCode = serveSession(folder, {}, launch.arguments, false);
    for (std::vector<pid_t> left; !(left = sys::ProcessScope{launch.marker}.livingMembers()).empty();) {
        for (const pid_t pid : left)
            ::kill(pid, SIGKILL);
        std::this_thread::sleep_for(std::chrono::milliseconds(10));
    }
    return exitCode;
}

} // namespace ty::runner
