#pragma once

#include "models/domain/job/Job.h"

namespace ty {

/// What is wrong with the spec's `sweep`.
QList<FieldError> checkSweep(const JobSpec& spec);
/// The sweep that gives these jobs, which are newest first.
JobSpec sweepOf(const QList<Job>& jobs);
/// What tells a job from the others of its sweep, such as `lr=0.1`.
QString nameInSweep(const QString& name, const QString& sweepName);
/// How many jobs it makes. It stops counting past the limit.
qint64 sweepSize(const QList<Parameter>& sweep);
/// One job for each combination, with the last parameter changing fastest. Each is named after `name` and its values.
QList<JobSpec> expandSweep(const JobSpec& spec, const QString& name, const QList<Parameter>& sweep);

} // namespace ty
