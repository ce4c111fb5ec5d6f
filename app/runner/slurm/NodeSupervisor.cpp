#include "app/common/system/ProcessScope.h"
#include "app/runner/Verbs.h"
#include "app/runner/setup/SecretMarks.h"
#include "app/runner/slurm/NodeLaunch.h"
#include "app/runner/supervisor/ChildRunner.h"

#include <algorithm>
#include <csignal>
#include <fcntl.h>
#include <iostream>
#include <sys/wait.h>

namespace ty::runner {
namespace {

/// Opening a folder makes NFS look for the files that other computers have put there.
void refreshFolders(const ChildRunner& child)
{
    sys::File::open(child.folder.attempt(), O_RDONLY);
    sys::File::open(child.folder.path, O_RDONLY);
    for (const run::Member& member : child.launch.team)
        sys::File::open(child.folder.attempt() + '/' + member.name, O_RDONLY);
}

void finishTask(const ChildRunner& child, const run::BatchFolder& batch)
{
    for (const pid_t pid : sys::ProcessScope{child.launch.marker}.livingMembers())
        ::kill(pid, SIGKILL);
    const std::optional<run::TaskResult> end = child.result();
    if (!end)
        sys::createFile(child.folder.lost());
    if (!end || (end->teamCause != run::EndCause::WorkDone && end->teamCause != run::EndCause::StopRequest))
        sys::createFile(batch.failed());
}

void passOrders(ChildRunner& child, pid_t runner, bool isToldToEnd)
{
    if (isToldToEnd) // Not SIGTERM, by which the runner knows that Slurm has signalled every process.
        ::kill(runner, SIGINT);
    else if (child.hasClaimed() && child.hasNewOrders()) // Before its claim a runner does not catch signals yet.
        ::kill(runner, SIGUSR1);
    child.wakeForStop(runner);
}

std::map<pid_t, ChildRunner> startRunners(const run::BatchFolder& batch, const std::vector<std::string>& hosts)
{
    const std::optional<run::Plan> plan = run::read<run::Plan>(batch.plan());
    if (!plan)
        throw std::runtime_error("The job's plan cannot be read on this node. The work folder must be on a file system "
                                 "that all nodes share.");
    const auto own = std::ranges::find(hosts, sys::variable("SLURMD_NODENAME"));
    if (own == hosts.end())
        throw std::runtime_error("This node is not one of the job's.");

    std::map<pid_t, ChildRunner> children;
    for (const run::PlacedLaunch& placed : plan->tasks) {
        std::string secrets;
        if (placed.launch.hasSecrets)
            std::getline(std::cin, secrets);
        if (placed.node != own - hosts.begin())
            continue;
        ChildRunner child{{batch.path + '/' + placed.launch.task}, launchOnNode(placed, hosts)};
        for (run::Variables* inherited : {&child.launch.baseVariables, &child.launch.toolVariables})
            markSecretsIn(*inherited, run::parse<run::Secrets>(secrets).value_or(run::Secrets{}));
        children[child.start(secrets)] = child;
    }
    return children;
}

} // namespace

int superviseNode(const run::BatchFolder& folder, const std::vector<std::string>& hosts)
{
    const sys::File signals = sys::catchSignals({SIGCHLD, SIGTERM, SIGINT, SIGHUP, SIGUSR1, SIGUSR2});
    for (std::map<pid_t, ChildRunner> children = startRunners(folder, hosts); !children.empty();) {
        const bool isToldToEnd = sys::waitForEndSignal(signals, 500);

        for (auto next = children.begin(); next != children.end();) {
            auto& [pid, child] = *next;
            const bool hasEnded = ::waitpid(pid, nullptr, WNOHANG) != 0;
            refreshFolders(child);
            child.followRestarts();
            if (hasEnded)
                finishTask(child, folder);
            else
                passOrders(child, pid, isToldToEnd);
            next = hasEnded ? children.erase(next) : std::next(next);
        }
    }
    // Any other code would make srun kill the other nodes' tasks, which are owed their grace and their exports.
    return 0;
}

} // namespace ty::runner
