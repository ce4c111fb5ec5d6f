#pragma once

#include "models/domain/spec/JobSpec.h"

// What a job gets of the shell that submits it.

namespace ty {

/// Without what belongs to the login session, the terminal, a scheduler or Trainyard itself.
QStringList withoutSession(const QStringList& variables);

/// What may go to another machine or into a container: training settings that hold no secret and no path.
CallerShell portablePart(const CallerShell& shell);

/// The venv or the conda environment that is active. If both are, the one that comes first on PATH.
std::optional<Environment> activeEnvironment(const CallerShell& shell);

/// Decides what a resolved job keeps of its shell. `sharesDisk` says whether it runs where the shell's paths hold.
/// A job that has chosen no environment gets the active one, and any other gets none of that.
JobSpec withShellSettled(JobSpec spec, bool hasChosenEnvironment, bool sharesDisk);

} // namespace ty
