#pragma once

#include "app/server/engines/slurm/Replies.h"
#include "models/domain/queue/Queue.h"

#include <QSet>

// A job's priority is what Slurm works out for it, less its nice value. Any user may give their own jobs a nice value
// from 0 up, and an operator may give any job any.

namespace ty::server::slurm {

struct Rights {
    QString user;
    bool isOperator = false;

    QSet<QString> othersJobs; ///< Slurm's ids of the jobs that the member has no say over in Trainyard.

    /// Slurm would let the member move or pass it, only because its owner shares their account.
    bool mustYieldTo(const Record& job) const { return job.user == user && othersJobs.contains(job.id); }
    /// A held job has no priority to change.
    bool mayMove(const Record& job) const
    {
        return (isOperator || job.user == user) && job.priority > 0 && !mustYieldTo(job);
    }
};

struct NiceChange {
    QString id;
    qint64 nice = 0;

    bool operator==(const NiceChange&) const = default;
};

/// What puts the job where `move` says, in which jobs go by Slurm's ids. An ordinary user's steps count only their own
/// jobs. An error says why the rights do not reach.
Result<QList<NiceChange>> planMove(const QList<Record>& queue, const QString& id, const QueueMove& move,
                                   const Rights& rights);

} // namespace ty::server::slurm
