#include "app/runner/supervisor/RunningTask.h"

#include "app/common/system/Termination.h"
#include "app/runner/container/RunningContainer.h"
#include "app/runner/results/ResultRecording.h"
#include "app/runner/results/Resumption.h"
#include "app/runner/supervisor/Exports.h"
#include "app/runner/supervisor/LogCapture.h"
#include "app/runner/supervisor/Pruning.h"
#include "app/runner/supervisor/Sampler.h"
#include "app/runner/supervisor/Workload.h"

#include "app/runner/supervisor/Activity.h"
#include <algorithm>
#include <csignal>
#include <poll.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <thread>
#include <unistd.h>

namespace ty::runner {
namespace {

/// For the helpers that are left when a task's work is over.
constexpr auto leftoverGrace = 3s;
/// Slurm signals a step's processes one by one, so its signal to the runner can follow the supervisor's.
constexpr auto slurmSignalTimeout = 200ms;
constexpr auto killInterval = 50ms;
/// A task that loses its peer can exit before the one that failed. That one gets this long to end by itself.
constexpr auto peerTimeout = 1s;
constexpr auto idleWorkerTimeout = 10s;

std::int64_t outOfMemoryKills()
{
    return sys::readLabelledNumber("/proc/vmstat", "oom_kill ").value_or(0);
}

bool isStopRequested(const run::RunFolder& folder)
{
    return sys::exists(folder.stop());
}

/// Depending on its settings, Slurm signals only the supervisor or every process of the step. systemd signals every
/// process of a unit, which a container's are not part of.
bool hasReachedTheTask(const sys::Signal& signal, const run::Launch& launch)
{
    if (signal.number != SIGTERM || launch.isInPod)
        return false;
    const std::optional<sys::ProcessStat> sender = sys::statOf(signal.sender);
    if (launch.node.empty())
        return sender && sender->name == "systemd" && launch.container.image.empty();
    return sender ? sender->name == "slurmstepd" : signal.user == 0; // Some clusters hide root's processes.
}

/// Slurm's clock includes the preparation, and at its limit Slurm gives the script no fair chance to save. So the
/// runner comes first, by the grace time or a tenth of the limit.
Clock::time_point timeLimitOf(const run::Launch& launch)
{
    const Clock::time_point own = deadlineIn(launch.timeLimitMs);
    const std::int64_t slurmEndMs = std::atoll(sys::variable("SLURM_JOB_END_TIME").c_str()) * 1000;
    if (launch.timeLimitMs <= 0 || launch.node.empty() || launch.isInPod || slurmEndMs <= 0)
        return own;
    const std::int64_t leftMs = slurmEndMs - run::wallClockMs() - std::min(launch.stopGraceMs, launch.timeLimitMs / 10);
    return std::min(own, deadlineIn(std::max<std::int64_t>(leftMs, 1)));
}

class RunningTask {
public:
    RunningTask(const TaskContext& context, sys::Pipe output)
        : m_entry(context.entry), m_signals(context.signals), m_gang(context.gang),
          m_log(m_entry.folder, std::move(output.readEnd), m_entry.secrets.masks),
          m_sampler(m_entry.folder, m_entry.launch), m_exports(m_entry), m_pruning(m_entry), m_recording(m_entry),
          m_resultFiles(m_entry, [this] { return processes(); }), m_resumeGuard(m_entry), m_scope(context.scope),
          m_idleWatch(m_entry.folder, m_entry.launch), m_costLimitAt(context.costLimitAt)
    {
        const Entry& entry = m_entry;
        if (entry.launch.container.image.empty()) {
            m_mainPid = startTask(entry, output.writeEnd, context.scope);
            m_workload.emplace(entry, m_mainPid, [this] { return processes(); });
            m_resultFiles.tick();
            return;
        }
        m_mainPid =
            m_container.emplace(entry.launch, entry.secrets, entry.folder, std::move(output.writeEnd)).clientPid();
        if (const std::string& missing = m_container->missingLimits(); !missing.empty())
            appendEvent(entry.folder, {.type = run::EventType::Warning,
                                       .message = entry.launch.container.runtime + " cannot limit " + missing
                                                  + " here, since the system gives it no cgroup controller for that."});
    }

