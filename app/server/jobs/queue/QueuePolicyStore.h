#pragma once

#include "app/server/storage/Database.h"
#include "models/domain/queue/QueueRules.h"

namespace ty::server {

/// The stored rules of each cluster's queue.
class QueuePolicyStore : public QObject {
    Q_OBJECT

public:
    explicit QueuePolicyStore(Database& database);

    QueueRules rules(const QString& cluster = localCluster) const { return m_rules.value(cluster.toLower()); }
    void change(const QString& cluster, const std::function<void(QueueRules&)>& edit);
    /// Renames the project's quotas. An empty `after` removes them, for a project that has been deleted.
    void renameProject(const QString& before, const QString& after);

signals:
    /// Before the commit.
    void changed();

private:
    void load();

    Database& m_database;
    QHash<QString, QueueRules> m_rules;
};

} // namespace ty::server
