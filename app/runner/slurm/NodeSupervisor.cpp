#include "app/runner/slurm/NodeSupervisor.h"

#include "app/runner/supervisor/ChildRunner.h"
#include "app/runner/slurm/NodeLaunch.h"
#include "app/common/system/Child.h"
#include "app/common/system/ProcessScope.h"
#include "app/common/system/File.h"

#include <algorithm>
#include <csignal>
#include <filesystem>
#include <iostream>

#include <fcntl.h>
#include <poll.h>
#include <sys/wait.h>
#include <unistd.h>

namespace ty::runner {
namespace {

/// Opening a folder makes NFS look for the files that other computers have put there.
void lookAgain(const Hand& hand)
{
    sys::File::open(hand.folder.attempt(), O_RDONLY);
    sys::File::open(hand.folder.path, O_RDONLY);
    for (const run::Member& member : hand.launch.team)
        sys::File::open(hand.folder.attempt() + '/' + member.name, O_RDONLY);
}

void seeOff(const Hand& hand, const run::BatchFolder& batch)
{
    for (const pid_t pid : sys::Enclosure{hand.launch.marker}.livingMembers())
        ::kill(pid, SIGKILL);
    const std::optional<run::TaskResult> end = hand.result();
    if (!end)
        sys::File::open(hand.folder.lost(), O_WRONLY | O_CREAT);
    if (!end || (end->teamCause != run::EndCause::WorkDone && end->teamCause != run::EndCause::StopRequest))
        sys::File::open(batch.failed(), O_WRONLY | O_CREAT);
}

void passOrders(Hand& hand, pid_t runner, bool isToldToEnd)
{
    if (isToldToEnd) // Not SIGTERM, by which the runner knows that Slurm has signalled every process.
        ::kill(runner, SIGINT);
    else if (hand.hasClaimed() && hand.hasNewOrders()) // Before its claim a runner does not catch signals yet.
        ::kill(runner, SIGUSR1);
    hand.wakeForStop(runner);
}

std::map<pid_t, Hand> startRunners(const run::BatchFolder& batch, const std::vector<std::string>& hosts)
{
    const std::optional<run::Plan> plan = run::read<run::Plan>(batch.plan());
    if (!plan)
        throw std::runtime_error("The job's plan cannot be read on this node. The work folder must be on a file system "
                                 "that all nodes share.");
    const auto own = std::ranges::find(hosts, sys::variable("SLURMD_NODENAME"));
    if (own == hosts.end())
        throw std::runtime_error("This node is not one of the job's.");

    std::map<pid_t, Hand> hands;
    for (const run::PlacedLaunch& placed : plan->tasks) {
        std::string secrets;
        if (placed.launch.hasSecrets)
            std::getline(std::cin, secrets);
        if (placed.node != own - hosts.begin())
            continue;
        const Hand hand{{batch.path + '/' + placed.launch.task}, launchOnNode(placed, hosts)};
        hands[hand.start(secrets)] = hand;
    }
    return hands;
}

} // namespace

int superviseNode(const run::BatchFolder& folder, const std::vector<std::string>& hosts)
{
    const sys::File signals = sys::catchSignals({SIGCHLD, SIGTERM, SIGINT, SIGHUP, SIGUSR1, SIGUSR2});
    for (std::map<pid_t, Hand> hands = startRunners(folder, hosts); !hands.empty();) {
        pollfd wait = {signals.fd(), POLLIN, 0};
        ::poll(&wait, 1, 500);
        const bool isToldToEnd = sys::isToldToEnd(signals);

        for (auto next = hands.begin(); next != hands.end();) {
            auto& [pid, hand] = *next;
            const bool hasEnded = ::waitpid(pid, nullptr, WNOHANG) != 0;
            lookAgain(hand);
            hand.followRestarts();
            if (hasEnded)
                seeOff(hand, folder);
            else
                passOrders(hand, pid, isToldToEnd);
            next = hasEnded ? hands.erase(next) : std::next(next);
        }
    }
    // Any other code would make srun kill the other nodes' tasks, which are owed their grace and their exports.
    return 0;
}

} // namespace ty::runner
