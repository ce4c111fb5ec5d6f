#include "app/server/api/JobQueries.h"

#include "models/core/Background.h"

namespace ty::server {

QList<Checkpoint> checkpointsOf(const Job& job, const Account& account)
{
    QList<Checkpoint> checkpoints;
    for (const run::CheckpointEntry& entry : account.checkpointsIn(job.checkpointFolder))
        checkpoints << Checkpoint{fromUtf8(entry.name), job.checkpointFolder + '/' + fromUtf8(entry.name), entry.bytes,
                                  fromEpochMs(entry.modifiedNs / 1'000'000),
                                  !holdsResources(job.status())
                                      || entry.changedMs <= run::wallClockMs() - run::settleMs};
    return checkpoints;
}

Call<QList<JobHeading>> findHeadings(const JobStore& store, const QStringList& projects,
                                     const std::function<bool(const JobHeading&)>& isWanted)
{
    return inBackground([read = store.headings(projects), isWanted] {
        Result<QList<JobHeading>> found = read();
        if (found)
            found->removeIf(std::not_fn(isWanted));
        return found;
    });
}

} // namespace ty::server
