#pragma once

#include "app/common/protocol/Launch.h"
#include "app/server/jobs/files/SealedFiles.h"
#include "app/server/library/LibraryService.h"
#include "app/server/library/SealedSpec.h"
#include "models/domain/launch/CommandLine.h"

namespace ty::server {

/// The text as JSON escapes it, without the quotation marks.
QByteArray asInJson(const QString& text);

/// Empty for a job that is gone, or is another member's.
JobSpec sealedSpecOf(const QString& id, const Member& member, const JobStore& store, const Vault& vault);

/// A masked spec as the job `id` stores it, which has sealed values or files.
JobSpec withSealedIn(const QString& id, JobSpec spec);

/// Those in the set-up lines of the job's cluster.
QStringList secretsOfCluster(const JobSpec& spec, const LibraryService& library);

/// What a runner needs and its run folder must not hold. `spec` is masked, and `sealed` is from sealSpec().
/// An error names the field that cannot be filled.
Result<run::Secrets> secretsFor(const JobSpec& spec, const QByteArray& sealed, const JobFolders& folders,
                                const LibraryService& library, const QString& member);
/// Adds the files by their paths in the job's copy. The secrets in them are masked in the log too.
void addSecretFiles(const SealedFiles& files, run::Secrets& secrets);

} // namespace ty::server
