#pragma once

#include "app/common/protocol/Launch.h"

// On Slurm, a task's launch file has the variables of the batch script, which its set-up lines may have given a secret.
// There a mark stands for the secret, and the task or a session puts it back from the secrets that it is sent.
namespace ty::runner {

void markSecretsIn(run::Variables& variables, const run::Secrets& secrets);
void restoreSecretsIn(run::Variables& variables, const run::Secrets& secrets);
/// The same in the variables of this process.
void restoreOwnSecrets(const run::Secrets& secrets);

} // namespace ty::runner
