#include "app/cli/support/Output.h"

#include "models/client/platform/System.h"
#include "models/core/Text.h"
#include "models/domain/telemetry/LogText.h"

namespace ty::cli {

Result<> printBytes(const QByteArray& bytes, FILE* stream)
{
    if (std::fwrite(bytes.constData(), 1, bytes.size(), stream) == static_cast<size_t>(bytes.size())
        && std::fflush(stream) == 0)
        return {};
    if (errno == EPIPE) // As after `| head`. Qt ignores the signal that ends other programs quietly.
        endByBrokenPipe();
    return Error{ErrorCode::Storage, Tr::tr("The output could not be written: %1.").arg(qt_error_string())};
}

void printLine(const QString& text, FILE* stream)
{
    for (const QString& line : text.split('\n'))
        std::ignore = printBytes(plainLogLine(line).toUtf8() + '\n', stream);
}

void printNote(const QString& text)
{
    printLine(Tr::tr("note: %1").arg(text), stderr);
}

void printWarning(const QString& text)
{
    printLine(Tr::tr("warning: %1").arg(text), stderr);
}

void printError(const Error& error, const QString& subject)
{
    for (const QString& line : error.message.split('\n'))
        printLine("trainctl: " + (subject.isEmpty() ? line : subject + ": " + line), stderr);
}

int reportEnd(const Job& job, FILE* stream)
{
    printLine(QString("%1: %2. %3").arg(job.spec.name, keyOf(job.status()), job.current().reason.text), stream);
    return job.status() == JobStatus::Completed ? 0 : 1;
}

Error followWithJson()
{
    return {ErrorCode::Invalid, Tr::tr("--follow and --json would both print to standard output. Use one.")};
}

void printTable(const QList<QStringList>& rows, bool cutToWidth)
{
    const int columns = terminalSize().width();
    cutToWidth &= columns > 0;
    QList<qsizetype> widths;
    for (const QStringList& row : rows) {
        widths.resize(std::max(widths.size(), row.size()));
        for (qsizetype i = 0; i < row.size(); ++i)
            widths[i] = std::max(widths[i], row[i].size());
    }
    for (const QStringList& row : rows) {
        QString line;
        for (qsizetype i = 0; i + 1 < row.size(); ++i)
            line += row[i].leftJustified(widths[i] + 2);
        const qsizetype room = std::max<qsizetype>(20, columns - line.size());
        QString last = row.last();
        last.replace('\n', '\n' + QString(line.size(), ' '));
        printLine(line + (cutToWidth && last.size() > room ? last.left(room - 1) + "…" : last));
    }
}

QString timeText(std::optional<Time> time)
{
    return time ? toLocal(*time).toString("yyyy-MM-dd HH:mm:ss") : "-";
}

QString orDash(const QString& text)
{
    return text.isEmpty() ? "-" : text;
}

Result<std::optional<Time>> parseMoment(const QString& text)
{
    if (const Result<Duration> ago = parseDuration(text); ago && !text.back().isDigit())
        return std::optional(now() - *ago);
    if (const std::optional<Time> time = parseTime(text))
        return time;
    return Error{ErrorCode::Invalid,
                 Tr::tr("%1 is neither a time such as 2026-01-31T14:00 nor an age such as 10m.").arg(inQuotes(text))};
}

QList<QStringList> rowsOf(const QList<Detail>& details)
{
    QList<QStringList> rows;
    for (const Detail& detail : details)
        rows << QStringList{detail.label, detail.value};
    return rows;
}

QStringList headings(const QStringList& titles)
{
    return titles.join('\n').toUpper().split('\n');
}

} // namespace ty::cli
