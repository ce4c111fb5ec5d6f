#pragma once

#include "app/server/engines/slurm/SlurmConnection.h"
#include "app/server/engines/slurm/SlurmSubmission.h"
#include "app/server/jobs/lifecycle/Parts.h"

#include <QDeadlineTimer>

namespace ty::server {

/// Gives a site's queued jobs to Slurm, one after the other, and never one twice.
class Submitter : public QObject {
    Q_OBJECT

public:
    Submitter(const ClusterParts& parts, SlurmConnection& connection) : m_parts(parts), m_connection(connection) {}

    /// Starts on the next job, unless one is under way.
    void proceed();
    /// While it is, a query that does not show the job says nothing about it.
    bool isUnderWay(const QString& id) const { return m_current == id; }
    /// A query has not shown a job that has no id yet. Gives whether Slurm is now known not to have it.
    bool noteAbsence(const Job& job);

private:
    /// What is left open by a call of sbatch that gave no id.
    struct UnconfirmedSubmit {
        int absences = 0;
        bool needsProof = true; ///< Slurm may have the job, and only its listing can tell.
        QDeadlineTimer rest{0};
        QDeadlineTimer mayStillRun{0}; ///< sbatch
        bool startsOver = false;
    };

    bool isDue(const Job& job) const;
    Result<SlurmSubmission> prepare(Job& job);
    void send(const SlurmSubmission& submission);
    void take(const Job& sent, const Result<slurm::Receipt>& receipt);
    void explain(Job& job, const Reason& reason);

    const ClusterParts& m_parts;
    SlurmConnection& m_connection;
    QString m_current;
    QHash<QString, UnconfirmedSubmit> m_doubts; ///< By tag.
};

} // namespace ty::server
