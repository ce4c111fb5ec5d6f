#pragma once

#include "models/client/api/Api.h"

namespace ty {

/// Hears what the submission is busy with, as a phrase for the user.
using SubmitProgress = std::function<void(const QString&)>;

/// For a server on another computer, which cannot look at `folder`: names the project there as the job's code, or else
/// the code of the member's own template.
JobSpec withCodeToUpload(JobSpec spec, const Library& library, const Member& member, const QString& folder);

/// Checks the job, uploads its code if it has any, and creates it. A reply that is lost never doubles the job. `folder`
/// is where it is submitted, whose project is its code unless it has any.
Call<Job> submitJob(Api& api, const JobSpec& spec, const QString& folder = {}, const SubmitProgress& progress = {});

/// The same, under the first free name from the spec's own on, also when others submit at the same moment.
Call<Job> submitUnderFreeName(Api& api, const JobSpec& spec, const QString& folder = {},
                              const SubmitProgress& progress = {});

} // namespace ty
