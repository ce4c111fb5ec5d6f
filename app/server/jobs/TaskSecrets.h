#pragma once

#include "app/runner/format/Launch.h"
#include "app/server/library/LibraryService.h"
#include "models/domain/CommandLine.h"

namespace ty::server {

/// Whether a task of this spec gets any.
bool hasSecrets(const JobSpec& spec);

/// The values of the spec's sensitive parameters and its shell's variables, encrypted. Empty if it has neither.
QByteArray sealParameters(const JobSpec& spec, const Vault& vault);

/// For the stored spec of the job `id`, which has the shell's variables sealed.
JobSpec withShellOf(const QString& id, JobSpec spec);
/// Nothing if `sealed` has none, or its key is gone.
std::optional<CallerShell> unsealShell(const QByteArray& sealed, const Vault& vault);

/// What a runner needs and its run folder must not hold. `spec` is masked, and `sealed` is from sealParameters().
/// An error names the field that cannot be filled.
Result<run::Secrets> secretsFor(const JobSpec& spec, const QByteArray& sealed, const JobFolders& folders,
                                const LibraryService& library, const QString& member);

} // namespace ty::server
