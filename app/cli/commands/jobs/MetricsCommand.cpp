#include "app/cli/support/Command.h"

namespace ty::cli {
namespace {

void printSummary(const Metrics& metrics)
{
    QList<QStringList> rows{{"METRIC", "TASK", "LAST", "MEAN", "PEAK", "SAMPLES"}};
    for (const MetricSeries& series : metrics.series) {
        QList<double> values;
        for (const MetricPoint& point : series.points) {
            if (point.value)
                values << *point.value;
        }
        QStringList figures(3, "-");
        if (!values.isEmpty()) {
            const double mean = std::accumulate(values.begin(), values.end(), 0.0) / static_cast<double>(values.size());
            figures = {formatMetric(series.metric, values.last()), formatMetric(series.metric, mean),
                       formatMetric(series.metric, std::ranges::max(values))};
        }
        const QString task = series.gpu ? QString("%1, GPU %2").arg(series.task).arg(*series.gpu) : series.task;
        rows << (QStringList{label(series.metric), task} << figures << QString::number(values.size()));
    }
    printTable(rows);
}

void printSamples(const Metrics& metrics)
{
    QByteArray csv = "time,metric,task,gpu,value\n";
    for (const MetricSeries& series : metrics.series) {
        for (const MetricPoint& point : series.points) {
            const QStringList cells{toIso(point.time), keyOf(series.metric), series.task,
                                    series.gpu ? QString::number(*series.gpu) : QString(),
                                    point.value ? QString::number(*point.value, 'g', 15) : QString()};
            csv += cells.join(',').toUtf8() + '\n';
        }
    }
    std::ignore = printBytes(csv);
}

} // namespace

void declareMetrics(Command command)
{
    const Command::JobArgument which = command.job();
    const QString& from = command.text("--from TIME", "Start at this time, or this long ago, such as 10m");
    const QString& to = command.text("--to TIME", "End at this time, or this long ago");
    const QString& task = command.text("--task TASK", "Show only this task (default: all)");
    const bool& csv = command.flag("--csv", "Print every sample as CSV");
    const bool& json = command.json();
    command.runs([&, which](Session& session) -> Result<int> {
        const std::optional<Time> begin = TRY(optionValue("--from", from, parseMoment));
        const std::optional<Time> end = TRY(optionValue("--to", to, parseMoment));
        const Job job = TRY(session.findJob(which.job, which.project));
        const Metrics metrics = TRY(session.api().metrics(job.id, begin, end, 0, task).wait());
        printTextOrJson(json, metrics, csv ? printSamples : printSummary);
        return 0;
    });
}

} // namespace ty::cli
