#pragma once

#include "app/server/engines/Engine.h"
#include "app/server/jobs/lifecycle/JobRepository.h"
#include "app/server/jobs/lifecycle/Outcome.h"

namespace ty::server {

class LogMonitor;

/// Turns the reports on an attempt's tasks into the status of its job, and decides what follows a failure.
class Tracker : public QObject {
    Q_OBJECT

public:
    Tracker(JobStore& store, JobRepository& repository, const Engine& engine, JobFiles files);

    void listenTo(const TaskReporter& reporter);
    /// Expects reports on the job's current attempt from now on.
    void follow(const Job& job);
    bool hasEnded(const TaskOrder& order) const;

    static Reason preparingReason();

signals:
    void ordersChanged(const QString& id);
    void resourcesFreed();
    /// From whichever reporter.
    void logGrew(const QString& id);
    void samplesGrew(const QString& id);

private:
    struct Followed {
        int attempt = 0;
        QHash<QString, qsizetype> indexOfLaunch;
        QList<TaskReport> reports; ///< In the order of the tasks.
        QList<LogMonitor*> monitors;
        bool isReviewDue = false;
    };

    LogMonitor* monitor(const TaskKey& key, bool leads);
    void take(const TaskReport& report);
    void addNotices(const TaskKey& key, const TaskReport& report);
    void review(const QString& id);
    void noteMilestones(Job& job, const QList<TaskReport>& reports);
    void notePause(Job& job, const QList<TaskReport>& reports);
    void noteActivity(Job& job, const QList<TaskReport>& reports);
    void conclude(Job job);
    std::optional<Attempt> sequelOf(const Job& job, const Outcome& outcome, Time time) const;

    JobStore& m_store;
    JobRepository& m_repository;
    JobFiles m_files;
    Duration m_firstRetryDelay;
    QHash<QString, Followed> m_followed; ///< By job.
};

} // namespace ty::server
