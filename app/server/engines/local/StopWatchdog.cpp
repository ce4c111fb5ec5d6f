#include "app/server/engines/local/StopWatchdog.h"

#include <QFileInfo>
#include <csignal>

#include "models/core/Text.h"

namespace ty::server {
namespace {

constexpr Duration answerInterval = std::chrono::milliseconds(500);
constexpr Duration answerTimeout = std::chrono::seconds(5);

} // namespace

StopWatchdog::StopWatchdog(const Account& account, sys::ProcessId runner, sys::ProcessScope scope, int nudge,
                           Duration grace)
    : m_account(account), m_runner(std::move(runner)), m_scope(std::move(scope)), m_nudge(nudge), m_grace(grace),
      m_termination([&account](pid_t pid, int signal) { account.sendSignal(pid, signal); })
{
    m_account.sendSignal(m_runner.pid, SIGCONT);
    m_sinceAnswer.start();
    m_timer.callOnTimeout(&m_timer, [this] { check(); });
    m_timer.start(answerInterval);
}

void StopWatchdog::check()
{
    const std::optional<sys::ProcessStat> stat = sys::statOf(m_runner.pid);
    if (!stat || !m_runner.isAlive())
        return;
    if (stat->state == 'T')
        m_account.sendSignal(m_runner.pid, SIGCONT);
    // A runner of any version takes its signals whenever it can act. One that waits for a slow disk will act later.
    const bool isDeaf = sys::hasPendingSignal(m_runner.pid, m_nudge) && stat->state != 'D';
    if (!isDeaf && stat->state != 't') {
        m_sinceAnswer.start();
        m_sinceTakeOver.invalidate();
        return;
    }
    if (hasTakenOver()) {
        endTask();
        return;
    }
    if (Duration(m_sinceAnswer.elapsed()) < answerTimeout)
        return;
    m_sinceTakeOver.start();
    m_timer.start(2 * sys::Termination::checkInterval);
    m_termination.begin(m_account.survivorsIn(m_scope).value_or(std::vector<pid_t>()));
}

void StopWatchdog::endTask()
{
    m_termination.proceed();
    const std::optional<std::vector<pid_t>> survivors = m_account.survivorsIn(m_scope);
    if (!survivors || (!survivors->empty() && Duration(m_sinceTakeOver.elapsed()) < m_grace))
        return;
    m_hasKilledTask |= !survivors->empty();
    for (const pid_t pid : *survivors)
        m_account.sendSignal(pid, SIGKILL);
    m_account.sendSignal(m_runner.pid, SIGKILL);
}

ForcedEnd::ForcedEnd(const TaskFolder& folder, Duration grace)
    : m_jobFolder(fromUtf8(folder.attempts()).section('/', 0, -2)), m_graceEnd(grace)
{
    m_helper.setProgram(folder.owner->runnerCommand().first());
    m_pause.setSingleShot(true);
    m_pause.callOnTimeout(this, &ForcedEnd::proceed);
    m_pause.start(0);
    connect(&m_helper, &QProcess::finished, &m_pause, [this](int exitCode) {
        if (exitCode == 0)
            emit done();
        else
            m_pause.start(std::chrono::seconds(1));
    });
}

void ForcedEnd::proceed()
{
    if (!QFileInfo::exists(m_jobFolder)) { // Nothing is left that could name a process.
        emit done();
        return;
    }
    m_helper.setArguments({"--end", m_jobFolder, m_graceEnd.hasExpired() ? "kill" : "term"});
    m_helper.start();
}

} // namespace ty::server
