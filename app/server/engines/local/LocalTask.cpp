#include "app/server/engines/local/LocalTask.h"

#include "models/core/Text.h"

#include <csignal>
#include <fcntl.h>
#include <unistd.h>

namespace ty::server {
namespace {

/// Polling is the fallback for inotify and pidfd, either of which a system may refuse.
constexpr auto watchedCheckInterval = 5s;
constexpr auto unwatchedCheckInterval = 500ms;
constexpr auto sweepInterval = 25ms;
constexpr auto hangUpGrace = 1s;

std::string runnerLog(const TaskFolder& folder)
{
    return folder.path + "/runner.log";
}

} // namespace

LocalTask::LocalTask(TaskOrder order, FolderWatcher& watcher)
    : m_order(std::move(order)), m_account(*m_order.folder.owner), m_report{m_order.jobId, m_order.launch.id},
      m_scope{m_order.launch.marker}
{
    m_account.makeFolders(fromUtf8(m_order.folder.path));
    // By its descriptor, since the server may not enter the folders above it.
    const sys::File folder = m_account.open(m_order.folder.path, O_PATH | O_DIRECTORY);
    const bool watched = watcher.watch("/proc/self/fd/" + std::to_string(folder.fd()), this,
                                       [this](const QString& file) { noticeFile(file); });
    connect(&m_timer, &QTimer::timeout, this, [this, watched] {
        if (watched || m_killAt)
            check();
        else
            noticeFile({});
    });
    m_timer.start(watched ? watchedCheckInterval : unwatchedCheckInterval);
}

void LocalTask::request(const Job& job)
{
    m_mustStop |= job.status() == JobStatus::Stopping;
    m_mustPause = job.current().pauseRequested;
    if (job.current().skipsGrace && !std::exchange(m_skipsGrace, true))
        m_stopDelivered = false;
    m_mustReport = true;
    check();
}

void LocalTask::noticeFile(const QString& name)
{
    if (name.isEmpty() || name == "paused" || name.endsWith(".json") || name.endsWith(".jsonl"))
        check();
    if (name.isEmpty() || name == "log")
        emit logGrew();
    if (name.isEmpty() || name == "samples")
        emit samplesGrew();
}

std::string LocalTask::readRecord(const std::string& path)
{
    const sys::File file = m_order.folder.read(path);
    m_isBlind |= !file && errno == Account::unreachable;
    return file ? file.readAt(0, 64 * KiB) : std::string();
}

void LocalTask::check()
{
    if (!m_timer.isActive()) // The end has been reported.
        return;
    if (m_forcedEnd) {
        endByForce();
        return;
    }
    if (m_killAt) {
        sweep();
        return;
    }
    const TaskFolder& folder = m_order.folder;
    m_isBlind = false;
    const bool mustDeliverStop = m_mustStop && !m_stopDelivered;
    if (mustDeliverStop)
        m_stopDelivered = m_account.writeAtomically(folder.stop(), m_skipsGrace ? run::stopAtOnce : "");

    // Always liveness first and the file second: a runner writes its file and then exits.
    const bool launchedIsAlive = m_launched && m_launched->isAlive();
    if (const std::optional<run::Claim> written = run::parse<run::Claim>(readRecord(folder.claim())))
        m_claim = written;
    const std::optional<run::Claim> claim = m_claim;
    if (m_isBlind) {
        endByForce();
        return;
    }
    if (!claim) {
        if (!m_launched && !followWithoutClaim())
            launch();
        else if (m_launched && !launchedIsAlive)
            end(TaskReport::End::NoRunner, now(), fromUtf8(readRecord(runnerLog(folder))).simplified());
        return;
    }

    m_scope.cgroup = claim->cgroup;
    const bool isAlive = claim->runner.isAlive();
    const std::optional<run::TaskResult> result = run::parse<run::TaskResult>(readRecord(folder.result()));
    m_mustReport |= readEvents();
    m_mustReport |= readState();
    if (m_isBlind)
        return;

    if (result) {
        m_report.result = *result;
        end(TaskReport::End::Recorded, fromEpochMs(result->timeMs));
    } else if (!isAlive && m_watchdog && m_watchdog->hasTakenOver()) {
        m_report.result = {.cause = run::EndCause::StopRequest,
                           .teamCause = run::EndCause::StopRequest,
                           .wasKilled = m_watchdog->hasKilledTask()};
        m_report.events.push_back({toEpochMs(now()), run::EventType::Warning, 0, 0,
                                   tr("The job's runner did not respond, so the server has ended the job. Its last "
                                      "output may be missing, and nothing more was exported.")
                                       .toStdString()});
        end(TaskReport::End::Recorded, now());
    } else if (!isAlive) {
        end(claim->runner.isFromThisBoot() ? TaskReport::End::RunnerLost : TaskReport::End::Rebooted,
            m_watchedPid != 0 ? now() : lastSignOfLife());
    } else {
        watchRunner(claim->runner);
        if (mustDeliverStop)
            nudgeToStop(claim->runner);
        if (deliverPause())
            m_account.sendSignal(claim->runner.pid, SIGUSR1);
        if (std::exchange(m_mustReport, false))
            emit reported(m_report);
    }
}

/// The claim may have been removed while no server ran. Gives whether the task has started, and so must not again.
bool LocalTask::followWithoutClaim()
{
    readEvents();
    if (!m_report.find(run::EventType::Started))
        return false;
    if (const auto result = run::parse<run::TaskResult>(readRecord(m_order.folder.result()))) {
        m_report.result = *result;
        end(TaskReport::End::Recorded, fromEpochMs(result->timeMs));
        return true;
    }
    const bool isAlive = !m_account.survivorsIn(m_scope).value_or(std::vector<pid_t>()).empty();
    // The runner writes the result a moment after the last process has gone.
    if (isAlive || !m_resultDue)
        m_resultDue = QDeadlineTimer(2 * watchedCheckInterval);
    else if (m_resultDue->hasExpired())
        end(TaskReport::End::RunnerLost, lastSignOfLife());
    return true;
}

void LocalTask::nudgeToStop(const sys::ProcessId& runner)
{
    // On a full disk the request cannot be written, and SIGTERM ends the task all the same.
    const int nudge = m_stopDelivered ? SIGUSR1 : SIGTERM;
    m_account.sendSignal(runner.pid, nudge);
    if (!m_watchdog)
        m_watchdog.emplace(m_account, runner, m_scope, nudge, Duration(m_order.launch.stopGraceMs));
    if (m_skipsGrace)
        m_watchdog->skipGrace();
}

void LocalTask::launch()
{
    if (!m_order.secrets) {
        end(TaskReport::End::NoRunner, now(), m_order.secrets.error().message);
        return;
    }
    if (!m_account.writeAtomically(m_order.folder.launch(), run::serialize(m_order.launch))) {
        if (errno != Account::unreachable) // Or the next check tries again.
            end(TaskReport::End::NoRunner, now(), fromUtf8(m_order.folder.launch() + ": " + sys::lastErrorText()));
        return;
    }
    QProcess process;
    m_account.configureRunner(process, {"run", fromUtf8(m_order.folder.path)});
    const sys::File secrets = sys::File::inMemory(run::serialize(*m_order.secrets));
    process.setStandardInputFile(m_order.launch.hasSecrets ? QString("/proc/self/fd/%1").arg(secrets.fd())
                                                           : QProcess::nullDevice());
    process.setStandardOutputFile(QProcess::nullDevice());
    const sys::File complaints = m_account.openRegular(runnerLog(m_order.folder), O_WRONLY | O_CREAT | O_TRUNC);
    process.setChildProcessModifier([fd = complaints.fd()] { ::dup2(fd, STDERR_FILENO); });
    qint64 pid = 0;
    if (!process.startDetached(&pid)) {
        end(TaskReport::End::NoRunner, now(), process.program() + ": " + process.errorString());
        return;
    }
    m_launched = sys::ProcessId::of(static_cast<pid_t>(pid)).value_or(sys::ProcessId{});
    watchRunner(*m_launched);
    QMetaObject::invokeMethod(this, &LocalTask::check, Qt::QueuedConnection);
}

void LocalTask::watchRunner(const sys::ProcessId& runner)
{
    if (std::exchange(m_watchedPid, runner.pid) == runner.pid)
        return;
    m_runnerExit.reset();
    constexpr long pidfdOpen = 434; // On every processor. The portable build's headers are older than this call.
    m_runnerHandle = sys::File(static_cast<int>(::syscall(pidfdOpen, runner.pid, 0)));
    if (!m_runnerHandle) {
        m_timer.start(unwatchedCheckInterval);
        return;
    }
    m_runnerExit = std::make_unique<QSocketNotifier>(m_runnerHandle.fd(), QSocketNotifier::Read);
    connect(m_runnerExit.get(), &QSocketNotifier::activated, this, [this] {
        m_runnerExit->setEnabled(false);
        QMetaObject::invokeMethod(this, &LocalTask::check, Qt::QueuedConnection);
    });
}

/// Says whether the runner has something new to look at.
bool LocalTask::deliverPause()
{
    if (m_pauseDelivered == m_mustPause)
        return false;
    const std::string file = m_order.folder.pause();
    const bool isChanged = m_mustPause ? m_account.writeAtomically(file, "")
                                       : m_account.statusOf(file).st_mode != 0 && m_account.remove(fromUtf8(file));
    if (isChanged || !m_mustPause)
        m_pauseDelivered = m_mustPause;
    return isChanged;
}

bool LocalTask::readState()
{
    const TaskFolder& folder = m_order.folder;
    const TaskReport before = m_report;
    m_report.progress = run::parse<run::Progress>(readRecord(folder.progress())).value_or(run::Progress{});
    m_report.isPaused = m_account.statusOf(folder.paused()).st_mode != 0;
    m_report.exit = run::parse<run::TaskResult>(readRecord(folder.exit()));
    return m_report.progress != before.progress || m_report.isPaused != before.isPaused
           || m_report.exit.has_value() != before.exit.has_value();
}

bool LocalTask::readEvents()
{
    const std::vector<run::Event> events = eventsIn(readRecord(m_order.folder.events()));
    return std::exchange(m_report.events, events).size() != events.size();
}

Time LocalTask::lastSignOfLife() const
{
    Time latest;
    for (const std::string& file : {m_order.folder.claim(), m_order.folder.log(), m_order.folder.samples()})
        latest = std::max(latest, m_order.folder.modifiedAt(file));
    return latest;
}

void LocalTask::end(TaskReport::End how, Time time, const QString& problem)
{
    m_watchdog.reset();
    m_report.end = how;
    m_report.result.timeMs = toEpochMs(time);
    m_report.problem = problem;
    // What is left are terminal sessions, or the task of a dead runner. A shell ignores SIGTERM.
    for (const pid_t pid : m_account.survivorsIn(m_scope).value_or(std::vector<pid_t>()))
        m_account.sendSignal(pid, SIGHUP);
    m_killAt = QDeadlineTimer(hangUpGrace);
    m_timer.start(sweepInterval);
    sweep();
}

/// Only after a Stop. An account that is merely slow gets its time, unless the Stop is at once.
void LocalTask::endByForce()
{
    if (!m_mustStop || (m_account.isResting() && !m_skipsGrace))
        return;
    if (!m_forcedEnd) {
        m_watchdog.reset();
        m_forcedEnd.emplace(m_order.folder, Duration(m_order.launch.stopGraceMs));
        connect(&*m_forcedEnd, &ForcedEnd::done, this, [this] {
            m_timer.stop();
            m_report.end = TaskReport::End::Recorded;
            m_report.result = {toEpochMs(now()), run::EndCause::StopRequest};
            m_report.result.teamCause = run::EndCause::StopRequest;
            m_report.events.push_back(
                {toEpochMs(now()), run::EventType::Warning, 0, 0,
                 tr("The job's Unix account could not be used, so the server has ended the job.").toStdString()});
            emit reported(m_report);
        });
    }
    if (m_skipsGrace)
        m_forcedEnd->skipGrace();
}

void LocalTask::sweep()
{
    const std::optional<std::vector<pid_t>> survivors = m_account.survivorsIn(m_scope);
    if (!survivors) {
        m_timer.start(watchedCheckInterval);
        endByForce();
        return;
    }
    if (m_killAt && m_killAt->hasExpired()) {
        for (const pid_t pid : *survivors)
            m_account.sendSignal(pid, SIGKILL);
        m_timer.start(4 * sweepInterval);
    }
    if (!survivors->empty() || !m_timer.isActive())
        return;
    m_timer.stop();
    m_scope.remove();
    emit reported(m_report);
}

} // namespace ty::server
