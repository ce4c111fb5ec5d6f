#include "app/server/backup/Settling.h"

#include "app/server/jobs/actions/JobTrash.h"
#include "app/server/storage/StoredDocument.h"
#include "app/server/usage/UsageLog.h"
#include "models/core/Text.h"

namespace ty::server {
class RestoredJobs {
public:
    static void stop(JobRepository& repository, const Job& job, const QString& why, Time time)
    {
        repository.apply(next(job, command::End{JobStatus::Stopped, {ReasonCode::Stopped, why}}, {time}));
    }
};

namespace {

/// Gives how many it has stopped. What a cluster has goes on there, and is followed to its end.
int stopUnfinished(JobRepository& repository, Time madeAt)
{
    int stopped = 0;
    for (Job job : repository.startedHere() + repository.waiting() + repository.onClusters()) {
        Attempt& attempt = job.current();
        // Slurm keeps a waiting job by itself, but the pods of one would be made anew.
        if (!attempt.schedulerId.isEmpty() && (attempt.handedAt || attempt.status != JobStatus::Queued)) {
            attempt.wasRestored = true;
            repository.save(job);
            continue;
        }
        const QString why = attempt.status == JobStatus::Queued
                                ? Tr::tr("It was waiting when the restored backup was made. Activate queues it again.")
                                : Tr::tr("It was running when the restored backup was made. Activate goes on from its "
                                         "checkpoints.");
        attempt.pauseRequested = false;
        attempt.stoppedWithSweep = !job.group.isEmpty();
        RestoredJobs::stop(repository, job, why, madeAt);
        ++stopped;
    }
    return stopped;
}

/// The job that a restore is for may well be in there, and past its time.
void renewTrash(JobStore& store)
{
    for (Job job : store.list({.limit = std::numeric_limits<int>::max() - 1, .deleted = true}).items) {
        job.purgeAt = now() + JobTrash::keptFor();
        store.updatePlace(job);
    }
}

/// Gives the members whom it has disabled, since only the backup knows them.
QStringList keepPresentAccess(Database& restored, const QString& present)
{
    const auto presentRows = [&present](const char* sql) { return Database::readApart(present, sql, {}).value_or({}); };
    restored.write("DELETE FROM tokens");
    for (const Database::Row& row :
         presentRows("SELECT digest, document, sealed FROM tokens WHERE json_valid(document)"))
        restored.write("INSERT INTO tokens (digest, document, sealed) VALUES (?, ?, ?)", row);

    QStringList disabled;
    for (Member member : storedDocuments<Member>(restored.read("SELECT document FROM members"))) {
        if (!std::exchange(member.disabled, true))
            disabled << member.name;
        restored.write("UPDATE members SET document = ? WHERE name = ?", {toJson(member), member.name});
    }
    for (const Database::Row& row :
         presentRows("SELECT name, document, password FROM members WHERE json_valid(document)")) {
        restored.write("INSERT OR REPLACE INTO members (name, document, password) VALUES (?, ?, ?)", row);
        disabled.removeAll(row[0].toString());
    }
    return disabled;
}

} // namespace

Result<QStringList> settleRestored(Database& restored, const QString& present, const JobFiles& files, Time madeAt)
{
    JobStore store(restored);
    JobRepository repository(restored, store, files);
    const UsageLog usage(restored, repository);
    QStringList notes;
    if (const int stopped = stopUnfinished(repository, madeAt); stopped > 0)
        notes << Tr::tr("%1 had not ended at the backup. Such jobs now read Stopped, and Activate starts them again.")
                     .arg(counted(stopped, Tr::tr("job"), Tr::tr("jobs")));
    renewTrash(store);
    restored.write("DELETE FROM batches");
    restored.write("DELETE FROM deliveries WHERE next_try IS NOT NULL");
    if (const QStringList disabled = keepPresentAccess(restored, present); !disabled.isEmpty())
        notes << Tr::tr("Nothing says who has been shut out since the backup, so these members are disabled until an "
                        "admin enables them: %1.")
                     .arg(disabled.join(", "));
    TRY(restored.commit());
    return notes;
}

} // namespace ty::server
