#pragma once

#include "models/domain/job/Estimate.h"

namespace ty {

struct PlannedJob {
    QString name;
    QString commandLine;
};

/// The answer to a dry run. Of a sweep, the spec, the command and the estimate are those of its first job.
struct JobPlan {
    JobSpec spec;
    QString commandLine;
    std::optional<QString> wait; ///< Why it would not start at once.
    QString warning;
    QList<PlannedJob> sweep;
    Estimate estimate;
    QString script;     ///< What sbatch would get.
    QStringList resume; ///< The `resume` that the script's options or its framework suggest.
    /// The estimated bytes of a built-in language model training, on each GPU, or in memory if it has none.
    std::optional<qint64> modelMemory;
};

} // namespace ty
