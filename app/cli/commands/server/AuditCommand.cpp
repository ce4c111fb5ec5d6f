#include "app/cli/support/Command.h"
#include "app/cli/support/Output.h"
#include "models/client/api/Pages.h"

namespace ty::cli {

void declareAudit(Command command)
{
    command.runs([&limit = command.text("--limit", "How many to list (default 100)"),
                  &json = command.json()](Session& session) -> Result<int> {
        const Result<int> most = optionValue("--limit", limit, parseCount, 100);
        const auto page = [&session](const QString& cursor) { return session.api().audit(cursor); };
        const Result<QList<AuditEntry>> entries = most ? session.ask(allPages<AuditEntry>(page, *most)) : most.error();
        if (!entries)
            return entries.error();
        QList<QStringList> rows{{"TIME", "MEMBER", "TOKEN", "ACTION", "WHAT"}};
        for (const AuditEntry& entry : *entries)
            rows << QStringList{timeText(entry.time), entry.member, entry.token.isEmpty() ? "-" : entry.token,
                                entry.action, entry.message};
        json ? printJson(*entries) : printTable(rows);
        return 0;
    });
}

} // namespace ty::cli
