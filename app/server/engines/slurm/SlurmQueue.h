#pragma once

#include "app/server/engines/Engine.h"
#include "app/server/engines/remote/SharedRefresh.h"
#include "app/server/engines/slurm/Reorder.h"
#include "app/server/engines/slurm/SlurmConnection.h"

namespace ty::server {

slurm::Rights rightsAt(const SlurmConnection& connection);

/// Changes nice values until Slurm's order is as `move` says, in which jobs go by Slurm's ids. Gives everybody's jobs
/// as they are afterwards. If any other of the jobs `behind` waits, the job goes just behind the last of them instead.
/// It blocks.
Result<QList<slurm::Record>> moveInQueue(const ClusterAccount& account, const slurm::Rights& rights, const QString& id,
                                         QueueMove move, const QStringList& behind);

/// Slurm's own queue and nodes, as one account sees them. The cluster must be connected.
class SlurmQueue : public RemoteQueue {
public:
    explicit SlurmQueue(SlurmConnection& connection) : m_connection(connection) {}

    Call<> refresh();
    Queue view(const Member& reader, const QList<Job>& known, qsizetype limit) const override;
    Call<qsizetype> move(const Move& move, const QList<Job>& known) override;

private:
    Async<Result<>> fetch(Owner owner);
    Async<Result<qsizetype>> reorder(Owner owner, Move move, QList<Job> known);
    slurm::Rights rightsOf(const Member& member, const QList<Job>& known) const;

    SlurmConnection& m_connection;
    QList<slurm::Record> m_records;
    Time m_at;
    SharedRefresh m_refresh;
};

} // namespace ty::server
