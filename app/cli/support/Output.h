#pragma once

#include "models/core/Units.h"
#include "models/presentation/JobDetails.h"
#include "models/wire/Wire.h"

namespace ty::cli {

Result<> printBytes(const QByteArray& bytes, FILE* stream = stdout);
/// Control characters are dropped, so that a job's text cannot drive the terminal.
void printLine(const QString& text, FILE* stream = stdout);
void printError(const Error& error, const QString& subject = {});
/// Aligned columns. With `cutToWidth`, the last is cut to a terminal's width.
void printTable(const QList<QStringList>& rows, bool cutToWidth = false);
QList<QStringList> rowsOf(const QList<Detail>& details);
/// In capitals.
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

QString timeText(std::optional<Time> time);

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
