#pragma once

#include "app/server/access/MemberStore.h"
#include "app/server/jobs/lifecycle/Tracker.h"
#include "app/server/jobs/queue/GpuWatch.h"
#include "app/server/jobs/queue/QueuePolicyStore.h"
#include "app/server/library/LibraryService.h"
#include "app/server/scheduler/Scheduler.h"

#include <QSet>
#include <QTimer>

namespace ty::server {

/// Starts the jobs that fit, and hands the engine every stored intent as orders. The tracker takes the reports.
class Dispatcher : public QObject {
    Q_OBJECT

public:
    /// The queue starts out held, since a batch that was interrupted may have yet to stop its jobs.
    Dispatcher(Database& database, JobStore& store, JobRepository& repository, Engine& engine,
               const LibraryService& library, const QueuePolicyStore& rules, const MemberStore& members,
               JobFiles files);

    Tracker& tracker() { return m_tracker; }

    /// With what the jobs hold.
    Machine machine() const;
    SchedulerState state() const;
    /// The first waiting jobs, as many as one pass looks at.
    QList<ResourceRequest> front(const SchedulerState& state) const;
    /// How many jobs would wait ahead of this one, if it were queued now.
    qsizetype placeFor(const Job& job) const;
    /// Why it would wait in Trainyard's own line. On a cluster, that says nothing of the room there.
    std::optional<QString> expectedWait(const Job& job) const;
    /// Calls back once machine() has the outside processes as they are now.
    void afterLookingAtGpus(QObject* owner, const std::function<void()>& done);
    /// What its runners, and sessions in them, read first.
    Result<run::Secrets> secretsOf(const Job& job) const;
    JobSpec unmaskedSpecOf(const Job& job) const;

    /// Starts what fits, and tells the others why they wait.
    void runQueue();
    /// No job starts until releaseQueue(), so none does on what a batch frees halfway.
    void holdQueue() { ++m_holds; }
    void releaseQueue();
    bool isHeld() const { return m_holds > 0; }
    /// Why a new job would wait, if it is so far back, or so held by a quota, that no pass is needed.
    std::optional<Reason> waitBehindAll(const JobSpec& spec, const QString& owner) const;
    /// After a change that needs no pass.
    void announceMachine();
    /// Stops the waiting jobs whose owners may no longer start them, and gives those.
    QList<Job> withdrawForbidden();
    /// Gives the engine the job's orders, once its present state is stored. A job on a cluster gets them from its site.
    void reconcile(const QString& id);

signals:
    void machineChanged(const ty::Machine& machine);

private:
    void resume();
    /// Gives whether another pass may do more.
    bool runPass();
    void preempt(const QString& id);
    QSet<int> heldPorts() const;
    /// Gives whether the job cannot start after all, and then has stopped, failed or put it off.
    bool prepareOrDrop(Job job);
    void start(Job job, QList<int> gpus);
    void keepWaiting(const Job& waiting, const Reason& reason);
    bool isDiskFull() const;

    Database& m_database;
    JobStore& m_store;
    JobRepository& m_repository;
    Engine& m_engine;

    const LibraryService& m_library;
    const QueuePolicyStore& m_rules;
    const MemberStore& m_members;
    JobFiles m_files;
    Tracker m_tracker;
    GpuWatch m_gpus;
    Machine m_announced;
    bool m_isBacklogged = false; ///< The last pass did not reach the end of the queue.
    int m_holds = 1;
    int m_reasonsLeft = 0; ///< How many more waiting jobs this run of the queue tells why they wait.
    QTimer m_recovery;
    QTimer m_backoff;
};

} // namespace ty::server
