#include "app/cli/Command.h"
#include "app/cli/Output.h"

namespace ty::cli {

void declareAudit(Command command)
{
    command.runs([&limit = command.text("--limit", "How many to list (default 100)"),
                  &json = command.json()](Session& session) -> Result<int> {
        const Result<int> most = optionValue("--limit", limit, parseCount, 100);
        if (const Result<> connected = most ? session.connect() : most.error(); !connected)
            return connected.error();
        QList<AuditEntry> entries;
        for (std::optional<QString> cursor = ""; cursor && entries.size() < *most;) {
            const Result<Page<AuditEntry>> page = session.api().audit(*cursor).wait();
            if (!page)
                return page.error();
            entries << page->items.mid(0, *most - entries.size());
            cursor = page->next;
        }
        QList<QStringList> rows{{"TIME", "MEMBER", "TOKEN", "ACTION", "WHAT"}};
        for (const AuditEntry& entry : std::as_const(entries))
            rows << QStringList{timeText(entry.time), entry.member, entry.token.isEmpty() ? "-" : entry.token,
                                entry.action, entry.message};
        json ? printJson(entries) : printTable(rows);
        return 0;
    });
}

} // namespace ty::cli
