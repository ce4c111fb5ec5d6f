#pragma once

#include "app/server/jobs/Tracker.h"
#include "app/server/library/LibraryService.h"

#include <QSet>
#include <QTimer>

namespace ty::server {

/// Starts the jobs that fit, and hands the engine every stored intent as orders. The tracker takes the reports.
class Dispatcher : public QObject {
    Q_OBJECT

public:
    Dispatcher(Database& database, JobStore& store, JobLedger& ledger, Engine& engine, const Account& account,
               const LibraryService& library, JobFiles files);

    /// With what the jobs hold.
    Machine machine() const;
    /// Why a job with this spec would wait, if it were queued now.
    std::optional<QString> expectedWait(const JobSpec& spec) const;
    /// What its runners, and sessions in them, read first.
    Result<run::Secrets> secretsOf(const Job& job) const;
    bool canPause(const Job& job) const { return m_tracker.canPause(job); }

    /// Starts what fits, and tells the others why they wait.
    void runQueue();
    /// Gives the engine the job's orders, once its present state is stored.
    void pursue(const QString& id);

signals:
    void machineChanged(const ty::Machine& machine);

private:
    /// The part of the queue that one pass looks at.
    struct Front {
        QList<Job> jobs; ///< Without retries whose delay is not over.
        qsizetype length = 0;
        std::optional<Time> nextRetry;
    };

    void resume();
    Front front() const;
    QSet<int> heldPorts() const;
    void start(Job job, QList<int> gpus);
    void keepWaiting(Job job, const Reason& reason);

    Database& m_database;
    JobStore& m_store;
    JobLedger& m_ledger;
    Engine& m_engine;
    const Account& m_account;
    const LibraryService& m_library;
    JobFiles m_files;
    Tracker m_tracker;
    Machine m_announced;
    QTimer m_recovery;
    QTimer m_backoff;
};

} // namespace ty::server
