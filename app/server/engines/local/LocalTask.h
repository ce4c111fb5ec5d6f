#pragma once

#include "app/common/system/ProcessScope.h"
#include "app/server/engines/AttemptObservation.h"
#include "app/server/engines/launch/TaskOrders.h"
#include "app/server/engines/local/FolderWatcher.h"
#include "app/server/engines/local/StopWatchdog.h"
#include "app/server/host/Account.h"

#include <QDeadlineTimer>
#include <QTimer>

namespace ty::server {

/// Follows one runner on this computer, from its start until no process of its task is left.
class LocalTask : public QObject {
    Q_OBJECT
public:
    LocalTask(TaskOrder order, FolderWatcher& watcher);

    /// Acts on the job's Stop and Pause, and reports the task's state, changed or not. A Stop cannot be taken back.
    void request(const Job& job);

signals:
    void reported(const ty::server::TaskReport& report);
    void logGrew();
    void samplesGrew();

private:
    void noticeFile(const QString& name);
    void check();
    void launch();
    bool followWithoutClaim();
    void watchRunner(const sys::ProcessId& runner);
    std::string readRecord(const std::string& path);
    bool readEvents();
    bool readState();
    bool deliverPause();
    void nudgeToStop(const sys::ProcessId& runner);
    Time lastSignOfLife() const;
    void end(TaskReport::End how, Time time, const QString& problem = {});
    void sweep();
    void endByForce();

    TaskOrder m_order;
    bool m_mustStop = false;
    bool m_mustPause = false;
    bool m_skipsGrace = false;

    const Account& m_account;
    TaskReport m_report;
    sys::ProcessScope m_scope;
    std::optional<run::Claim> m_claim;        ///< Kept, since a job can remove its file.
    std::optional<sys::ProcessId> m_launched; ///< Set once this server has started a runner.
    pid_t m_watchedPid = 0;
    sys::File m_runnerHandle;
    std::unique_ptr<QSocketNotifier> m_runnerExit;
    QTimer m_timer;
    std::optional<StopWatchdog> m_watchdog;
    std::optional<ForcedEnd> m_forcedEnd;
    std::optional<QDeadlineTimer> m_resultDue;
    std::optional<QDeadlineTimer> m_killAt;
    bool m_mustReport = false;
    bool m_isBlind = false; ///< A read of this check could not reach the account, so what is missing proves nothing.
    bool m_stopDelivered = false;
    std::optional<bool> m_pauseDelivered;
};

} // namespace ty::server
