#pragma once

#include "app/server/access/MemberStore.h"
#include "app/server/engines/EngineRegistry.h"
#include "app/server/jobs/lifecycle/JobController.h"
#include "app/server/jobs/queue/GpuWatch.h"
#include "app/server/jobs/queue/QueuePolicyStore.h"
#include "app/server/scheduler/Scheduler.h"

#include <QSet>
#include <QTimer>

namespace ty::server {

/// Gives waiting jobs their turn: it places them on the server's own computer, and hands them to their clusters.
class Dispatcher : public QObject {
    Q_OBJECT

public:
    /// The queue starts out held, since a batch that was interrupted may have yet to stop its jobs.
    Dispatcher(Database& database, JobRepository& repository, JobController& controller, EngineRegistry& engines,
               const QueuePolicyStore& rules, const MemberStore& members, JobFiles files);

    /// The server's computer, with what the jobs hold reserved.
    Machine machine() const;
    SchedulerState state() const;
    /// The first waiting jobs, as many as one pass looks at.
    QList<ResourceRequest> front(const SchedulerState& state) const;
    /// How many jobs would wait ahead of this one, if it were queued now.
    qsizetype placeFor(const Job& job) const;
    /// Why it would wait in Trainyard's own queue. On a cluster, that says nothing of the room there.
    std::optional<QString> expectedWait(const Job& job) const;

    /// Answers once machine() has the outside processes as they are now.
    Deferred<bool> gpusChecked();
    /// Trainyard's own rules for a cluster, and what its jobs hold there. It has no machine.
    SchedulerState stateOn(const QString& cluster) const;

    /// Starts what fits, and tells the others why they wait.
    void runQueue();
    /// No job starts until releaseQueue(), so none does on what a batch frees halfway.
    void holdQueue() { ++m_holds; }
    void releaseQueue();
    bool isHeld() const { return m_holds > 0; }
    /// Why a new job would wait, if it is so far back, or so held by a quota, that no pass is needed.
    std::optional<Reason> waitBehindAll(const JobSpec& spec, const QString& owner) const;
    /// Emits machineChanged() after a change that needs no pass.
    void announceMachine();
    /// Stops the waiting jobs whose owners may no longer start them, and gives those.
    QList<Job> withdrawForbidden();

signals:
    void machineChanged(const ty::Machine& machine);

private:
    /// Gives whether another pass may do more.
    bool runPass();
    void preemptFor(const Job& job, const QStringList& victims);
    QSet<int> heldPorts() const;
    /// Gives whether the job cannot start after all, and then has stopped, failed or put it off.
    bool prepareOrDrop(const Job& job);
    void start(const Job& job, QList<int> gpus);
    void keepWaiting(const Job& waiting, const Reason& reason);
    bool isDiskFull() const;

    Async<> serveClusters();
    void handOverOn(const QString& cluster);

    Database& m_database;
    JobRepository& m_repository;
    JobController& m_controller;
    EngineRegistry& m_engines;
    const Host& m_host;
    const QueuePolicyStore& m_rules;
    const MemberStore& m_members;
    JobFiles m_files;
    GpuWatch m_gpus;
    Machine m_announced;
    bool m_isBacklogged = false; ///< The last pass did not reach the end of the queue.
    int m_holds = 1;
    int m_reasonsLeft = 0; ///< How many more waiting jobs this run of the queue tells why they wait.
    Wakeup m_clustersDue;
    QTimer m_backoff;
};

} // namespace ty::server
