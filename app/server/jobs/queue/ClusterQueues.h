#pragma once

#include "app/server/jobs/queue/QueueService.h"

namespace ty::server {

/// Shows any cluster's queue, and changes the order of those that keep their own.
class ClusterQueues : public QObject {
    Q_OBJECT

public:
    ClusterQueues(Database& database, JobRepository& repository, const QueueService& own, EngineRegistry& engines)
        : m_database(database), m_repository(repository), m_own(own), m_engines(engines)
    {
    }

    /// As the member may see it.
    Async<Result<Queue>> view(Owner owner, Member member, QString cluster, qsizetype limit);

    struct Move {
        QString cluster;
        QString job; ///< Jobs go by Trainyard's ids, or by the cluster's own.
        QueueMove where;
        std::optional<bool> isUrgent; ///< Is kept with the job if the move works, for its later attempts.
    };
    /// As the member's own account, so the cluster decides what is allowed. It goes on if its owner is destroyed.
    Call<> move(const Member& member, const Move& move);

signals:
    void changed();

private:
    QList<Job> jobsOn(const QString& cluster) const;
    Result<QString> schedulerIdOf(const Member& member, const Engine& engine, const QString& job) const;
    Async<Result<>> reorder(Member member, Move move);

    Database& m_database;
    JobRepository& m_repository;
    const QueueService& m_own;
    EngineRegistry& m_engines;
};

} // namespace ty::server
