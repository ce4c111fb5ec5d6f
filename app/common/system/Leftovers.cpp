#include "app/common/system/Leftovers.h"

#include "app/common/system/Text.h"

#include <algorithm>

namespace ty::sys {
namespace {

// What a tree may use within Leftovers::idleTimeout and still be idle. A shell loop starts many small programs.
constexpr double idleCpuSeconds = 1.5;
constexpr double idleShellCpuSeconds = 8;
constexpr std::int64_t idleBytes = 512 << 10;
/// A program that has computed for this long is no monitor, however idle it is now.
constexpr double trainingCpuSeconds = 20;

bool isSameProcess(const Program& one, const Program& other)
{
    return one.pid == other.pid && one.startTime == other.startTime;
}

bool isNamedLike(const Program& program, std::initializer_list<const char*> words)
{
    const std::string script = lowerCase(program.script());
    return std::ranges::any_of(words, [&script](const char* word) { return script.find(word) != std::string::npos; });
}

bool isNamedLikeHelper(const Program& program)
{
    const bool logsGpus = isNamedLike(program, {"gpu", "smi"}) && isNamedLike(program, {"log", "stat", "usage"});
    const bool serves = isNamedLike(program, {"serve"}) && !isNamedLike(program, {"fed", "fl_", "param", "ps_"});
    return logsGpus || serves || isNamedLike(program, {"monitor", "watch"});
}

/// A script or program of the project, as opposed to an installed tool.
bool isOwnScript(const Program& program)
{
    if (program.kind() != Program::Kind::Work || program.isWorker() || program.script().empty()
        || isNamedLikeHelper(program))
        return false;
    if (!program.isPython())
        return program.arguments.front().starts_with("./");
    return std::ranges::none_of(program.arguments.begin() + 1, program.arguments.end(), [&](const std::string& word) {
        return word.ends_with("/bin/" + program.script()) || word.find("-packages/") != std::string::npos;
    });
}

/// Start times are coarse.
std::pair<std::uint64_t, pid_t> startOf(const Program& program)
{
    return {program.startTime, program.pid};
}

} // namespace

void Leftovers::observe(std::vector<Program> programs, Time now)
{
    m_now = now;
    noteEnded(programs);
    m_programs = std::move(programs);

    const std::vector<Program> present = roots();
    const auto isKnown = [this](const Program& root) { return m_activity.contains(root.pid); };
    if (present.size() != m_activity.size() || !std::ranges::all_of(present, isKnown))
        m_activity.clear(); // The others may have been waiting for the one that has ended.
    for (const Program& root : present)
        noteActivity(root);
}

void Leftovers::noteFailedCommand()
{
    m_hasCommandFailed = true;
    m_hasOtherWorkEnded = true;
}

void Leftovers::noteEnded(const std::vector<Program>& present)
{
    for (const Program& program : m_programs) {
        if (program.kind() != Program::Kind::Work || program.isWorker()
            || std::ranges::any_of(present, [&](const Program& other) { return isSameProcess(program, other); }))
            continue;
        if (!program.isPython() && !looksLikeTraining(program) && program.cpuSeconds < 1)
            continue; // mkdir and the like.
        m_hasOtherWorkEnded = true;
        const auto parent = std::ranges::find(m_programs, program.parent, &Program::pid);
        if (parent == m_programs.end() || parent->kind() == Program::Kind::Shell)
            m_lastStart = std::max(m_lastStart.value_or(startOf(program)), startOf(program));
        if (!program.script().empty() && m_endedScripts.size() < 1000)
            m_endedScripts.insert(program.script());
    }
}

void Leftovers::noteActivity(const Program& root)
{
    Activity present{m_now};
    bool isHeldUp = false;
    for (const Program& program : treeOf(root)) {
        present.cpuSeconds += program.cpuSeconds;
        present.writtenBytes += program.writtenBytes;
        present.ownScriptsBytes += isOwnScript(program) ? program.writtenBytes : 0;
        isHeldUp |= program.state == 'T' || program.state == 'D'; // Paused, or waiting for a disk.
        if (program.name() == "sleep")
            present.sleeps.insert(program.pid);
    }
    Activity& activity = m_activity.try_emplace(root.pid, present).first->second;
    const double periods = std::max(1.0, std::chrono::duration<double>(m_now - activity.idleSince) / idleTimeout);
    const double allowedCpu = root.kind() == Program::Kind::Shell ? idleShellCpuSeconds : idleCpuSeconds;
    if (isHeldUp || present.ownScriptsBytes > activity.ownScriptsBytes
        || present.cpuSeconds - activity.cpuSeconds > allowedCpu * periods
        || static_cast<double>(present.writtenBytes - activity.writtenBytes) > idleBytes * periods)
        activity = present;
    else if (activity.sleeps.size() < 2)
        activity.sleeps.merge(present.sleeps);
}

std::optional<Program> Leftovers::find(const Program& ended) const
{
    const auto found =
        std::ranges::find_if(m_programs, [&](const Program& known) { return isSameProcess(known, ended); });
    if (found == m_programs.end() || found->isFork != ended.isFork) // It has started another program since.
        return std::nullopt;
    return *found;
}

std::vector<Program> Leftovers::roots() const
{
    std::vector<Program> found = m_programs;
    std::erase_if(found, [this](const Program& program) {
        return std::ranges::count(m_programs, program.parent, &Program::pid) > 0;
    });
    return found;
}

std::vector<Program> Leftovers::treeOf(const Program& root) const
{
    std::vector<Program> tree{root};
    for (size_t i = 0; i < tree.size() && tree.size() <= m_programs.size(); ++i) {
        for (const Program& program : m_programs) {
            if (program.parent == tree[i].pid)
                tree.push_back(program);
        }
    }
    return tree;
}

std::vector<Program> Leftovers::work() const
{
    std::vector<Program> found = roots();
    std::erase_if(found, [this](const Program& root) { return !isWork(root); });
    return found;
}

bool Leftovers::isWork(const Program& root) const
{
    using enum Program::Kind;
    if (root.state == 'Z') // Its exit code is still to come.
        return true;
    if (root.kind() == Helper || (m_hasCommandFailed && !root.isInBackground && root.kind() != Shell))
        return false;
    if (root.kind() == Utility)
        return root.state != 'S' && root.name() != "nvidia-smi";

    std::vector<Program> children = m_programs;
    std::erase_if(children, [&root](const Program& other) { return other.parent != root.pid; });
    const auto isHelperProgram = [](const Program& child) { return child.kind() == Helper; };
    const auto servesHelper = [](const Program& child) { return child.kind() == Helper || child.name() == "tee"; };
    if (root.kind() == Shell && std::ranges::any_of(children, isHelperProgram)
        && std::ranges::all_of(children, servesHelper))
        return false;

    // The shell of `exec > >(tee log)`.
    const auto takesItsInput = [&root](const Program& child) {
        return child.name() == "tee" && !root.inputPipe.empty() && child.inputPipe == root.inputPipe;
    };
    if (root.kind() == Shell && !children.empty() && std::ranges::all_of(children, takesItsInput))
        return false;
    if (isOwnScript(root) && root.isInBackground && m_lastStart && startOf(root) > *m_lastStart)
        return true;

    const std::vector<Program> tree = treeOf(root);
    if (!m_hasOtherWorkEnded || std::ranges::any_of(tree, [this](const Program& p) { return looksLikeTraining(p); }))
        return true;
    const Activity& activity = m_activity.at(root.pid);
    // One sleep delays a start, as in `(sleep 300; python train.py) &`. A monitor's loop sleeps again and again.
    const bool isDelayed = root.kind() == Shell && activity.sleeps.size() == 1;
    return isDelayed || m_now - activity.idleSince < idleTimeout;
}

bool Leftovers::looksLikeTraining(const Program& program) const
{
    const bool isProgram = program.kind() == Program::Kind::Work || program.kind() == Program::Kind::Shell;
    if (!isProgram || program.isWorker() || isNamedLikeHelper(program))
        return false;
    return program.isRank || m_endedScripts.contains(program.script())
           || isNamedLike(program, {"train", "tune", "sweep"})
           || (program.kind() == Program::Kind::Work && program.cpuSeconds >= trainingCpuSeconds);
}

} // namespace ty::sys
