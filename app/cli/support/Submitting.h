#pragma once

#include "app/cli/support/Command.h"
#include "app/cli/support/KeyOptions.h"
#include "models/domain/library/Library.h"

namespace ty::cli {

/// The options and the ending that `submit` and `run` share.
struct Submitting {
    const bool& dryRun;
    const bool& follow;
    const bool& json;
    KeyOptions placeKeys;

    static Submitting declare(Command& command);
    /// What --cluster and Slurm's options say.
    Result<JobSpec> placement() const;
    enum class Naming { AsGiven, FirstFree };
    Result<int> submit(Session& session, JobSpec spec, const QString& folder, Naming naming) const;
};

/// As much of the library as it takes to tell where this job would run. Empty if the server does not answer.
Library libraryFor(Session& session, const JobSpec& spec);
/// Makes a job that says nothing of GPUs ask for as many as CUDA_VISIBLE_DEVICES names here, and prints a note.
JobSpec withVisibleGpus(JobSpec spec);

} // namespace ty::cli
