#include "app/common/system/Termination.h"

#include "app/common/system/Process.h"

#include <algorithm>
#include <csignal>
#include <map>
#include <utility>

namespace ty::sys {
namespace {

/// A parent often passes its SIGTERM on. The kernel merges that with ours while the child is stopped.
constexpr std::chrono::milliseconds forwardingTime{250};

bool isMpiDaemon(const Program& program)
{
    static const std::set<std::string> names{"mpirun", "mpiexec", "orterun",       "prterun",        "prte",
                                             "orted",  "prted",   "mpiexec.hydra", "hydra_pmi_proxy"};
    return names.contains(program.name());
}

/// These catch SIGTERM only to pass it on.
bool isWrapper(const Program& program)
{
    static const std::set<std::string> names{"timeout", "uv", "pixi", "tini", "dumb-init", "starter", "starter-suid"};
    return names.contains(program.name()) || program.name().starts_with("Apptainer runtime")
           || program.name().starts_with("Singularity runtime") || isMpiDaemon(program);
}

bool isShell(const Program* program)
{
    return program->kind() == Program::Kind::Shell;
}

class TerminationOrder {
public:
    explicit TerminationOrder(const std::vector<Program>& programs) : m_programs(programs)
    {
        for (const Program& program : programs) {
            m_ancestors[program.pid] = ancestorsOf(program, programs);
            for (const Program* ancestor : m_ancestors[program.pid]) {
                if (program.isRank && !ancestor->isRank)
                    m_launchers.insert(ancestor->pid);
            }
        }
        m_first = select([this](const Program& program) { return maySave(program); });
        if (m_first.empty())
            m_first = select([](const Program& program) { return program.isRank; });
        findReaders();
    }

    Turn turnOf(const Program& program) const
    {
        Turn turn{.pid = program.pid, .isShell = program.kind() == Program::Kind::Shell};
        const std::vector<const Program*>& ancestors = m_ancestors.at(program.pid);
        const bool isUnderMpi =
            std::ranges::any_of(ancestors, [this](const Program* other) { return endsByItself(*other); });
        // The shell hooks make it wait for its programs, and then exit in a way that mpirun accepts.
        const bool isHookedRank = isUnderMpi && program.handlesTerm && !hasFirstAbove(program);
        const bool isOutermostShell = turn.isShell && (std::ranges::all_of(ancestors, isShell) || isHookedRank);
        const Program* shell = shellInChargeOf(program);
        // SIGTERM would run its trap at once, which may copy or remove what is still being saved.
        const bool cleansUp = program.hasExitTrap && !program.hasTermTrap && !isUnderMpi;
        // Its end would be a failure to its launcher, which would then kill what is saving.
        const bool isLaunched = turn.isShell && !isOutermostShell && !shell;
        if (endsByItself(program)) {
            turn.endsByItself = true;
        } else if (isFirst(program)) {
            turn.isFrozen = program.handlesTerm && std::ranges::any_of(ancestors, [&](const Program* other) {
                                return isShell(other) || isFirst(*other);
                            });
        } else if (m_readers.contains(program.pid)) {
            turn.after = select([this](const Program& other) { return !m_readers.contains(other.pid); });
            turn.spareChecks = 10;
        } else if ((cleansUp || isLaunched) && !hasFirstAbove(program) && hasFirstBelow(program)) {
            turn.after = m_first;
            turn.isFrozen = true;
        } else if (shell) {
            turn.after = m_first;
            turn.after.push_back(shell->pid);
        } else if (isOutermostShell) {
            // At once, so that it runs its trap, and not its next line.
        } else {
            turn.after = select([this](const Program& other) { return isFirst(other) || endsByItself(other); });
            turn.isFrozen = onlyStartsPrograms(program);
        }
        // The kernel hangs up on a process group with a stopped member when that group loses its parent.
        turn.isFrozen &= program.isInSessionsGroup || (isUnderMpi && !turn.isShell);
        return turn;
    }

private:
    std::vector<pid_t> select(const std::function<bool(const Program&)>& holds) const
    {
        std::vector<pid_t> pids;
        for (const Program& program : m_programs) {
            if (holds(program))
                pids.push_back(program.pid);
        }
        return pids;
    }

