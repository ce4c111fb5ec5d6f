#pragma once

#include "models/client/Api.h"

namespace ty {

/// Hears what the submission is busy with, as a phrase for the user.
using SubmitProgress = std::function<void(const QString&)>;

/// Checks the job, uploads its code if it has any, and creates it. A reply that is lost never doubles the job.
Call<Job> submitJob(Api& api, const JobSpec& spec, const QString& folder = {}, const SubmitProgress& progress = {});

/// The same, under the first free name from the spec's own on, also when others submit at the same moment.
Call<Job> submitUnderFreeName(Api& api, const JobSpec& spec, const QString& folder = {},
                              const SubmitProgress& progress = {});

} // namespace ty
