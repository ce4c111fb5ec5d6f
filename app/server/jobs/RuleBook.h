#pragma once

#include "app/server/store/Database.h"
#include "models/domain/QueueRules.h"

namespace ty::server {

/// The stored rules of the queue.
class RuleBook : public QObject {
    Q_OBJECT

public:
    explicit RuleBook(Database& database);

    const QueueRules& rules() const { return m_rules; }
    void change(const std::function<void(QueueRules&)>& edit);

signals:
    /// Before the commit.
    void changed();

private:
    void load();

    Database& m_database;
    QueueRules m_rules;
};

} // namespace ty::server
