#pragma once

#include "app/common/protocol/Launch.h"
#include "app/server/host/Account.h"
#include "app/server/host/JobFiles.h"

// The part of a launch that the runner does not leave to the task: data, exports, the container, and their tools.
namespace ty::server {

/// `compute` is what a container may use.
void addProvisions(run::Launch& launch, const Job& job, const Compute& compute, const JobFiles& files,
                   const Account& account);

/// The environment.yml of a ready environment. Empty if there is no such one.
QByteArray readyRecipeOf(const Environment& environment);

/// A launch that only describes one source, for the runner's `source` verb.
run::Launch launchForSource(const DataSource& source, const Account& account);

/// The git repository of a job's `code`, as a source that the runner can fetch.
DataSource codeAsSource(const GitRepository& repository);

/// The outside programs that the spec needs and this computer lacks.
QList<FieldError> missingTools(const JobSpec& spec, const Account& account);

} // namespace ty::server
