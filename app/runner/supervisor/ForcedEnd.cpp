#include "app/common/system/ProcessScope.h"
#include "app/runner/Verbs.h"

#include <csignal>

namespace ty::runner {
namespace {

/// Gives whether anything of it still ran.
bool endTask(const run::RunFolder& folder, bool kills)
{
    const std::optional<run::Claim> claim = run::read<run::Claim>(folder.claim());
    const std::optional<run::Launch> launch = run::read<run::Launch>(folder.launch());
    if (!claim || !launch)
        return false;
    std::vector<pid_t> pids;
    if (claim->runner.isAlive())
        pids.push_back(claim->runner.pid);
    if (kills || pids.empty()) {
        for (const pid_t pid : sys::ProcessScope{launch->marker, claim->cgroup}.livingMembers())
            pids.push_back(pid);
    }
    for (const pid_t pid : pids)
        ::kill(pid, kills ? SIGKILL : SIGTERM);
    return !pids.empty();
}

} // namespace

int endJob(const std::string& jobFolder, bool kills)
{
    bool wasRunning = false;
    std::error_code hasNone;
    for (const fs::directory_entry& attempt : fs::directory_iterator(jobFolder + "/attempts", hasNone)) {
        for (const fs::directory_entry& task : fs::directory_iterator(attempt, hasNone))
            wasRunning |= endTask({task.path()}, kills);
    }
    return wasRunning ? 1 : 0;
}

} // namespace ty::runner
