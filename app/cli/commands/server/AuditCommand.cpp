#include "app/cli/support/Command.h"
#include "models/client/api/Pages.h"

namespace ty::cli {

void declareAudit(Command command)
{
    command.runs([&limit = command.text("--limit N", "How many to list (default 100)"),
                  &json = command.json()](Session& session) -> Result<int> {
        const int most = TRY(optionValue("--limit", limit, parseCount, 100));
        const auto page = [&session](const QString& cursor) { return session.api().audit(cursor); };
        const QList<AuditEntry> entries = TRY(session.ask(allPages<AuditEntry>(page, most)));
        QList<QStringList> rows{{"TIME", "MEMBER", "TOKEN", "ACTION", "WHAT"}};
        for (const AuditEntry& entry : entries)
            rows << QStringList{timeText(entry.time), entry.member, orDash(entry.token), entry.action, entry.message};
        printTableOrJson(json, entries, rows);
        return 0;
    });
}

} // namespace ty::cli
