#include "app/cli/support/Command.h"
#include "models/presentation/Csv.h"
#include "models/results/Comparison.h"
#include "models/results/CurveFormats.h"

#include <QJsonArray>
#include <QJsonDocument>
#include <QJsonObject>

namespace ty::cli {
namespace {

void printComparison(const Comparison& comparison, const QList<Job>& jobs, const QList<qsizetype>& order, bool csv,
                     bool json)
{
    QList<QStringList> rows{QStringList{"JOB", "STATUS"} + comparison.headings};
    QByteArray lines;
    QJsonArray objects;
    for (const qsizetype i : order) {
        QStringList& row = rows.emplace_back(QStringList{jobs[i].spec.name, keyOf(jobs[i].status())});
        lines += csvText(row[0]) + ',' + csvText(row[1]);
        std::array<QJsonObject, 2> parts;
        for (qsizetype column = 0; const Comparison::Cell& cell : comparison.rows[i]) {
            const bool isFigure = column >= comparison.settings;
            row << orDash(cell.text);
            lines += ',' + (cell.number ? exactNumber(*cell.number) : csvText(cell.text));
            QJsonValue value = cell.text;
            if (isFigure && cell.number)
                value = QJsonValue(*cell.number);
            else if (cell.text.isEmpty())
                value = QJsonValue();
            parts.at(isFigure ? 1 : 0).insert(comparison.headings[column++], value);
        }
        lines += '\n';
        objects << QJsonObject{
            {"id", jobs[i].id}, {"name", row[0]}, {"status", row[1]}, {"settings", parts[0]}, {"metrics", parts[1]}};
    }
    QByteArrayList head{"job", "status"};
    for (const QString& heading : comparison.headings)
        head << csvText(heading);
    if (csv || json)
        std::ignore = printBytes(csv ? head.join(',') + '\n' + lines : QJsonDocument(objects).toJson());
    else
        printTable(rows);
}

} // namespace

void declareCompare(Command command)
{
    const QStringList& words = command.texts("JOB", "The jobs or sweeps, by id or name");
    const QString& project = command.project();
    const QString& sort = command.text("--sort COLUMN", "Sort by this column, such as \"loss (min)\"");
    const bool& csv = command.flag("--csv", "Print the table as CSV");
    const bool& json = command.json();
    command.runs([&](Session& session) -> Result<int> {
        const QList<Job> jobs = TRY(session.findJobs(words, project));
        QList<Comparison::Entry> entries;
        QList<qsizetype> order;
        for (const Job& job : jobs) {
            const CurveSet curves = TRY(session.api().curves(job.id).wait());
            order << entries.size();
            entries << Comparison::Entry{job.spec, CurveFigures::of(curves, job.attempts),
                                         TRY(session.api().results(job.id).wait())};
        }
        const Comparison comparison = Comparison::of(entries);
        const qsizetype column = comparison.headings.indexOf(sort);
        if (!sort.isEmpty() && column < 0)
            return Error::at({{"--sort", Tr::tr("There is no column %1.").arg(inQuotes(sort))
                                             + suggestion(sort, comparison.headings)}});
        if (column >= 0)
            std::ranges::stable_sort(order, {}, [&](qsizetype row) {
                const Comparison::Cell& cell = comparison.rows[row][column];
                return std::tuple(!cell.number, cell.number, cell.text);
            });
        printComparison(comparison, jobs, order, csv, json);
        return 0;
    });
}

} // namespace ty::cli
