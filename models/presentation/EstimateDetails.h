#pragma once

#include "models/domain/job/Estimate.h"
#include "models/presentation/JobDetails.h"

namespace ty {

/// For a person to read. `status` is unset for a job that has not been created.
QList<Detail> estimateDetails(const Estimate& estimate, std::optional<JobStatus> status, Time at = now());

} // namespace ty
