#include "app/runner/supervisor/AttemptRun.h"

#include "app/runner/results/Resumption.h"
#include "app/runner/setup/Preparation.h"
#include "app/runner/setup/SecretFolder.h"
#include "app/runner/supervisor/Exports.h"
#include "app/runner/supervisor/Pruning.h"
#include "app/runner/supervisor/RunningTask.h"

#include <poll.h>
#include <sys/wait.h>
#include <unistd.h>

namespace ty::runner {
namespace {

/// After a Stop or a limit, the last export gets this long.
constexpr auto lastExportTimeout = 10min;
/// So that a command which fails at once does not spin.
constexpr auto restartDelay = 500ms;

class AttemptRun {
public:
    AttemptRun(const Entry& entry, const sys::File& signals) : m_entry(entry), m_signals(signals), m_gang(entry) {}

    run::TaskResult run(const sys::ProcessScope& scope, bool isRestart)
    {
        run::TaskResult result = start(scope, isRestart);
        if (!m_gang.isAlone())
            ::unlink(m_entry.folder.reserve().c_str());
        m_gang.reportExit(result);
        std::optional<run::Verdict> verdict;
        waitUntil(Gang::checkInterval, [&] {
            if (result.isSuccess())
                m_gang.checkWork();
            reasonToEnd();
            verdict = m_gang.verdict();
            // No restart begins while a task of this attempt lives, since a Stop may yet come.
            return verdict && (m_gang.haveAllExited() || (!m_entry.launch.leads && !verdict->restarts));
        });
        result.teamCause = verdict.value().cause;
        if (result.ranMs > 0)
            wrapUp(result);
        result.restarts = verdict->restarts && !m_isSignalled && !requestedEnd(m_entry.folder, m_signals);
        result.timeMs = m_gang.isAlone() && m_entry.launch.exports.empty() ? result.timeMs : run::wallClockMs();
        return result;
    }

private:
    void waitUntil(std::chrono::milliseconds interval, const std::function<bool()>& holds) const
    {
        for (pollfd wait = {m_signals.fd(), POLLIN, 0}; !holds();)
            ::poll(&wait, 1, static_cast<int>(interval.count()));
    }

    /// Gives the helper process's wait status, or nothing if `givesUp` says so first.
    std::optional<int> await(const HelperProcess::Work& work, const std::function<bool()>& givesUp) const
    {
        const HelperProcess helper(m_entry, work);
        std::optional<int> status;
        waitUntil(Gang::checkInterval, [&] {
            const bool isUnwanted = givesUp();
            status = helper.poll();
            return status || isUnwanted;
        });
        return status;
    }

    /// Why the attempt must end, if it must. Called only while the task has no process.
    std::optional<run::EndCause> reasonToEnd()
    {
        std::optional<run::EndCause> own = requestedEnd(m_entry.folder, m_signals);
        m_isSignalled |= own == run::EndCause::RunnerSignalled;
        if (!own && Clock::now() >= m_costLimitAt)
            own = run::EndCause::CostLimit;
        if (own)
            m_gang.declare(*own);
        const std::optional<run::Verdict> verdict = m_gang.verdict();
        return own || !verdict ? own : verdict->causeForOthers();
    }

    run::TaskResult start(const sys::ProcessScope& scope, bool isRestart)
    {
        try {
            std::optional<run::EndCause> cause = reasonToEnd();
            if (!cause && !isRestart && (m_entry.launch.leads || m_entry.launch.leadsNode || m_entry.launch.isApart))
                cause = prepare();
            if (!cause)
                cause = awaitOthers(isRestart ? restartDelay : 0ms);
            if (cause)
                return {.timeMs = run::wallClockMs(), .cause = *cause};
            takeChosenCheckpoint(m_entry);
            return runTask({m_entry, scope, m_signals, m_gang, m_costLimitAt});
        } catch (const std::exception& error) {
            appendEvent(m_entry.folder, {.type = run::EventType::StartFailed, .message = causeOf(error) + '.'});
            return {.timeMs = run::wallClockMs()};
        }
    }

    /// Once all are ready this task starts, even if a quicker one has failed by now: all start or none does.
    std::optional<run::EndCause> awaitOthers(std::chrono::milliseconds delay)
    {
        std::optional<run::EndCause> cause;
        waitUntil(25ms, [&, notBefore = Clock::now() + delay] {
            cause = reasonToEnd();
            return cause || Clock::now() >= notBefore;
        });
        if (cause)
            return cause;
        writeTaskFiles(m_entry);
        chooseCheckpoint(m_entry);
        m_gang.reportReady();
        waitUntil(25ms, [&] {
            cause = reasonToEnd();
            return cause || m_gang.areAllReady();
        });
        return cause == run::EndCause::PeerFailed && m_gang.areAllReady() ? std::nullopt : cause;
    }

    /// Gives the cause, if the task ends here.
    std::optional<run::EndCause> prepare()
    {
        std::optional<run::EndCause> cause;
        const auto givesUp = [&] {
            cause = reasonToEnd();
            return cause.has_value();
        };
        const std::optional<int> status =
            await([this](const TransferContext& context) { prepareTask(m_entry, context); }, givesUp);
        if (!cause && status && WIFSIGNALED(*status))
            throw std::runtime_error("The job's preparation was ended by signal " + std::to_string(WTERMSIG(*status)));
        return cause || status == 0 ? cause : run::EndCause::Itself;
    }

    void wrapUp(const run::TaskResult& result)
    {
        const bool wasAsked =
            result.teamCause != run::EndCause::WorkDone && result.teamCause != run::EndCause::PeerFailed;
        const auto givesUp = [&, deadline = Clock::now() + lastExportTimeout] {
            const std::optional<run::EndCause> cause = requestedEnd(m_entry.folder, m_signals);
            m_isSignalled |= cause == run::EndCause::RunnerSignalled;
            return wasAsked ? Clock::now() > deadline : cause.has_value();
        };
        const bool hasFinished = result.teamCause == run::EndCause::WorkDone;
        const auto prune = [&](const TransferContext& context) {
            Pruning::pruneAtTheEnd(m_entry, context, hasFinished);
        };
        const auto copyAll = [this](const TransferContext& context) { Exports::copyAll(m_entry, context); };
        bool isWhole = m_entry.launch.exports.empty();
        try {
            if (!m_entry.secrets.files.empty() && (m_entry.launch.leads || m_entry.launch.isApart))
                await(gatherChangedSecretFiles, [] { return false; });
            if (m_entry.launch.checkpoints.keep > 0)
                await(prune, givesUp);
            if (isWhole)
                return;
            appendEvent(m_entry.folder, {.type = run::EventType::Exporting});
            isWhole = await(copyAll, givesUp) == 0;
        } catch (const std::system_error& error) {
            appendEvent(m_entry.folder, {.type = run::EventType::Warning, .message = causeOf(error) + '.'});
        }
        if (!isWhole)
            appendEvent(m_entry.folder,
                        {.type = run::EventType::ExportFailed, .message = "The last export was cut short."});
    }

    const Entry& m_entry;
    const sys::File& m_signals;
    Gang m_gang;
    Clock::time_point m_costLimitAt = deadlineIn(m_entry.launch.costLimitMs);
    bool m_isSignalled = false;
};

} // namespace

run::TaskResult carryOut(const Entry& entry, const sys::ProcessScope& scope, const sys::File& signals, bool isRestart)
{
    return AttemptRun(entry, signals).run(scope, isRestart);
}

} // namespace ty::runner
