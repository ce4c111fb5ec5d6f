#include "app/cli/support/Command.h"
#include "models/presentation/ResultDetails.h"

namespace ty::cli {
namespace {

void printNamed(const QStringList& heading, const QList<NamedText>& values)
{
    QList<QStringList> rows{heading};
    for (const NamedText& one : values)
        rows << QStringList{one.name, one.value.simplified()};
    printTable(rows, true);
}

void printResults(const JobResults& results)
{
    if (results.metrics.isEmpty())
        printLine(Tr::tr("No metrics were found."));
    else
        printTable(QList<QStringList>{{"METRIC", "LAST", "BEST"}} + metricRows(results.metrics));
    if (!results.parameters.isEmpty()) {
        printLine({});
        printNamed({"PARAMETER", "VALUE"}, results.parameters);
    }
    if (const QList<Detail> details = provenanceDetails(results.provenance); !details.isEmpty()) {
        printLine({});
        printTable(rowsOf(details));
    }
}

} // namespace

void declareResults(Command command)
{
    const Command::JobArgument which = command.job();
    const bool& packages = command.flag("--packages", "List its Python packages instead");
    const bool& diff = command.flag("--diff", "Print its changes that were not committed instead");
    command.runs([&, which, &json = command.json()](Session& session) -> Result<int> {
        if (std::ranges::count(std::array{packages, diff, json}, true) > 1)
            return Error{ErrorCode::Invalid, Tr::tr("Give only one of --packages, --diff and --json.")};
        const Job job = TRY(session.findJob(which.job, which.project));
        const JobResults results = TRY(session.api().results(job.id).wait());
        if (packages)
            printNamed({"PACKAGE", "VERSION"}, results.provenance.packages);
        else if (diff)
            TRY(printBytes(results.provenance.diff.toUtf8()));
        else
            printTextOrJson(json, results, printResults);
        return 0;
    });
}

void declareDiff(Command command)
{
    const QString& from = command.text("JOB", "A job's id or name");
    const QString& to = command.text("OTHER", "The job to compare it with");
    command.runs([&, &project = command.project(), &json = command.json()](Session& session) -> Result<int> {
        const Job before = TRY(session.findJob(from, project));
        const Job after = TRY(session.findJob(to, project));
        const JobDifference difference = TRY(session.api().difference(before.id, after.id).wait());
        printLineOrJson(json, difference, differenceText(difference).trimmed());
        return 0;
    });
}

} // namespace ty::cli
