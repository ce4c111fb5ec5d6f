#include "app/server/jobs/queue/QueuePolicyStore.h"

#include "app/server/storage/StoredDocument.h"

namespace ty::server {

QueuePolicyStore::QueuePolicyStore(Database& database) : m_database(database)
{
    load();
    connect(&database, &Database::rolledBack, this, &QueuePolicyStore::load);
}

void QueuePolicyStore::load()
{
    m_rules.clear();
    for (const Database::Row& row : m_database.read("SELECT document, cluster FROM queue_rules"))
        m_rules[row[1].toString()] = storedDocuments<QueueRules>({row}).value(0);
}

void QueuePolicyStore::change(const QString& cluster, const std::function<void(QueueRules&)>& edit)
{
    QueueRules& rules = m_rules[cluster.toLower()];
    edit(rules);
    m_database.write("INSERT OR REPLACE INTO queue_rules VALUES (?, ?)", {cluster.toLower(), toJson(rules)});
    emit changed();
}

void QueuePolicyStore::renameProject(const QString& before, const QString& after)
{
    const auto isIts = [&before](const Quota& quota) {
        return quota.scope == QuotaScope::Project && quota.name == before;
    };
    for (const QString& cluster : m_rules.keys()) {
        if (before == after || std::ranges::none_of(m_rules[cluster].quotas, isIts))
            continue;
        change(cluster, [&](QueueRules& rules) {
            if (after.isEmpty())
                rules.quotas.removeIf(isIts);
            else
                std::ranges::find_if(rules.quotas, isIts)->name = after;
        });
    }
}

} // namespace ty::server
