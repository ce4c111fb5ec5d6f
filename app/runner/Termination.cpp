#include "app/runner/Termination.h"

#include "app/runner/system/File.h"

#include <algorithm>
#include <csignal>
#include <set>

namespace ty::runner {
namespace {

bool runsAsRank(pid_t pid)
{
    const std::string variables = sys::readSmallFile("/proc/" + std::to_string(pid) + "/environ").value_or("");
    return variables.find("TORCHELASTIC_RUN_ID=") != std::string::npos
           || variables.find("OMPI_COMM_WORLD_RANK=") != std::string::npos;
}

} // namespace

void Termination::begin(const std::vector<pid_t>& processes)
{
    for (const pid_t pid : processes) {
        const pid_t parent = runsAsRank(pid) ? sys::statOf(pid).value_or(sys::ProcessStat{}).parent : 0;
        if (std::ranges::count(processes, parent) == 0 || runsAsRank(parent))
            continue;
        if (const auto rank = sys::ProcessId::of(pid), launcher = sys::ProcessId::of(parent); rank && launcher)
            m_ranks.push_back({*rank, *launcher});
    }
    for (const pid_t pid : processes) {
        if (!awaitsRanks(pid))
            ::kill(pid, SIGTERM);
    }
}

bool Termination::awaitsRanks(pid_t launcher) const
{
    return std::ranges::any_of(m_ranks, [launcher](const Rank& rank) { return rank.launcher.pid == launcher; });
}

void Termination::proceed()
{
    const std::vector<Rank> before = m_ranks;
    std::erase_if(m_ranks, [](const Rank& rank) { return !rank.process.isAlive(); });
    std::set<pid_t> told;
    for (const Rank& rank : before) {
        if (!awaitsRanks(rank.launcher.pid) && rank.launcher.isAlive() && told.insert(rank.launcher.pid).second)
            ::kill(rank.launcher.pid, SIGTERM);
    }
}

} // namespace ty::runner
