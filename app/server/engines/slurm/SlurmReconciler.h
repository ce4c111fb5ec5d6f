#pragma once

#include "app/server/engines/slurm/Submitter.h"
#include "app/server/engines/slurm/Poll.h"
#include "app/server/engines/slurm/SlurmConnection.h"

#include <QElapsedTimer>

namespace ty::server {

/// Looks after the jobs of one site: has them handed over, makes the rounds, and tells the ledger and the tracker.
class SlurmWatch : public TaskReporter {
    Q_OBJECT

public:
    SlurmWatch(const ClusterParts& parts, SlurmSite& site, QObject* parent);

    /// A job of this site has changed, and may have new orders.
    void noteChange(const Job& job);

private:
    void noteState();
    void markStale(bool isStale);
    void tick();
    bool isQueryDue(bool hasWork) const;
    void startRound(Round round);
    void take(const Round& round);
    void follow(const Sighting& sighting, bool wasQueried);
    void removeFolders(const QList<ClusterRemoval>& removals);

    const ClusterParts& m_parts;
    SlurmSite& m_site;
    HandOver m_handOver;
    QTimer m_timer;
    QElapsedTimer m_sinceQuery;
    int m_failedQueries = 0;
    bool m_isLooking = false;
    bool m_isWanted = false;         ///< Another round, as soon as this one is over.
    QHash<QString, Sighting> m_last; ///< By job.
    QSet<QString> m_removing;
};

} // namespace ty::server
