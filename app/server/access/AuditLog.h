#pragma once

#include "app/server/access/Caller.h"
#include "app/server/storage/Database.h"
#include "models/domain/access/Access.h"
#include "models/domain/job/Job.h"

namespace ty::server {

/// Who has done what. An entry is stored in the transaction of its change, and is never changed or removed.
class AuditLog : public QObject {
    Q_OBJECT

public:
    explicit AuditLog(Database& database) : m_database(database) {}

    void add(const Caller& caller, const QString& action, const QString& subject, const QString& message);
    /// Newest first.
    Page<AuditEntry> list(qint64 before, int limit) const;

signals:
    void grew();

private:
    Database& m_database;
    bool m_isAnnouncing = false;
};

/// %1 in the message stands for the job and its project.
void auditJob(AuditLog& log, const Caller& caller, const QString& action, const Job& job, const QString& message);

} // namespace ty::server
