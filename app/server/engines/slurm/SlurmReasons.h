#pragma once

#include "app/server/engines/slurm/Replies.h"
#include "models/domain/job/JobStatus.h"

namespace ty::server::slurm {

Reason whyPending(const Record& job);

/// The state in which a job has ended, going by the last lines that Slurm wrote into its output. Empty if they name
/// none.
QString stateInOutput(const QString& output);

/// Why Slurm itself has ended a job that is in this state. Nothing if the job ended by its own doing.
std::optional<Reason> whyEnded(const QString& state, const QString& output);

/// For a command that has failed with these errors.
QString controllerSilence(const QString& errors);

} // namespace ty::server::slurm
