#pragma once

#include "app/common/system/Termination.h"
#include "app/server/host/Account.h"

#include <QDeadlineTimer>
#include <QElapsedTimer>
#include <QTimer>

namespace ty::server {

/// Sees a Stop through when the runner is frozen. It wakes the runner, and if that does not help, as under a debugger,
/// it ends the task in the runner's place and then kills the runner.
class StopWatchdog {
public:
    /// `nudge` is the signal that the runner has been sent.
    StopWatchdog(const Account& account, sys::ProcessId runner, sys::ProcessScope scope, int nudge, Duration grace);

    void skipGrace() { m_grace = Duration::zero(); }
    bool hasTakenOver() const { return m_sinceTakeOver.isValid(); }
    bool hasKilledTask() const { return m_hasKilledTask; }

private:
    void check();
    void endTask();

    const Account& m_account;
    sys::ProcessId m_runner;
    sys::ProcessScope m_scope;
    int m_nudge = 0;
    Duration m_grace;
    sys::Termination m_termination;
    QTimer m_timer;
    QElapsedTimer m_sinceAnswer;
    QElapsedTimer m_sinceTakeOver;
    bool m_hasKilledTask = false;
};

/// Ends a job through the root helper, for when its account on a team server can no longer be used.
class ForcedEnd : public QObject {
    Q_OBJECT
public:
    ForcedEnd(const TaskFolder& folder, Duration grace);

    void skipGrace() { m_graceEnd = {}; }

signals:
    /// No process of the job is left.
    void done();

private:
    void proceed();

    QString m_jobFolder;
    QDeadlineTimer m_graceEnd;
    QProcess m_helper;
    QTimer m_pause; ///< Is destroyed before `m_helper`, which disconnects its signal.
};

} // namespace ty::server
