#pragma once

#include <QByteArray>

#include <source_location>

// Each takes any bytes, and ends the program if a parser breaks what it promises.
namespace ty::fuzz {

void jobFile(const QByteArray& bytes);
void units(const QByteArray& bytes);
void prototxt(const QByteArray& bytes);
void terminalEscapes(const QByteArray& bytes);
/// The first line is a user's pattern, and the rest a log.
void logPatterns(const QByteArray& bytes);
/// As a file, and as events that get valid checksums, with two line feeds between them.
void eventFile(const QByteArray& bytes);
/// `|` stands for the mark between fields.
void slurmOutput(const QByteArray& bytes);
/// The files of a task, with a form feed between them.
void runFolder(const QByteArray& bytes);

inline void require(bool holds, std::source_location place = std::source_location::current())
{
    if (!holds)
        qFatal("%s:%u does not hold", place.file_name(), place.line());
}

} // namespace ty::fuzz