    /// Follows the pipes from whatever may save. A program that writes to a pipe dies once its reader has gone.
    void findReaders()
    {
        std::set<std::string> pipes;
        for (const Program& program : m_programs) {
            if (isFirst(program) || program.hasTermTrap || shellInChargeOf(program))
                pipes.insert(program.outputPipes.begin(), program.outputPipes.end());
        }
        for (bool hasGrown = true; std::exchange(hasGrown, false);) {
            for (const Program& program : m_programs) {
                const bool reads = program.name() == "tee" || pipes.contains(program.inputPipe);
                if (reads && !isFirst(program) && !endsByItself(program) && !program.hasTermTrap
                    && m_readers.insert(program.pid).second) {
                    pipes.insert(program.outputPipes.begin(), program.outputPipes.end());
                    hasGrown = true;
                }
            }
        }
    }

    /// The shell whose trap may tell a background program to save in another way, such as SIGUSR1 or a file.
    const Program* shellInChargeOf(const Program& program) const
    {
        const auto isWork = [](const Program& other) { return other.kind() == Program::Kind::Work; };
        const bool runsWork =
            isWork(program)
            || (isShell(&program) && program.isFork && !program.hasTermTrap && hasBelow(program, isWork));
        if (!program.isInBackground || !runsWork || hasFirstAbove(program) || hasFirstBelow(program))
            return nullptr;
        const std::vector<const Program*>& ancestors = m_ancestors.at(program.pid);
        const auto found = std::ranges::find_if(ancestors, [this](const Program* other) {
            // Bash always looks as if it were in the background, so only the outermost shell can be judged.
            return other->hasTermTrap && m_ancestors.at(other->pid).empty();
        });
        return found == ancestors.end() ? nullptr : *found;
    }

    /// As xargs does. It would start the next training, and the one that saves needs nothing of it.
    bool onlyStartsPrograms(const Program& program) const
    {
        return !program.handlesTerm && !program.hasChannels && hasFirstBelow(program) && !hasFirstAbove(program)
               && !hasBelow(program, [this](const Program& other) {
                      return isFirst(other) && (other.isWorker() || other.isRank);
                  });
    }

    bool handlesTermItself(const Program& program) const
    {
        return program.handlesTerm && program.kind() == Program::Kind::Work && !program.isLoaderWorker
               && !isWrapper(program) && !m_launchers.contains(program.pid);
    }

    bool maySave(const Program& program) const
    {
        if (!handlesTermItself(program))
            return false;
        return std::ranges::none_of(m_ancestors.at(program.pid), [&](const Program* ancestor) {
            if (ancestor->kind() == Program::Kind::Helper || ancestor->isLoaderWorker)
                return true;
            // A fork has only inherited the handler, and a program of another sort, such as a simulator, serves.
            const bool isPeer = program.isPython() || program.name() == ancestor->name();
            return handlesTermItself(*ancestor) && (program.isFork || !isPeer);
        });
    }

    bool endsByItself(const Program& program) const
    {
        return isMpiDaemon(program) && !program.isRank
               && (m_launchers.contains(program.pid) || program.reachesOtherNodes);
    }

    bool isFirst(const Program& program) const { return std::ranges::count(m_first, program.pid) > 0; }

    bool hasFirstAbove(const Program& program) const
    {
        return std::ranges::any_of(m_ancestors.at(program.pid),
                                   [this](const Program* other) { return isFirst(*other); });
    }

    bool hasFirstBelow(const Program& program) const
    {
        return hasBelow(program, [this](const Program& other) { return isFirst(other); });
    }

