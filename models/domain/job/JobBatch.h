#pragma once

#include "models/domain/job/Job.h"

namespace ty {

/// One action on many jobs. The server carries out all of it or none, and runs the queue once at the end.
struct JobBatch {
    static constexpr qsizetype mostJobs = 50'000; ///< Their ids fit into one request.

    std::optional<JobAction> action;
    QStringList jobs; ///< Ids of jobs and of sweeps.
    bool now = false;
    bool discardCheckpoints = false;
    bool brief = false;     ///< Leaves `items` out of the result.
    bool overwrite = false; ///< Run again may write where the first job wrote.
};

/// A sentence about one job or sweep of a batch.
struct BatchMessage {
    QString id;
    QString name; ///< Empty if the id is unknown.
    QString message;
    ErrorCode code = ErrorCode::Conflict;
    QList<FieldError> fields;

    Error error() const { return {code, message, fields}; }
};

struct BatchResult {
    QStringList ids;  ///< The jobs that the action has changed or, for Rerun, made.
    QList<Job> items; ///< The same jobs, as they are now.
    QList<BatchMessage> refusals;
    QList<BatchMessage> warnings;
};

/// The jobs of one sweep that an action on the whole sweep is for. Activate and Rerun leave out the jobs that were
/// stopped one by one, and Activate only resumes while any job is paused.
QList<JobSummary> targetsInSweep(JobAction action, QList<JobSummary> jobs);
/// The reason to give when targetsInSweep() finds none.
QString whyNotInSweep(JobAction action);

} // namespace ty
