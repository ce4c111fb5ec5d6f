#include "app/runner/supervisor/Workload.h"

#include "app/common/system/Text.h"
#include "app/runner/setup/ShellHooks.h"

#include <algorithm>
#include <csignal>
#include <sys/wait.h>

namespace ty::runner {
namespace {

/// In this time a tee writes its last lines, a fork becomes its program, and Slurm's SIGTERM reaches the runner too.
constexpr auto settlingTime = 300ms;

std::string labelsOf(const std::vector<sys::Program>& programs)
{
    std::vector<std::string> labels;
    std::ranges::transform(programs, std::back_inserter(labels), &sys::Program::label);
    return sys::listInQuotes(labels);
}

} // namespace

Workload::Workload(const Entry& entry, pid_t command, std::function<std::vector<pid_t>()> processes)
    : m_entry(entry), m_command(command), m_processes(std::move(processes))
{
}

void Workload::reaped(const sys::EndedChild& child)
{
    if (m_status)
        return;
    if (child.program.pid == m_command && !m_commandStatus) {
        m_commandStatus = child.status;
        m_commandEndedAt = m_workSeenAt = Clock::now();
        const bool hasEndedItself = WIFSIGNALED(child.status) && hasFinishedBeforeKill(m_entry.folder, m_command);
        if (child.status != 0 && !hasEndedItself) {
            m_failure = child.status;
            m_leftovers.noteFailedCommand();
        }
    } else if (const sys::Program program = m_leftovers.find(child.program).value_or(child.program);
               !m_hasGivenUp && counts(program, child.status)) {
        m_failure = m_failure.value_or(child.status);
        if (m_warningsLeft-- > 0)
            m_entry.note(run::EventType::BackgroundFailed, sys::inQuotes(program.label())
                                                               + " failed in the background with exit code "
                                                               + std::to_string(sys::exitCodeOf(child.status)) + '.');
    }
    if (m_hasGivenUp)
        m_status = m_commandStatus;
    else if (m_commandStatus)
        m_nextAt = Clock::now();
}

void Workload::giveUp()
{
    m_hasGivenUp = true;
    m_nextAt = Clock::time_point::max();
    if (!m_status)
        m_status = m_commandStatus;
}

/// Whether the end of an orphan is a failure of the job.
bool Workload::counts(const sys::Program& program, int status) const
{
    using enum sys::Program::Kind;
    const int code = sys::exitCodeOf(status);
    if (code == 0 || code == 128 + SIGPIPE || program.kind() == Helper || program.kind() == Utility)
        return false;
    const bool wasEnded =
        code == 128 + SIGTERM || code == 128 + SIGKILL || code == 128 + SIGINT || code == 128 + SIGHUP;
    if (wasEnded && hasScriptKilled(m_entry.folder))
        return false;
    if (program.kind() == Shell)
        return program.isInBackground || program.isFork;
    if (program.isWorker())
        return false;
    if (program.isInBackground)
        return true;
    // A program has started it, and may have ended it on its own way out.
    const bool isAtParentsEnd = !m_commandStatus || Clock::now() - m_commandEndedAt < 1s;
    return (program.isPython() || program.isRank || !isAtParentsEnd) && !(wasEnded && isAtParentsEnd);
}

void Workload::lookIfDue()
{
    const Clock::time_point now = Clock::now();
    if (now < nextAt())
        return;
    m_leftovers.observe(sys::programsOf(m_processes()), now);
    // Often at first, so that a short program is seen too.
    const Clock::duration age = now - (m_commandStatus ? m_workSeenAt : m_startedAt);
    m_nextAt = now + std::clamp<Clock::duration>(age / 4, 20ms, 5s);
    if (m_commandStatus)
        judge(now);
}

void Workload::judge(Clock::time_point now)
{
    std::vector<sys::Program> work = m_leftovers.work();
    if (m_failure && m_entry.launch.team.size() > 1) // The other tasks cannot go on without this one.
        work.clear();
    if (work.empty()) {
        if (m_leftovers.roots().empty() || now - m_workSeenAt >= settlingTime)
            finish();
        return;
    }
    m_workSeenAt = now;
    m_nextAt = now + std::clamp<Clock::duration>((now - m_commandEndedAt) / 4, 20ms, 1s);
    if (now - m_commandEndedAt >= settlingTime && !std::exchange(m_hasToldOfWaiting, true))
        m_entry.note(run::EventType::Notice,
                     "The command has ended. The job waits for what it left running: " + labelsOf(work) + '.');
}

void Workload::finish()
{
    const std::optional<ShellFailure> reported = reportedFailure(m_entry.folder);
    m_status = m_failure.value_or(W_EXITCODE(reported ? reported->exitCode : 0, 0));
    if (reported && reported->exitCode == sys::exitCodeOf(*m_status))
        m_entry.note(run::EventType::BackgroundFailed, sys::inQuotes(reported->command) + " failed.");
    const std::vector<sys::Program> rest = m_leftovers.roots();
    if (rest.empty())
        return;
    if (m_failure)
        m_entry.note(run::EventType::Notice, "Ended what the failed job left running: " + labelsOf(rest) + '.');
    else
        m_entry.note(run::EventType::Notice,
                     "The job's work is done, so its helpers were ended: " + labelsOf(rest) + '.');
}

} // namespace ty::runner
