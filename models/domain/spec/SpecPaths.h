#pragma once

#include "models/core/Paths.h"
#include "models/domain/spec/JobSpec.h"

namespace ty {

/// Applies absolutePath() to every path in the spec. Clients call this, since only they know what the paths are
/// relative to. `home` is the one on the server, where all but the code is. A client that does not know it gives `~`.
/// For a job on a cluster, `~` stays.
JobSpec withAbsolutePaths(JobSpec spec, const QString& folder, const QString& home = {});

/// Expands a `~` that begins a parameter's value, a variable's, or an entry of a variable's list of paths.
JobSpec withHomeInValues(JobSpec spec, const QString& home);

/// Expands `~` in a job for a cluster.
JobSpec withClusterHome(JobSpec spec, const QString& home);

} // namespace ty
