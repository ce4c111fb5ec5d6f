#pragma once

#include "app/server/engines/AttemptObservation.h"
#include "models/domain/job/Job.h"

namespace ty::server {

struct EndedTask {
    QString name;
    TaskReport report;
    QStringList lastLines;
};

struct Outcome {
    JobStatus status = JobStatus::Failed;
    Reason reason;
    qsizetype task = 0;         ///< Whose exit code is the attempt's.
    bool blamesTask = false;    ///< The failure is that task's own.
    bool runnersWentOn = false; ///< The runners have begun a restart by themselves.
    bool lostAllRunners = false;

    /// Whether another attempt could end better. One that follows a failed export would only train again.
    bool isRetriable() const;
};

/// What the ends of its tasks mean for an attempt.
Outcome outcomeOf(const QList<EndedTask>& tasks, const Job& job);

/// Gives a task its own last status, exit code and signal.
void noteEnd(Task& task, const TaskReport& report);

/// For a task whose runner recorded no result.
Reason lossReason(const TaskReport& report);

} // namespace ty::server
