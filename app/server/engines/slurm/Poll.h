#pragma once

#include "app/server/engines/Engine.h"
#include "app/server/engines/remote/ClusterAccount.h"
#include "app/server/engines/slurm/Replies.h"
#include "app/server/host/JobFiles.h"

// One look at all of a cluster's jobs: at most one query to Slurm, and a few round trips for their files.

namespace ty::server {

/// What is known of one unfinished job on a cluster.
struct Observation {
    Job job; ///< As it was when the poll began.
    ExternalFiles external;
    std::optional<slurm::Record> record; ///< From this poll's query, or else from an earlier one.
    bool isForgotten = false;            ///< Slurm's listing does not have it.
    std::optional<Time> cancelledAt;

    // Found anew in each poll.
    bool wasRead = false;
    QString claimedBy; ///< The Slurm job that runs the batch script.
    Time claimedAt;
    QString output; ///< The end of what the batch script itself has printed.
    QList<TaskReport> reports;
    QList<bool> hasRunner;
    Time lastSignOfLife;
    bool isCaughtUp = true;
    bool grew = false;

    bool isOver() const { return isForgotten || (record && record->isOver()); }
};

struct Poll {
    bool queries = false;
    QList<Observation> observations;
    QList<AttemptHandle> handles;

    CommandResult query;
    QList<slurm::Record> records;
    QList<AttemptHandle> releasable; ///< Those of which Slurm has nothing left.
    bool wasCutOff = false;
};

/// Also carries out what the jobs' status asks for: Stop and Pause. It blocks.
Poll makePoll(Poll poll, const ClusterAccount& account, const JobFiles& files);

/// What stays the same for a plain sbatch job, also while the tasks of its array start.
QString identityOf(const slurm::Record& record);

} // namespace ty::server
