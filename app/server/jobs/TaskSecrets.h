#pragma once

#include "app/runner/format/Launch.h"
#include "app/server/library/LibraryService.h"
#include "models/domain/CommandLine.h"

namespace ty::server {

/// Whether a task of this spec gets any.
bool hasSecrets(const JobSpec& spec);

/// The values of the spec's sensitive parameters and its shell's variables, encrypted. Empty if it has neither.
QByteArray sealParameters(const JobSpec& spec, const Vault& vault);

/// What a runner needs and its run folder must not hold. `spec` is masked, and `sealed` is from sealParameters().
/// An error names the field that cannot be filled.
Result<run::Secrets> secretsFor(const JobSpec& spec, const QByteArray& sealed, const JobFolders& folders,
                                const LibraryService& library, const QString& member);

} // namespace ty::server
