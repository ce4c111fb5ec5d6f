#pragma once

#include "models/domain/job/Job.h"

// A workspace is a job of the template `workspace`, which only waits while someone works in it by hand.
namespace ty {

inline constexpr QLatin1String workspaceTemplate("workspace");

/// A workspace with the job's code, results, data, variables and environment, and with the compute of one of its tasks.
JobSpec workspaceFor(const Job& job);

} // namespace ty
