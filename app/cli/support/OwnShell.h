#pragma once

#include "models/domain/spec/JobSpec.h"

namespace ty::cli {

/// This process's umask and variables, less those of the login session. It says which it cannot pass on.
CallerShell ownShell();

/// For a job that says nothing of GPUs: it asks for as many as CUDA_VISIBLE_DEVICES names here, and this says so.
JobSpec withVisibleGpus(JobSpec spec);

} // namespace ty::cli
