#include "app/cli/support/Command.h"

namespace ty::cli {

void declareUsage(Command command)
{
    const QString& by = command.text("--by WHAT", "Group by project, member or both (the default)");
    const QString& from = command.text("--from TIME", "Start at this time, or this long ago, such as 30d");
    const QString& to = command.text("--to TIME", "End at this time, or this long ago");
    const QString& project = command.text("--project NAME", "Count only this project");
    const QString& cluster = command.text("--cluster NAME", "Count only this cluster");
    const bool& csv = command.flag("--csv", "Print CSV");
    const bool& json = command.json();
    command.runs([&](Session& session) -> Result<int> {
        const std::optional<UsageGrouping> grouping = by.isEmpty() ? UsageGrouping::Both : fromKey<UsageGrouping>(by);
        if (!grouping)
            return Error::at({{"--by", Tr::tr("Give project, member or both, not %1.").arg(inQuotes(by))}});
        const std::optional<Time> begin = TRY(optionValue("--from", from, parseMoment));
        const std::optional<Time> end = TRY(optionValue("--to", to, parseMoment));
        TRY(session.connect());
        const UsageQuery query{*grouping, begin, end, project, cluster};
        if (csv) {
            const QByteArray text = TRY(session.api().usageCsv(query).wait());
            TRY(printBytes(text));
            return 0;
        }
        const Usage usage = TRY(session.api().usage(query).wait());
        QList<QStringList> rows = usage.table(query.by);
        rows.first() = headings(rows.first());
        printTableOrJson(json, usage, rows);
        return 0;
    });
}

} // namespace ty::cli
