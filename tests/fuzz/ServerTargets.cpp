#include "app/common/protocol/NvidiaSmi.h"
#include "app/server/engines/AttemptObservation.h"
#include "app/server/engines/slurm/SlurmReasons.h"
#include "app/server/telemetry/Diagnosis.h"
#include "app/server/telemetry/LogSearch.h"
#include "app/server/telemetry/MergedLog.h"
#include "app/server/telemetry/MetricReader.h"
#include "tests/fuzz/Targets.h"

#include <QDir>
#include <QTemporaryDir>

namespace ty::fuzz {
namespace {

template <class T>
void rewrite(const QByteArray& text)
{
    if (const std::optional<T> value = run::parse<T>(text.toStdString()))
        require(run::parse<T>(run::serialize(*value)).has_value());
}

void readLog(const server::LogReader& log)
{
    for (const qint64 first : {1, 3, -2})
        require(log.page(first, 5).lines.size() <= 5);
    require(!server::diagnose({.exitCode = 1, .lastLines = log.tail(50)}).text.isEmpty());
    const LogMatches errors = server::LogPattern::errors().search(log, 1, false);
    require(errors.lines.size() <= errors.total && std::ranges::is_sorted(errors.lines));
}

} // namespace

void slurmOutput(const QByteArray& bytes)
{
    namespace slurm = server::slurm;
    const QString text = QString::fromUtf8(bytes);
    const QString listing = QString(text).replace('|', slurm::separator());
    const QList<slurm::Record> jobs = slurm::parseJobs(listing);
    for (const slurm::Record& job : jobs) {
        require(job.resources.gpus >= 0 && job.resources.milliCpus >= 0 && job.resources.memory >= 0);
        require(!slurm::whyPending(job).text.isEmpty());
    }
    require(slurm::lineOf(jobs).size() <= jobs.size());
    std::ignore = slurm::parseAccounting(text);
    std::ignore = slurm::parseNodes(listing);
    require(slurm::expandHosts(text, 100).size() <= 100);
    std::ignore = slurm::parseReceipt(text);
    std::ignore = slurm::complaintIn(text);
    std::ignore = slurm::whyEnded(slurm::stateInOutput(text), text);
}

void runFolder(const QByteArray& bytes)
{
    const QByteArrayList files = bytes.split('\f');
    const QByteArray record = files.first();
    rewrite<run::Launch>(record);
    rewrite<run::Claim>(record);
    rewrite<run::Progress>(record);
    rewrite<run::TaskResult>(record);
    rewrite<run::Verdict>(record);
    std::ignore = server::eventsIn(record.toStdString());
    std::ignore = run::parseNvidiaSmi(record.toStdString());
    if (files.size() == 1)
        return;

    const QTemporaryDir root;
    const server::PersonalAccount account({root.path()}, {});
    const server::TaskFolder task{{root.path().toStdString()}, &account};
    for (qsizetype i = 1; const std::string& path : {task.log(), task.samples(), task.logTimes(), task.lineIndex()}) {
        QFile file(QString::fromStdString(path));
        require(file.open(QIODevice::WriteOnly) && file.write(files.value(i++)) >= 0);
    }
    readLog(server::LogReader(task));
    readLog(server::TaskLogs{{{task.path + "/all"}, &account}, {{"a", task}, {"b", task}}, true}.open());
    for (const qint64 points : {0, 2}) {
        const Metrics metrics =
            server::readMetrics({{task, "a", {0, 1}}}, {Time(), fromEpochMs(2'000'000'000'000), points});
        for (const MetricSeries& series : metrics.series) {
            for (const MetricPoint& point : series.points)
                require(std::isfinite(point.value.value_or(0)) && point.time >= metrics.from
                        && point.time <= metrics.to + Duration(1));
        }
    }
}

} // namespace ty::fuzz
