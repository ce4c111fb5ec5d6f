#include "app/server/jobs/submit/JobSecrets.h"

#include "app/server/jobs/files/SealedFiles.h"
#include "app/server/jobs/submit/TaskSecrets.h"
#include "app/server/library/SealedSpec.h"
#include "models/domain/spec/Secrets.h"
#include "models/wire/Wire.h"

#include <QRegularExpression>

namespace ty::server {

Result<run::Secrets> JobSecrets::of(const Job& job) const
{
    run::Secrets secrets =
        TRY(secretsFor(job.spec, store.sealedSpec(job.id), files.foldersOf(job), library, job.owner));
    if (!job.spec.snapshot.isEmpty()) {
        const SealedFiles sealed = SealedFiles::of(files.snapshot(job.spec.snapshot), library.vault());
        if (!files.accounts->isTeam() || sealed.owner == job.owner)
            addSecretFiles(sealed, secrets);
    }
    return secrets;
}

Result<AttemptInputs> JobSecrets::inputsOf(const Job& job) const
{
    AttemptInputs inputs{TRY(of(job))};
    if (!job.capabilities().isRemote)
        return inputs;
    inputs.unmaskedSpec = unmasked(job.spec, unsealSpec(store.sealedSpec(job.id), library.vault()).value_or(JobSpec{}));
    if (job.spec.isUrgent())
        inputs.urgentAhead = urgentIdsAmong(repository.waiting(job.spec.cluster));
    static const QRegularExpression folder(R"(/jobs/(j-[0-9a-f]+))");
    for (const QRegularExpressionMatch& match : folder.globalMatch(QString::fromUtf8(toJson(job.spec)))) {
        const std::optional<Job> other = repository.find(match.captured(1));
        if (other && other->owner == job.owner && other->id != job.id && !inputs.readableJobs.contains(other->id))
            inputs.readableJobs << other->id;
    }
    return inputs;
}

} // namespace ty::server
