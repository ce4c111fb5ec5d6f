#pragma once

#include "models/domain/Job.h"

#include <QSet>

namespace ty::server {

struct GpuNeed {
    int count = 0;
    QString type;
};

/// What all tasks of a job need at once.
struct Demand {
    Resources resources;
    QString gpuType;
    QList<GpuNeed> byTask; ///< Only if the tasks ask for different types.
    int port = 0;          ///< If the job fixes its master port.

    static Demand of(const JobSpec& spec);
};

struct Decision {
    enum class Kind { Start, Wait, Fail };
    Kind kind = Kind::Wait;
    Reason reason;   ///< For Wait and Fail.
    QList<int> gpus; ///< For Start, in the order of the tasks.
};

/// How far down the queue one pass looks.
constexpr qsizetype schedulingDepth = 100;

void reserve(Machine& machine, const Resources& resources, const QList<int>& gpus);

/// Why a job can never run here, at the fields of its spec.
QList<FieldError> neverFits(const Machine& machine, const JobSpec& spec);

/// One decision for each waiting job, in order. A job may pass one that waits only on what the first waiting job
/// will not need, so that small jobs cannot starve a large one. `ports` are those that started jobs hold.
QList<Decision> schedule(Machine machine, const QList<Demand>& queue, QSet<int> ports = {});

/// For a job beyond schedulingDepth.
Reason farBackReason();

} // namespace ty::server