    bool hasBelow(const Program& program, const std::function<bool(const Program&)>& holds) const
    {
        return std::ranges::any_of(m_programs, [&](const Program& other) {
            return std::ranges::count(m_ancestors.at(other.pid), &program) > 0 && holds(other);
        });
    }

    const std::vector<Program>& m_programs;
    std::map<pid_t, std::vector<const Program*>> m_ancestors;
    std::set<pid_t> m_launchers;
    std::set<pid_t> m_readers;
    std::vector<pid_t> m_first;
};

} // namespace

std::vector<Turn> orderOfTermination(const std::vector<Program>& programs)
{
    const TerminationOrder order(programs);
    std::vector<Turn> turns;
    turns.reserve(programs.size());
    for (const Program& program : programs)
        turns.push_back(order.turnOf(program));
    return turns;
}

Termination::Termination() : m_send([](pid_t pid, int signal) { ::kill(pid, signal); }) {}

void Termination::begin(const std::vector<pid_t>& processes)
{
    m_programs = programsOf(processes);
    m_turns = orderOfTermination(m_programs);
    for (const Turn& turn : m_turns)
        m_send(turn.pid, turn.isFrozen ? SIGSTOP : SIGCONT);
    // A process that has both pending takes SIGTERM before SIGSTOP.
    if (std::ranges::any_of(m_turns, &Turn::isFrozen))
        m_startAt = std::chrono::steady_clock::now() + checkInterval;
    proceed();
}

void Termination::proceed()
{
    const auto now = std::chrono::steady_clock::now();
    if (now < m_startAt)
        return;
    if (now >= m_thawAt) {
        for (const pid_t pid : std::exchange(m_frozen, {})) {
            if (isAlive(pid))
                m_send(pid, SIGCONT);
        }
    }
    if (m_turns.empty())
        return;
    std::set<pid_t> living;
    for (const Program& program : m_programs) {
        if (isAlive(program.pid))
            living.insert(program.pid);
    }
    for (Turn& turn : std::exchange(m_turns, {})) {
        if (!living.contains(turn.pid))
            continue;
        if (turn.endsByItself)
            signalLateRanks(turn.pid);
        if (turn.endsByItself
            || std::ranges::any_of(turn.after, [&living](pid_t pid) { return living.contains(pid); })) {
            m_turns.push_back(turn);
        } else if (turn.spareChecks > 0) {
            --turn.spareChecks;
            m_turns.push_back(turn);
        } else {
            take(turn);
        }
    }
}

bool Termination::isAlive(pid_t pid) const
{
    const std::optional<ProcessStat> stat = statOf(pid);
    const auto program = std::ranges::find(m_programs, pid, &Program::pid);
    return stat && !stat->isDead && program != m_programs.end() && stat->startTime == program->startTime;
}

void Termination::take(const Turn& turn)
{
    // A launcher that had to wait may have started its next training. What a shell's trap starts is part of saving.
    std::vector<pid_t> newcomers;
    if (!turn.isShell && !turn.after.empty())
        newcomers = descendantsOf(turn.pid);
    signalOnce(turn.pid);
    for (const pid_t pid : newcomers) {
        if (!isAlive(pid))
            signalOnce(pid);
    }
    if (turn.isFrozen) {
        m_frozen.push_back(turn.pid);
        m_thawAt = std::chrono::steady_clock::now() + forwardingTime;
    }
}

void Termination::signalOnce(pid_t pid)
{
    if (m_signalled.insert(pid).second)
        m_send(pid, SIGTERM);
}

void Termination::signalLateRanks(pid_t daemon)
{
    for (const pid_t pid : descendantsOf(daemon)) {
        if (isAlive(pid) || m_signalled.contains(pid))
            continue;
        if (const std::optional<Program> late = Program::of(pid); late && late->parent == daemon && late->isRank)
            signalOnce(pid);
    }
}

} // namespace ty::sys
