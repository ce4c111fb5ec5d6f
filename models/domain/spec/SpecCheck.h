#pragma once

#include "models/domain/cluster/Cluster.h"
#include "models/domain/spec/JobSpec.h"

namespace ty {

/// What is wrong with a resolved spec in itself, without a look at the disk, the library or other jobs.
QList<FieldError> checkSpec(const JobSpec& spec);
/// Those of the checks that also hold for a part of a job, such as a library item's.
QList<FieldError> checkParts(const JobSpec& spec);
/// The settings of a resolved spec that would have no effect on this engine.
QList<FieldError> checkIgnoredSettings(const JobSpec& spec, EngineKind engine);

} // namespace ty
