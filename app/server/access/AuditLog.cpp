#include "app/server/access/AuditLog.h"

#include "app/server/storage/StoredDocument.h"

namespace ty::server {

void AuditLog::add(const Caller& caller, const QString& action, const QString& subject, const QString& message)
{
    m_database.write("INSERT INTO audit (document) VALUES (?)",
                     {toJson(AuditEntry{now(), caller.member, caller.isSignIn ? QString() : caller.token, action,
                                        subject, message})});
    if (std::exchange(m_isAnnouncing, true))
        return;
    m_database.committed().then(this, [this](const Result<>&) {
        m_isAnnouncing = false;
        emit grew();
    });
}

Page<AuditEntry> AuditLog::list(qint64 before, int limit) const
{
    const QList<Database::Row> rows = m_database.read(
        "SELECT document, number FROM audit WHERE number < ? ORDER BY number DESC LIMIT ?", {before, limit + 1});
    return storedPage<AuditEntry>(rows, limit);
}

void auditJob(AuditLog& log, const Caller& caller, const QString& action, const Job& job, const QString& message)
{
    log.add(caller, action, job.id,
            message.arg(Tr::tr("the job %1 of %2").arg(inQuotes(job.spec.name), inQuotes(job.spec.project))));
}

} // namespace ty::server
