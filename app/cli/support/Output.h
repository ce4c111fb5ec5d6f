#pragma once

#include "models/core/Units.h"
#include "models/presentation/JobDetails.h"
#include "models/wire/Wire.h"

namespace ty::cli {

Result<> printBytes(const QByteArray& bytes, FILE* stream = stdout);
/// Control characters are dropped, so that a job's text cannot drive the terminal.
void printLine(const QString& text, FILE* stream = stdout);
/// These three print to standard error, after `note:`, `warning:` and `trainctl:`.
void printNote(const QString& text);
void printWarning(const QString& text);
void printError(const Error& error, const QString& subject = {});
/// Prints how a job ended. Gives the exit code, which is 0 only if the job completed.
int reportEnd(const Job& job, FILE* stream);
/// The refusal of --follow together with --json.
Error followWithJson();
/// Aligned columns. With `cutToWidth`, the last is cut to a terminal's width.
void printTable(const QList<QStringList>& rows, bool cutToWidth = false);
QList<QStringList> rowsOf(const QList<Detail>& details);
/// The titles in capitals.
QStringList headings(const QStringList& titles);

template <class T>
void printJson(const T& value)
{
    std::ignore = printBytes(toJson(value, JsonLayout::Indented) + '\n');
}

template <class T>
void printTableOrJson(bool json, const T& value, const QList<QStringList>& rows, bool cutToWidth = false)
{
    if (json)
        printJson(value);
    else
        printTable(rows, cutToWidth);
}

template <class T>
void printLineOrJson(bool json, const T& value, const QString& text, FILE* textStream = stdout)
{
    if (json)
        printJson(value);
    else
        printLine(text, textStream);
}

/// `print(value)` prints the form for people.
template <class T, class Print>
void printTextOrJson(bool json, const T& value, Print print)
{
    if (json)
        printJson(value);
    else
        print(value);
}

QString timeText(std::optional<Time> time);
QString orDash(const QString& text);

/// A time, or an age such as `10m`.
Result<std::optional<Time>> parseMoment(const QString& text);

/// Reads the value of an option, naming the option in the error.
template <class T>
Result<T> optionValue(const char* option, const QString& text, Result<T> (*parse)(const QString&), T fallback = {})
{
    const Result<T> value = text.isEmpty() ? fallback : parse(text);
    return value ? value : Error::at({{option, value.error().message}});
}

} // namespace ty::cli
