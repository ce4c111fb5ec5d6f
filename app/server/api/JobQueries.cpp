#include "app/server/api/JobQueries.h"

#include "app/common/protocol/Checkpoints.h"
#include "models/core/Background.h"

namespace ty::server {

QList<Checkpoint> checkpointsOf(const Job& job, const Account& account)
{
    QList<Checkpoint> checkpoints;
    for (const run::FoundCheckpoint& found : account.checkpointsOf(job).all) {
        const bool isSettled = !holdsResources(job.status()) || found.changedMs <= run::wallClockMs() - run::settleMs;
        checkpoints << Checkpoint{checkpointName(job, fromUtf8(found.path)),
                                  fromUtf8(found.path),
                                  found.bytes,
                                  fromEpochMs(found.modifiedNs / 1'000'000),
                                  isSettled,
                                  found.isComplete};
    }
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
