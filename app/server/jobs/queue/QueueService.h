#pragma once

#include "app/server/jobs/queue/Estimator.h"
#include "models/domain/queue/Queue.h"

namespace ty::server {

/// Shows the queue and the nodes, and puts the queue in the order that admins want.
class QueueService : public QObject {
    Q_OBJECT

public:
    QueueService(Database& database, JobRepository& repository, const QueuePolicyStore& rules, Dispatcher& dispatcher,
                 const Estimator& estimator);

    /// Takes what is needed now. The function that it gives works out the forecast, and belongs on a worker thread.
    std::function<Queue()> view(qsizetype limit) const;
    NodeReport node() const;
    /// The cluster's quotas, with what is used of them.
    QList<Quota> quotas(const QString& cluster) const;
    /// The queue of a Kubernetes cluster, which has no forecast.
    Queue viewOf(const ClusterStatus& cluster, qsizetype limit) const;

    /// These two are relative to the order at that moment, so moves by several admins always add up to an order.
    Result<Job> move(const QString& id, const QueueMove& move, const QString& admin);
    Result<Job> setUrgent(const QString& id, bool isUrgent, const QString& admin);

signals:
    /// The order or the rules, once they are stored.
    void changed();

private:
    Result<qsizetype> placeOf(const QString& id, const QString& cluster) const;
    Result<Job> put(const QString& cluster, qsizetype from, qsizetype to, bool isUrgent, const QString& admin);
    void announce();

    Database& m_database;
    JobRepository& m_repository;
    const QueuePolicyStore& m_rules;
    Dispatcher& m_dispatcher;
    const Estimator& m_estimator;
};

} // namespace ty::server
