#pragma once

#include "models/domain/job/TrainingProgress.h"
#include "models/results/CurveMerger.h"

namespace ty {

/// What a job's command says of its length.
struct TrainingPlan {
    std::optional<qint64> epochs;
    std::optional<qint64> steps;

    static TrainingPlan of(const QString& commandLine);
    bool operator==(const TrainingPlan&) const = default;
};

/// Adds the loss to what the log has said of the progress, and the position if the log has said nothing.
/// Only the points from `since` on, in seconds since 1970, belong to the present attempt.
TrainingProgress withCurves(TrainingProgress progress, const CurveMerger& merger, const TrainingPlan& plan,
                            double since);

/// Adds the one figure that a list shows of a finished job: by preference a score on held-out data.
TrainingProgress withResult(TrainingProgress progress, const CurveMerger& merger, QMap<QString, double> finalValues);

/// A sentence, if the training loss has become NaN or infinite, or has grown tenfold. `checked` is how many of its
/// points an earlier call has seen.
std::optional<QString> divergenceOf(const CurveMerger& merger, double since, qsizetype& checked);

} // namespace ty
