#pragma once

#include "models/domain/spec/JobSpec.h"

// An environment or a folder of data has a path on each cluster. In a job's spec, `path` is the one on the job's
// cluster, and the server's own stands under `local` if that differs.
namespace ty {

/// Gives the environment and the data the paths that they have on the spec's cluster. Changing the cluster and doing
/// this again loses nothing.
JobSpec placed(JobSpec spec);

QList<FieldError> checkLocations(const JobSpec& spec);

} // namespace ty
