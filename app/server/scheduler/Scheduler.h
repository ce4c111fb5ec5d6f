#pragma once

#include "app/server/scheduler/SchedulerState.h"

namespace ty::server {

struct Decision {
    /// A job that rests waits for its own delay, and keeps the reason that it has.
    enum class Kind { Start, Wait, Fail, Rest };
    Kind kind = Kind::Wait;
    Reason reason;       ///< For Wait and Fail.
    QList<int> gpus;     ///< For Start, in the order of the tasks.
    QStringList victims; ///< For Wait: the jobs to stop for its sake.
    int place = 0;       ///< Among the jobs that go on waiting, from 1.

    /// The reason, prefixed with the job's place in the queue.
    Reason told() const;
};

/// How many jobs one pass looks at, apart from those that step aside.
constexpr qsizetype schedulingDepth = 100;

/// Why a job can never run here, at the fields of its spec.
QList<FieldError> neverFits(const Machine& machine, const JobSpec& spec);

/// Why one of Trainyard's quotas keeps the job waiting, however much is free.
std::optional<Reason> heldByQuota(const SchedulerState& state, const ResourceRequest& request);

/// Whether a job blocks nobody, since it waits for its delay, a quota or a withdrawn GPU.
bool stepsAside(const SchedulerState& state, const ResourceRequest& request);

/// One decision for each waiting job, in order. A job starts out of turn only as Backfill.h allows.
QList<Decision> schedule(SchedulerState state, const QList<ResourceRequest>& queue);

/// The reason of a job that waits beyond schedulingDepth.
Reason farBackReason();

} // namespace ty::server
