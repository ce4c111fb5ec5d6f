#include "app/common/protocol/Pod.h"
#include "app/runner/Verbs.h"
#include "app/runner/supervisor/ChildRunner.h"

#include <csignal>
#include <fcntl.h>
#include <sys/file.h>
#include <sys/wait.h>
#include <unistd.h>

namespace ty::runner {
namespace {

/// The file is locked before it gets its name, since the sidecar takes an unlocked one for the end of the task.
sys::File holdLife()
{
    const std::string draft = std::string(run::pod::life) + ".new";
    sys::File life = sys::File::open(draft, O_WRONLY | O_CREAT);
    if (::flock(life.fd(), LOCK_EX) != 0 || ::rename(draft.c_str(), run::pod::life) != 0)
        sys::throwLastError(draft);
    return life;
}

/// The task and its tools get the image's variables.
ChildRunner childFor(const run::PodPlan& plan)
{
    ChildRunner child{{plan.folder}, plan.launch};
    const run::Variables own = sys::ownVariables();
    child.launch.toolVariables.insert(child.launch.toolVariables.begin(), own.begin(), own.end());
    child.launch.nvidiaSmi = sys::findProgram("nvidia-smi").value_or("nvidia-smi");
    fs::create_directories(run::pod::mailbox);
    fs::create_symlink(run::pod::runner, fs::path(run::pod::mailbox) / run::mpiAgentName);
    return child;
}

class LogEcho {
public:
    void follow(const std::string& log)
    {
        if (std::exchange(m_log, log) != log)
            m_offset = 0;
        // Kubernetes keeps only the end anyway, so a flood is not worth repeating.
        constexpr std::int64_t most = 1 << 20;
        const sys::File file = sys::File::openRegular(log);
        m_offset = std::max(m_offset, file.size() - most);
        m_offset += static_cast<std::int64_t>(sys::writeAll(STDOUT_FILENO, file.readAt(m_offset, most)));
    }

private:
    std::string m_log;
    std::int64_t m_offset = 0;
};

} // namespace

int supervisePod()
{
    const sys::File signals = sys::catchSignals({SIGCHLD, SIGTERM, SIGINT});
    const sys::File life = holdLife();
    while (!sys::exists(run::pod::go)) {
        if (sys::waitForEndSignal(signals, 50))
            return 128 + SIGTERM;
        if (sys::exists(run::pod::abandoned))
            return run::pod::gaveUp;
    }

    ChildRunner child = childFor(run::read<run::PodPlan>(run::pod::plan).value());
    const pid_t runner = child.start(sys::readSmallFile(run::pod::secrets).value_or(""));
    LogEcho echo;
    bool mustEnd = false;
    for (bool hasEnded = false; !hasEnded;) {
        mustEnd |= sys::waitForEndSignal(signals, 200);
        for (pid_t pid = ::waitpid(-1, nullptr, WNOHANG); pid > 0; pid = ::waitpid(-1, nullptr, WNOHANG))
            hasEnded |= pid == runner;
        echo.follow(child.folder.log());
        child.followRestarts();
        // Before its claim a runner does not catch signals yet.
        if (!hasEnded && child.hasClaimed() && (mustEnd || child.hasNewOrders()))
            ::kill(runner, std::exchange(mustEnd, false) ? SIGTERM : SIGUSR1);
        if (!hasEnded)
            child.wakeForStop(runner);
    }
    echo.follow(child.folder.log());
    const run::TaskResult result = child.result().value_or(run::TaskResult{});
    if (result.isSuccess())
        return 0;
    return result.signal != 0 ? 128 + result.signal : std::max(result.exitCode, 1);
}

} // namespace ty::runner
