#include "models/presentation/Csv.h"

#include <QRegularExpression>

namespace ty {

QByteArray csvText(const QString& text)
{
    static const QRegularExpression formula(R"(^[\t\r]|^\s*[=+\-@＝＋－＠])");
    static const QRegularExpression special(R"([",;\t\r\n])");
    // Also after a semicolon or a tab, where a spreadsheet of another country would begin a cell.
    static const QRegularExpression innerFormula(R"(([;\t\r\n])(?=[\s"]*[=+\-@]))");
    QString safe = (text.contains(formula) ? "'" : "") + QString(text).replace(innerFormula, "\\1'");
    return (safe.contains(special) ? '"' + safe.replace('"', "\"\"") + '"' : safe).toUtf8();
}

QByteArray jobsCsv(const QList<const JobSummary*>& jobs, Time at)
{
    const auto figure = [](const auto& number) {
        return number ? QByteArray::number(static_cast<double>(*number), 'g', 15) : QByteArray();
    };
    const auto moment = [](std::optional<Time> time) { return time ? toIso(*time).toLatin1() : QByteArray(); };
    QByteArray csv = "id,name,sweep,project,owner,cluster,status,reason,attempt,exit_code,cpus,memory_bytes,gpus,"
                     "environment,created,started,ended,seconds,loss,description\r\n";
    for (const JobSummary* job : jobs) {
        QByteArrayList cells;
        for (const QString& text : {job->id, job->name, job->groupName, job->project, job->owner, job->cluster,
                                    keyOf(job->status), job->reason.text})
            cells << csvText(text);
        const std::optional<Duration> ran = job->runTime(at);
        cells << QByteArray::number(job->attempt) << figure(job->exitCode) << QByteArray::number(job->resources.cpus())
              << (job->resources.memory > 0 ? QByteArray::number(job->resources.memory) : QByteArray())
              << QByteArray::number(job->resources.gpus) << csvText(job->environment) << moment(job->createdAt)
              << moment(job->startedAt) << moment(job->endedAt)
              << (ran ? QByteArray::number(std::chrono::duration<double>(*ran).count(), 'f', 3) : QByteArray())
              << figure(job->progress.loss) << csvText(job->description);
        csv += cells.join(',') + "\r\n";
    }
    return csv;
}

} // namespace ty
