#pragma once

#include "app/server/engines/slurm/Poll.h"
#include "app/server/engines/slurm/SlurmConnection.h"
#include "app/server/engines/slurm/Submitter.h"

#include <QElapsedTimer>

namespace ty::server {

/// Looks after the jobs of one site: has them handed over, makes the polls, and tells the repository and the tracker.
class SlurmReconciler : public TaskReporter {
    Q_OBJECT

public:
    SlurmReconciler(const ClusterParts& parts, SlurmConnection& connection, QObject* parent);

    /// A job of this site has changed, and may have new orders.
    void noteChange(const Job& job);

private:
    void noteState();
    void markStale(bool isStale);
    void tick();
    bool isQueryDue(bool hasWork) const;
    void startPoll(Poll poll);
    void take(const Poll& poll);
    void follow(const Observation& observation, bool wasQueried);
    void removeFolders(const QList<ClusterRemoval>& removals);

    const ClusterParts& m_parts;
    SlurmConnection& m_connection;
    Submitter m_submitter;
    QTimer m_timer;
    QElapsedTimer m_sinceQuery;
    int m_failedQueries = 0;
    bool m_isLooking = false;
    bool m_isWanted = false;            ///< Another round, as soon as this one is over.
    QHash<QString, Observation> m_last; ///< By job.
    QSet<QString> m_removing;
};

} // namespace ty::server
