#pragma once

#include "models/core/Result.h"

#include <QDateTime>

#include <chrono>

namespace ty {

using namespace std::chrono_literals;
using Duration = std::chrono::milliseconds;
using Time = std::chrono::sys_time<Duration>;

constexpr qint64 KiB = 1024;
constexpr qint64 MiB = 1024 * KiB;
constexpr qint64 GiB = 1024 * MiB;

Time now();
inline qint64 toEpochMs(Time time)
{
    return time.time_since_epoch().count();
}
inline Time fromEpochMs(qint64 ms)
{
    return Time(Duration(ms));
}
QDateTime toLocal(Time time);
QString toIso(Time time);
/// ISO 8601, or milliseconds since 1970.
std::optional<Time> parseTime(const QString& text);

/// Takes `0.5`, `0,5` and `5e-1`, and refuses `1,000`, which could be either of two numbers.
Result<double> parseNumber(const QString& text);
/// The same where a whole number is wanted, so `10.000` is refused too. The caller checks that it is whole.
Result<double> parseWholeNumber(const QString& text);
Result<int> parseCount(const QString& text);
/// true, yes, on or 1, and their opposites, in any letter case.
Result<bool> parseBoolean(const QString& text);
/// Thousandths of a CPU, from `2`, `0.5` or `500m`.
Result<qint64> parseMilliCpus(const QString& text);
/// Bytes. GB, GiB, Gi and g all mean 2³⁰.
Result<qint64> parseSize(const QString& text);
/// `90s`, `1h30m`, `2 days` or `01:30:00`.
Result<Duration> parseDuration(const QString& text);

int percentOf(qint64 part, qint64 whole);
/// Rounded for reading: "15.6 GiB".
QString formatSize(qint64 bytes);
/// Rounded for reading: "1 h 02 min".
QString formatDuration(Duration duration);
/// For a figure that is renewed only now and then: "41 min".
QString formatMinutes(Duration duration);
/// Text that parses back to exactly this value.
QString exactSize(qint64 bytes);
QString exactDuration(Duration duration);

QString formatMoney(double amount);

/// "14:05", with the date if that is not today.
QString formatMoment(Time moment, Time at = now());

} // namespace ty