    run::TaskResult run()
    {
        while (m_mainPid != 0 || (m_workload && (!m_hasExited || !processes().empty()))) {
            waitForWork();
            handleSignals();
            handleTimers();
            noteDiskState();
        }
        m_result.timeMs = run::wallClockMs();
        m_result.ranMs = std::chrono::ceil<std::chrono::milliseconds>(Clock::now() - m_startedAt).count();
        m_pruning.rest();
        m_resultFiles.finish();
        m_resumeGuard.catchesStartOver(m_resultFiles.takeNewCheckpoints());
        m_recording.finish(m_resultFiles);
        m_container.reset();
        m_sampler.finish();
        m_exports.cancel();

        // A job that has filled the disk must be able to end, or it could never be deleted.
        while (m_log.drain()
               || (m_log.isBlocked() && m_result.cause == run::EndCause::Itself && !isStopRequested(m_entry.folder))) {
            noteDiskState();
            if (m_log.isBlocked())
                std::this_thread::sleep_for(200ms);
        }
        m_log.sync();
        return m_result;
    }

private:
    std::vector<pid_t> processes() const
    {
        if (!m_container)
            return sys::descendantsOf(::getpid(),
                                      {m_sampler.queryPid(), m_exports.pid(), m_pruning.pid(), m_recording.pid()});
        if (m_container->firstPid() == 0)
            return {};
        // The first process counts too, since the CPU time of those that have ended is added to its own.
        std::vector<pid_t> tree = sys::descendantsOf(m_container->firstPid());
        tree.push_back(m_container->firstPid());
        return tree;
    }

    void waitForWork()
    {
        const Clock::time_point wakeAt = std::min(
            m_sampler.nextAt(),
            m_killAt.value_or(std::min({m_limitAt, m_costLimitAt, m_gangAt,
                                        m_pruning.pid() != 0 ? Clock::time_point::max() : m_exports.nextAt()})));
        const Clock::time_point lookAt = m_workload ? m_workload->nextAt() : Clock::time_point::max();
        auto timeout =
            std::chrono::ceil<std::chrono::milliseconds>(std::min({wakeAt, lookAt, m_terminateAt}) - Clock::now());
        if (m_termination.isPending())
            timeout = std::min(timeout, sys::Termination::checkInterval);
        std::array<pollfd, 6> waits{{{m_signals.fd(), POLLIN, 0},
                                     {m_log.fd(), POLLIN, 0},
                                     {m_sampler.queryFd(), POLLIN, 0},
                                     {m_container ? m_container->fd() : -1, POLLIN, 0},
                                     {m_resultFiles.fd(), POLLIN, 0},
                                     {m_resumeGuard.fd(), POLLIN, 0}}};
        ::poll(waits.data(), waits.size(), static_cast<int>(std::max(timeout, 0ms).count()));
        if (waits[4].revents != 0) {
            m_resultFiles.readNotices();
            if (m_resultFiles.hasListedResults())
                m_recording.startIfDue(m_resultFiles);
        }
        if (m_resumeGuard.catchesStartOver(m_resultFiles.takeNewCheckpoints()))
            signalAll(SIGKILL);
        if (waits[1].revents != 0 || m_log.isBlocked())
            m_log.pump();
        if (waits[2].revents != 0)
            m_sampler.readQuery();
        if (waits[3].revents != 0)
            hearContainer();
        m_signalled = waits[0].revents != 0;
    }

    /// The events fit into the block that their file already has. They are few, since the server reads only so much.
    void noteDiskState()
    {
        if (m_log.isBlocked() == (m_diskEvents % 2 == 1) || m_diskEvents == 20)
            return;
        ++m_diskEvents;
        appendEvent(m_entry.folder,
                    {.type = m_log.isBlocked() ? run::EventType::OutputBlocked : run::EventType::OutputResumed});
    }

    void handleSignals()
    {
        if (!m_signalled)
            return;
        std::optional<run::EndCause> cause;
        for (const sys::Signal& signal : sys::takeSignals(m_signals)) {
            m_hasHadSigterm |= hasReachedTheTask(signal, m_entry.launch);
            if (signal.asksForEnd())
                cause = run::EndCause::RunnerSignalled;
        }
        if (isStopRequested(m_entry.folder))
            cause = run::EndCause::StopRequest;
        // Slurm signals the task too, whose end is then no failure to restart from.
        if (cause == run::EndCause::RunnerSignalled && !m_entry.launch.node.empty())
            m_gang.declare(*cause);
        // First, so that a task that has already ended by itself is not taken for stopped.
        if (m_hasHadSigterm && m_workload)
            m_workload->giveUp();
        reapChildren();
        if (!m_hasHadSigterm)
            followWorkload();
        if (cause)
            endTask(*cause);
        followPause();
    }

