#pragma once

#include "models/domain/job/Job.h"
#include "models/domain/job/JobResults.h"
#include "models/results/CurveSet.h"

// What is said of a job as a whole, from its curves and from what its runners have recorded.
namespace ty {

/// `parameters` and `provenance` are as the job's stores have them. Secrets are masked.
JobResults resultsOf(const Job& job, const CurveSet& curves, const QMap<QString, QString>& parameters,
                     const QMap<QString, QString>& provenance);

int attemptThatSaved(const Job& job, const Checkpoint& checkpoint);
/// Adds the step and the metrics of each checkpoint, and marks the best. `curves` has them as they were at the end of
/// each attempt, since a later one replaces the steps that it repeats.
QList<Checkpoint> withFigures(QList<Checkpoint> checkpoints, const Job& job, const QMap<int, CurveSet>& curves);

QList<JobDifference::Change> changesBetween(const Provenance& from, const Provenance& to);
/// A unified diff without the files that may hold secrets.
QString withoutSecretFiles(const QString& diff);

} // namespace ty
