#pragma once

#include "app/server/engines/remote/RemoteEngine.h"
#include "app/server/engines/slurm/SlurmSubmission.h"

#include <QDeadlineTimer>

namespace ty::server {

/// Gives the jobs that have been handed to an engine to sbatch, one after the other, and never one twice.
class Submitter : public QObject {
public:
    Submitter(RemoteEngine& engine, SlurmConnection& connection);

    void wake() { m_wakeup.request(); }
    bool isIdle() const { return m_current.isEmpty() && !nextDue(); }
    /// While a submission is under way, a query that does not show the job says nothing about it.
    bool isUnderWay(const QString& id) const { return m_current == id; }
    /// A query has not shown a job that has no id yet. Gives whether Slurm is now known not to have it.
    bool noteAbsence(const Job& job);

private:
    /// What is left open by a call of sbatch that gave no id.
    struct UnconfirmedSubmit {
        int absences = 0;
        bool needsProof = true; ///< Slurm may have the job, and only its listing can tell.
        QDeadlineTimer rest{0};
        QDeadlineTimer sbatchMayRun{0};
        bool startsOver = false;
    };

    Async<> run();
    const AttemptOrder* nextDue() const;
    Async<Result<slurm::Receipt>> submit(AttemptOrder order);
    void take(const Job& sent, const Result<slurm::Receipt>& receipt);

    RemoteEngine& m_engine;
    SlurmConnection& m_connection;
    Wakeup m_wakeup;
    QString m_current;
    QHash<QString, UnconfirmedSubmit> m_unconfirmed; ///< By tag.
};

} // namespace ty::server
