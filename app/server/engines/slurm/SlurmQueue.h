#pragma once

#include "app/server/engines/remote/SharedRefresh.h"
#include "app/server/engines/slurm/Reorder.h"
#include "app/server/engines/slurm/SlurmConnection.h"
#include "app/server/jobs/lifecycle/Parts.h"

#include <QDeadlineTimer>

namespace ty::server {

slurm::Rights rightsAt(const SlurmConnection& connection);

/// Changes nice values until Slurm's order is as `move` says, in which jobs go by Slurm's ids. Gives everybody's jobs
/// as they are afterwards. If any other of the jobs `behind` waits, the job goes just behind the last of them instead.
/// It blocks.
Result<QList<slurm::Record>> moveInLine(const ClusterAccount& account, const slurm::Rights& rights, const QString& id,
                                        QueueMove move, const QStringList& behind = {});
/// Slurm's ids of the site's urgent jobs that wait.
QStringList urgentJobsAt(const ClusterParts& parts, const SlurmConnection& connection);

/// Slurm's own queue and nodes, as one site sees them. However many ask, Slurm is asked once in a poll interval.
class SlurmQueue : public QObject {
    Q_OBJECT

public:
    using Done = std::function<void(const Result<>&)>;

    SlurmQueue(const ClusterParts& parts, SlurmConnection& connection, QObject* parent)
        : QObject(parent), m_parts(parts), m_connection(connection)
    {
    }

    /// Calls back once queue() and the site's nodes are up to date, unless `owner` is gone by then. The site must have
    /// its files.
    void refresh(QObject* owner, const Done& done);
    Queue queue(const Member& reader, qsizetype limit) const;

    /// A job goes by Trainyard's id or by Slurm's. With `followsUrgent`, `move` counts only if no other job is urgent.
    Result<> move(const Member& member, const QString& job, QueueMove move, bool followsUrgent, QObject* owner,
                  const Done& done);

signals:
    void moved();

private:
    QHash<QString, Job> knownJobs() const;
    slurm::Rights rightsOf(const Member& member) const;
    Result<QString> slurmIdOf(const Member& member, const QString& job) const;

    const ClusterParts& m_parts;
    SlurmConnection& m_connection;
    QList<slurm::Record> m_records;
    Time m_at;
    SharedRefresh m_refresh;
};

} // namespace ty::server
