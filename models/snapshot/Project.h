#pragma once

#include "models/domain/spec/JobSpec.h"

// Which folder a job gets a copy of. This looks at the disk, but only at a few paths.

namespace ty {

/// Whether the folder is too wide to be a project: the home, a folder above that, or one that all users share, such as
/// /tmp.
bool isNoProject(const QString& folder);

/// The git root at or above the folder, else the nearest Python project, else the folder itself. A `src` or a
/// `scripts` counts as part of the folder above it.
QString projectAbove(const QString& folder);

/// For a job with neither code nor workdir that is submitted in `folder`: its code is the project of its script, and
/// it starts in the same sub-folder of that. `resolved` is the spec with what its template gives.
JobSpec withProject(JobSpec spec, const JobSpec& resolved, const QString& folder);

} // namespace ty