    void reapChildren()
    {
        while (const std::optional<sys::EndedChild> child = sys::reapChild()) {
            const pid_t pid = child->program.pid;
            if (pid == m_sampler.queryPid()) {
                m_sampler.queryReaped();
            } else if (pid == m_exports.pid()) {
                m_exports.reaped(child->status);
            } else if (pid == m_pruning.pid()) {
                m_pruning.rest();
            } else if (pid == m_recording.pid()) {
                m_recording.reaped(child->status);
            } else if (m_workload) {
                for (const timeval& time : {child->usage.ru_utime, child->usage.ru_stime})
                    m_sampler.addEndedCpuTime(static_cast<double>(time.tv_sec)
                                              + static_cast<double>(time.tv_usec) / 1e6);
                m_workload->reaped(*child);
            }
            if (pid != m_mainPid)
                continue;
            m_mainPid = 0;
            if (m_container)
                noteContainerGone();
        }
    }

    void followWorkload()
    {
        if (!m_workload)
            return;
        m_workload->lookIfDue();
        if (const std::optional<int> status = m_workload->status())
            noteExit(*status);
    }

    void noteExit(int status)
    {
        if (std::exchange(m_hasExited, true))
            return;
        m_result.exitCode = WIFEXITED(status) ? WEXITSTATUS(status) : -1;
        m_result.signal = WIFSIGNALED(status) ? WTERMSIG(status) : 0;
        m_result.outOfMemory = outOfMemoryKills() > m_kills.front();
        m_result.exitedAtMs = run::wallClockMs();
        endTask(run::EndCause::Itself);
    }

    void hearContainer()
    {
        while (const std::optional<ControlSocket::Message> message = m_container->receive()) {
            if (message->kind == ControlSocket::Message::Exited)
                noteExit(message->value);
            else
                endTask(run::EndCause::RunnerSignalled);
        }
    }

    void noteContainerGone()
    {
        if (m_container->hasStarted()) {
            hearContainer();
            noteExit(SIGKILL); // Unless it has said how its command ended.
        } else if (!m_killAt) {
            appendEvent(m_entry.folder,
                        {.type = run::EventType::StartFailed,
                         .message = "The container could not be started: " + m_container->complaint() + '.'});
        }
    }

    void handleTimers()
    {
        const Clock::time_point at = Clock::now();
        if (at >= m_sampler.nextAt()) {
            // Where a job waits for work by hand, its sessions do that work, and they are not the runner's children.
            m_sampler.sample(m_entry.launch.idleTimeoutMs > 0 ? m_scope.livingMembers() : processes());
            if (m_entry.launch.leads && m_idleWatch.hasTimedOut(m_isPaused || !m_sampler.isIdle()))
                endTask(run::EndCause::Idle);
            m_resultFiles.tick();
            m_recording.startIfDue(m_resultFiles);
            m_kills = {m_kills.back(), outOfMemoryKills()};
            if (isStopRequested(m_entry.folder)) // The engine's signal is only a nudge; the file is the request.
                endTask(run::EndCause::StopRequest);
            followPause();
            if (!m_killAt && !m_isPaused && m_exports.pid() == 0) // An export may be copying the checkpoints.
                m_pruning.startIfDue();
        }
        followWorkload();
        if (at >= m_terminateAt)
            terminate();
        m_termination.proceed();
        if (m_killAt && at < *m_killAt && !m_skipsGrace
            && sys::readSmallFile(m_entry.folder.stop()) == run::stopAtOnce) {
            m_skipsGrace = true;
            m_killAt = at;
        }
        if (!m_killAt && at >= m_gangAt)
            followGang(at);
        if (!m_killAt && at >= m_costLimitAt) {
            appendEvent(m_entry.folder, {.type = run::EventType::CostLimit});
            endTask(run::EndCause::CostLimit);
        }
        if (!m_killAt && at >= m_limitAt) {
            appendEvent(m_entry.folder, {.type = run::EventType::TimeLimit});
            endTask(run::EndCause::TimeLimit);
        }
        if (!m_killAt && m_pruning.pid() == 0) {
            m_exports.startIfDue();
        } else if (m_killAt && at >= *m_killAt) {
            m_result.wasKilled |= processes().size() > (m_container ? 1U : 0U);
            signalAll(SIGKILL);
            m_killAt = at + killInterval; // Again and again, for processes that were being forked.
        }
    }

    void followGang(Clock::time_point at)
    {
        m_gangAt = at + Gang::checkInterval;
        if (const std::optional<run::Verdict> verdict = m_gang.verdict()) {
            const run::EndCause cause = verdict->causeForOthers();
            if (cause == run::EndCause::PeerFailed && !std::exchange(m_hasWaitedForPeer, true))
                m_gangAt = at + peerTimeout;
            else
                endTask(cause);
        } else if (std::exchange(m_seenLogSize, m_log.size()) != m_log.size() || m_isPaused || !m_sampler.isIdle()
                   || !m_gang.hasOutlivedChief()) {
            m_busyAt = at;
        } else if (at - m_busyAt >= idleWorkerTimeout) {
            appendEvent(m_entry.folder,
                        {.type = run::EventType::Notice,
                         .message = m_entry.launch.task
                                    + " is stopped, since it has been idle for ten seconds after its chief finished."});
            endTask(run::EndCause::WorkDone);
        }
    }

