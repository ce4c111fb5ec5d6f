#include "app/server/jobs/RuleBook.h"

#include "app/server/store/StoredDocument.h"

namespace ty::server {

RuleBook::RuleBook(Database& database) : m_database(database)
{
    load();
    connect(&database, &Database::rolledBack, this, &RuleBook::load);
}

void RuleBook::load()
{
    m_rules = storedDocuments<QueueRules>(
                  m_database.read("SELECT document FROM queue_rules WHERE cluster = ?", {localCluster}))
                  .value(0);
}

void RuleBook::change(const std::function<void(QueueRules&)>& edit)
{
    edit(m_rules);
    m_database.write("INSERT OR REPLACE INTO queue_rules VALUES (?, ?)", {localCluster, toJson(m_rules)});
    emit changed();
}

} // namespace ty::server
