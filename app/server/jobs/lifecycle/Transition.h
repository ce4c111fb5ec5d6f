#pragma once

#include "app/server/engines/Engine.h"
#include "app/server/jobs/lifecycle/Outcome.h"

namespace ty::server {

/// What users and the scheduler can ask of a job.
namespace command {

/// Gives a waiting job its place on the host.
struct Start {
    Assignment assignment;
};

/// Lets a cluster's engine start a waiting job.
struct HandOver {
    Assignment assignment;
};

/// Takes a waiting job back from its cluster, until its turn comes again.
struct TakeBack {};

struct Postpone {
    QString why;
    Duration time;
};

/// Ends a job that no engine will be asked about again.
struct End {
    JobStatus status = JobStatus::Stopped;
    Reason reason;
    std::optional<Time> time;
};

struct Stop {
    StopOptions options;
    bool withSweep = false;
    QString why; ///< For a waiting job, in place of the usual reason.
};

struct Preempt {};

struct Pause {
    bool isPaused = true;
};

struct Activate {
    QString member;
};

/// Ends the attempt, all of whose tasks have ended, and begins the next if one is due.
struct FinishAttempt {
    QList<EndedTask> tasks;
};

} // namespace command

using JobInput =
    std::variant<command::Start, command::HandOver, command::TakeBack, command::Postpone, command::End, command::Stop,
                 command::Preempt, command::Pause, command::Activate, command::FinishAttempt, Seen>;

/// All that a transition knows besides the job.
struct Circumstances {
    Time now;
    Duration firstRetryDelay = std::chrono::seconds(5);
    std::function<QList<JobEvent>()> history = [] { return QList<JobEvent>(); };
};

/// What the repository must store or announce, in this order. Each has the job as it is at that point.
namespace effect {

struct Save {
    Job job;
};
struct StatusChanged {
    Job job;
    JobStatus from = JobStatus::Queued;
};
struct AttemptEnded {
    Job job;
};
/// The job's cluster is to drop what it has of the attempt, which has not run.
struct TakenBack {
    Job job;
};
struct ToEndOfQueue {};

} // namespace effect

using Effect = std::variant<effect::Save, effect::StatusChanged, effect::AttemptEnded, effect::TakenBack,
                            effect::ToEndOfQueue, JobEvent>;

struct Transition {
    Job job;
    QList<Effect> effects; ///< Empty if the input changes nothing.
};

/// The job's life cycle, as a pure function. Nothing else decides a status.
Transition next(const Job& job, const JobInput& input, const Circumstances& circumstances);

/// A waiting attempt of a job that was started without Trainyard.
Attempt externalAttempt(const QString& schedulerId, const Reason& reason, Time queuedAt);

} // namespace ty::server
