#pragma once

#include "app/server/engines/slurm/Poll.h"
#include "app/server/engines/slurm/Submitter.h"

#include <QElapsedTimer>

namespace ty::server {

/// Keeps Slurm in line with an engine's orders: has the jobs submitted, polls, and reports what it finds.
class SlurmReconciler : public QObject {
public:
    SlurmReconciler(RemoteEngine& engine, SlurmConnection& connection);

    bool takesJob() const { return m_connection.status().state == ClusterState::Ready && m_submitter.isIdle(); }

private:
    Async<> run();
    void noteConnection();
    void markStale(bool isStale);
    Poll planPoll() const;
    Observation lastKnown(const AttemptOrder& order) const;
    bool isQueryDue(bool hasWork) const;
    Async<> poll(Poll planned);
    void take(const Poll& poll);
    void follow(const Observation& observation, bool wasQueried);
    Async<> removeFolders(QList<AttemptHandle> handles);

    RemoteEngine& m_engine;
    SlurmConnection& m_connection;
    Submitter m_submitter;
    Wakeup m_wakeup;
    QElapsedTimer m_sinceQuery;
    int m_failedQueries = 0;
    QHash<QString, slurm::Record> m_records; ///< Of the last query, by their identities.
    QHash<QString, Observation> m_last;      ///< By job.
    QSet<QString> m_removing;
};

} // namespace ty::server
