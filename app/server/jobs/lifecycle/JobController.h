#pragma once

#include "app/server/jobs/lifecycle/JobRepository.h"
#include "app/server/jobs/lifecycle/LogMonitor.h"

namespace ty::server {

/// The only writer of a job's status. It applies commands and the engines' observations through next(), and gives each
/// change to the job's engine as an order once it is stored.
class JobController : public QObject {
    Q_OBJECT

public:
    struct Parts {
        Database& database;
        JobStore& store;
        JobRepository& repository;
        JobFiles files;
        std::function<Engine*(const Job&)> engineOf; ///< Null if the job's cluster is gone.
        std::function<Result<AttemptInputs>(const Job&)> inputsOf;
        Duration firstRetryDelay = Circumstances().firstRetryDelay;
        std::function<Time()> clock = now;
    };

    /// Takes up the unfinished jobs. Those on clusters are stale until their engines say otherwise.
    explicit JobController(const Parts& parts);

    void listenTo(const Engine& engine);
    /// Gives the job as it is afterwards.
    Job apply(const Job& job, const JobInput& input);
    /// A job that has not ended is recorded as stopped, with `why`.
    Job moveToTrash(const Job& job, Duration keptFor, const QString& why);
    /// Gives the job's engine its order, once the job's present state is stored.
    void reconcileWhenStored(const Job& job);

signals:
    /// A job has given its resources back, or the store works again.
    void queueMayMove();
    /// These two are forwarded from every engine.
    void logGrew(const QString& id);
    void samplesGrew(const QString& id);

private:
    Circumstances circumstancesOf(const Job& job) const;
    void reconcileAll();
    void reconcile(const Job& job);
    void forget(const QString& id);
    void observe(const AttemptObservation& observation);
    void followLogs(const Job& job);
    LogMonitor* monitor(const TaskKey& key, bool isFirstTask);
    void finishAttempt(const Job& job, const QList<TaskReport>& reports);

    Parts m_parts;
    JobStore& m_store;
    JobRepository& m_repository;
    QHash<QString, Engine*> m_engines;             ///< By the ids of the jobs that they have orders for.
    QHash<QString, QList<LogMonitor*>> m_monitors; ///< By job.
    QTimer m_recovery;
};

} // namespace ty::server