    void followPause()
    {
        const bool isWanted = !m_killAt && sys::exists(m_entry.folder.pause());
        if (isWanted == m_isPaused || (m_container && !m_container->hasStarted()))
            return;
        m_isPaused = isWanted;
        m_pruning.rest();
        // Until no new process shows, since one may have been forked meanwhile.
        for (std::vector<pid_t> seen, present = processes(); seen != present; present = isWanted ? processes() : seen) {
            signalAll(isWanted ? SIGSTOP : SIGCONT);
            seen = present;
        }
        if (isWanted)
            sys::createFile(m_entry.folder.paused());
        else
            ::unlink(m_entry.folder.paused().c_str());
    }

    /// The first cause counts.
    void endTask(run::EndCause cause)
    {
        if (m_killAt)
            return;
        m_result.cause = cause;
        // Before any process is told, or a peer's answer to losing it would be taken for a failure.
        if (cause != run::EndCause::Itself && cause != run::EndCause::WorkDone)
            m_gang.declare(cause);
        const std::chrono::milliseconds longest =
            cause == run::EndCause::Itself ? leftoverGrace : std::chrono::years(100);
        m_killAt = Clock::now() + std::min(m_entry.launch.stopGraceMs * 1ms, longest);
        if (m_workload)
            m_workload->giveUp();
        followPause();
        if (cause == run::EndCause::RunnerSignalled && !m_entry.launch.node.empty())
            m_terminateAt = Clock::now() + slurmSignalTimeout;
        else
            terminate();
    }

    void terminate()
    {
        m_terminateAt = Clock::time_point::max();
        if (m_container && m_mainPid != 0)
            m_container->end(m_hasHadSigterm ? ControlSocket::Message::Ending : ControlSocket::Message::Terminate);
        else if (!m_container && !m_hasHadSigterm)
            m_termination.begin(processes());
    }

    void signalAll(int signal)
    {
        if (m_container && m_mainPid != 0)
            m_container->signalAll(signal);
        if (m_container)
            return;
        for (const pid_t pid : processes())
            ::kill(pid, signal);
    }

    const Entry& m_entry;
    const sys::File& m_signals;
    Gang& m_gang;
    LogCapture m_log;
    Sampler m_sampler;
    Exports m_exports;
    Pruning m_pruning;
    ResultRecording m_recording;
    ResultWatch m_resultFiles;
    ResumeGuard m_resumeGuard;
    const sys::ProcessScope& m_scope;
    IdleWatch m_idleWatch;
    sys::Termination m_termination;
    std::optional<Workload> m_workload; ///< On the host. A container's first process has its own.
    std::optional<RunningContainer> m_container;

    pid_t m_mainPid = 0; ///< The command, or the client that runs its container.
    bool m_hasExited = false;
    bool m_skipsGrace = false;
    bool m_signalled = false;
    bool m_hasHadSigterm = false; ///< From outside, so the runner sends no second one.
    int m_diskEvents = 0;
    bool m_isPaused = false;
    bool m_hasWaitedForPeer = false;
    std::int64_t m_seenLogSize = 0;
    Clock::time_point m_startedAt = Clock::now();
    Clock::time_point m_busyAt = m_startedAt;
    Clock::time_point m_gangAt = m_gang.isAlone() ? Clock::time_point::max() : m_startedAt;
    Clock::time_point m_limitAt = timeLimitOf(m_entry.launch);
    Clock::time_point m_terminateAt = Clock::time_point::max();
    Clock::time_point m_costLimitAt;
    std::optional<Clock::time_point> m_killAt;
    /// The kernel's count at the last two samples.
    std::array<std::int64_t, 2> m_kills{outOfMemoryKills(), outOfMemoryKills()};
    run::TaskResult m_result;
};

} // namespace

run::TaskResult runTask(const TaskContext& context)
{
    return RunningTask(context, sys::Pipe::make()).run();
}

std::optional<run::EndCause> requestedEnd(const run::RunFolder& folder, const sys::File& signals)
{
    const bool isSignalled = sys::isToldToEnd(signals);
    if (isStopRequested(folder))
        return run::EndCause::StopRequest;
    return isSignalled ? std::optional(run::EndCause::RunnerSignalled) : std::nullopt;
}

} // namespace ty::runner
