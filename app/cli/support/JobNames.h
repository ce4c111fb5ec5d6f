#pragma once

#include "models/client/api/Api.h"

// What a name on the command line stands for.
namespace ty::cli {

/// A job, or the jobs of a sweep in their order.
struct Named {
    QList<Job> jobs;
    bool isSweep = false;

    QString id() const { return isSweep ? jobs.first().group : jobs.first().id; }
};

/// Finds a job or a sweep by its name, or a sweep by its id. `trainctl run` names its jobs `train`, `train-2` and so
/// on: then `train` is the newest of them, and `train-1` the first. An `action` that could harm the wrong one of them
/// is refused instead.
Result<Named> findNamed(Api& api, const QString& word, const QString& project, std::optional<JobAction> action = {});

/// The same in the trash, where several jobs can have one name. It gives the one that was deleted last.
Result<Named> findNamedInTrash(Api& api, const QString& word, const QString& project);

} // namespace ty::cli
