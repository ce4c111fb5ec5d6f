#include "models/core/Units.h"

#include "models/core/Text.h"

#include <QLocale>
#include <QRegularExpression>

#include <cmath>

namespace ty {
namespace {

constexpr std::array sizeUnits{"B", "KiB", "MiB", "GiB", "TiB"};

struct TimeUnit {
    qint64 milliseconds;
    const char* names; ///< The first is the one we write.
};
constexpr std::array timeUnits{TimeUnit{86'400'000, "d day days"}, TimeUnit{3'600'000, "h hr hrs hour hours"},
                               TimeUnit{60'000, "m min mins minute minutes"},
                               TimeUnit{1000, "s sec secs second seconds"}, TimeUnit{1, "ms"}};

Error badValue(const QString& sentence, const QString& text)
{
    return {ErrorCode::Invalid, sentence.arg(inQuotes(text))};
}

/// Rounds, refusing what would not fit or would turn into zero.
Result<qint64> toWhole(double value, const QString& text)
{
    if (value < 0)
        return badValue(Tr::tr("%1 is negative."), text);
    if (value > 1e15)
        return badValue(Tr::tr("%1 is too large."), text);
    if (value > 0 && value < 0.5)
        return badValue(Tr::tr("%1 is too small."), text);
    return static_cast<qint64>(std::llround(value));
}

constexpr qint64 firstMsOfYear1 = -62'135'596'800'000;
constexpr qint64 lastMsOf9999 = 253'402'300'799'999;
constexpr QLatin1String isoShape("0000-00-00T00:00:00.000Z");

/// Only the form that toIso writes.
std::optional<Time> readOwnIso(const QString& text)
{
    using namespace std::chrono;
    if (!std::ranges::equal(text, isoShape,
                            [](QChar c, char shape) { return shape == '0' ? c >= '0' && c <= '9' : c == shape; }))
        return std::nullopt;
    const auto number = [&text](qsizetype first, qsizetype count) {
        return std::accumulate(text.begin() + first, text.begin() + first + count, 0,
                               [](int sum, QChar c) { return sum * 10 + c.unicode() - '0'; });
    };
    const year_month_day date = year(number(0, 4)) / number(5, 2) / number(8, 2);
    if (!date.ok() || number(11, 2) > 23 || number(14, 2) > 59 || number(17, 2) > 59)
        return std::nullopt;
    return sys_days(date) + hours(number(11, 2)) + minutes(number(14, 2)) + seconds(number(17, 2))
           + Duration(number(20, 3));
}

std::optional<Time> readAnyTime(const QString& text)
{
    if (const std::optional<Time> time = readOwnIso(text))
        return time;
    bool isNumber = false;
    if (const qint64 ms = text.toLongLong(&isNumber); isNumber)
        return ms >= 0 ? std::optional(fromEpochMs(ms)) : std::nullopt;
    const QDateTime parsed = QDateTime::fromString(text, Qt::ISODateWithMs);
    return parsed.isValid() ? std::optional(fromEpochMs(parsed.toMSecsSinceEpoch())) : std::nullopt;
}

} // namespace

Time now()
{
    return std::chrono::time_point_cast<Duration>(std::chrono::system_clock::now());
}

QDateTime toLocal(Time time)
{
    return QDateTime::fromMSecsSinceEpoch(toEpochMs(time));
}

// Lists have hundreds of thousands of times, and QDateTime is slow to write and read them.
QString toIso(Time time)
{
    const auto day = std::chrono::floor<std::chrono::days>(time);
    const std::chrono::year_month_day date(day);
    const std::chrono::hh_mm_ss clock(time - day);
    if (toEpochMs(time) < 0 || toEpochMs(time) > lastMsOf9999)
        return QDateTime::fromMSecsSinceEpoch(toEpochMs(time), Qt::UTC).toString(Qt::ISODateWithMs);
    QString text = isoShape;
    const auto put = [digits = text.data()](qsizetype last, qint64 number) {
        for (; number > 0; number /= 10)
            digits[last--] = QLatin1Char(static_cast<char>('0' + number % 10));
    };
    put(3, int{date.year()});
    put(6, unsigned{date.month()});
    put(9, unsigned{date.day()});
    put(12, clock.hours().count());
    put(15, clock.minutes().count());
    put(18, clock.seconds().count());
    put(22, clock.subseconds().count());
    return text;
}

std::optional<Time> parseTime(const QString& text)
{
    const std::optional<Time> time = readAnyTime(text);
    return time >= fromEpochMs(firstMsOfYear1) && time <= fromEpochMs(lastMsOf9999) ? time : std::nullopt;
}

Result<double> parseNumber(const QString& text)
{
    static const QRegularExpression thousands(R"(^[+-]?[1-9]\d{0,2},\d{3}$)");
    QString plain = text.trimmed();
    if (thousands.match(plain).hasMatch())
        return badValue(Tr::tr("The comma in %1 could mark thousands or decimals. Leave it out, or use a point."),
                        text);
    bool ok = false;
    const double value = plain.replace(',', '.').toDouble(&ok);
    if (!ok || !std::isfinite(value))
        return badValue(Tr::tr("%1 is not a number."), text);
    return value;
}

Result<double> parseWholeNumber(const QString& text)
{
    static const QRegularExpression thousands(R"(^\s*[+-]?[1-9]\d{0,2}\.\d{3}\s*$)");
    if (text.contains(thousands))
        return badValue(Tr::tr("The point in %1 could mark thousands or decimals. Give only the digits."), text);
    return parseNumber(text);
}

Result<int> parseCount(const QString& text)
{
    const double number = TRY(parseWholeNumber(text));
    if (number < 0 || number > 1e9 || number != std::floor(number))
        return badValue(Tr::tr("%1 is not a whole number from 0 up."), text);
    return static_cast<int>(number);
}

Result<bool> parseBoolean(const QString& text)
{
    static const QStringList words{"false", "true", "no", "yes", "n", "y", "off", "on", "0", "1"};
    const qsizetype at = words.indexOf(text.trimmed().toLower());
    if (at < 0)
        return badValue(Tr::tr("%1 is neither true nor false."), text);
    return at % 2 == 1;
}

Result<qint64> parseMilliCpus(const QString& text)
{
    const QString plain = text.trimmed();
    const bool milli = plain.endsWith('m') && plain.size() > 1 && plain[plain.size() - 2].isDigit();
    const double number = TRY(parseNumber(milli ? plain.chopped(1) : plain));
    if (number <= 0)
        return Error{ErrorCode::Invalid, Tr::tr("A job needs more than 0 CPUs.")};
    return toWhole(number * (milli ? 1 : 1000), text);
}

Result<qint64> parseSize(const QString& text)
{
    static const QRegularExpression form(R"(^([-+\d.,]+) ?(?:([kmgt])i?b?|(b))?$)");
    const QRegularExpressionMatch match = form.match(text.simplified().toLower());
    if (!match.hasMatch())
        return badValue(Tr::tr("%1 is not a size such as 512MiB or 16GB."), text);
    const double number = TRY(parseNumber(match.captured(1)));
    if (match.lastCapturedIndex() == 1 && number != 0)
        return badValue(Tr::tr("%1 has no unit. Add one, such as MiB or GiB."), text);
    const qsizetype power = match.captured(2).isEmpty() ? 0 : QStringLiteral("kmgt").indexOf(match.captured(2)) + 1;
    return toWhole(number * std::pow(1024.0, power), text);
}

Result<Duration> parseDuration(const QString& text)
{
    static const QRegularExpression clock(R"(^(?:(\d+)-)?(\d+):([0-5]\d):([0-5]\d)$)");
    static const QRegularExpression part(R"(\G ?([\d.,]+) ?([a-z]+))");
    QString plain = text.simplified().toLower();
    if (plain == "0")
        return Duration(0);
    if (const QRegularExpressionMatch match = clock.match(plain); match.hasMatch())
        plain =
            QString("0%1d%2h%3m%4s").arg(match.captured(1), match.captured(2), match.captured(3), match.captured(4));

    double total = 0;
    qsizetype end = 0;
    for (const QRegularExpressionMatch& match : part.globalMatch(plain)) {
        const auto* unit = std::ranges::find_if(timeUnits, [&match](const TimeUnit& candidate) {
            return QString(candidate.names).split(' ').contains(match.captured(2));
        });
        if (unit == timeUnits.end())
            break;
        const double number = TRY(parseNumber(match.captured(1)));
        total += number * static_cast<double>(unit->milliseconds);
        end = match.capturedEnd();
    }
    if (end == 0 || end != plain.size())
        return badValue(Tr::tr("%1 is not a length of time with its unit, such as 30s, 1h30m or 01:30:00."), text);
    const qint64 whole = TRY(toWhole(total, text));
    return Duration(whole);
}

QString formatSize(qint64 bytes)
{
    auto value = static_cast<double>(bytes);
    size_t unit = 0;
    for (; value >= 1024 && unit + 1 < sizeUnits.size(); ++unit)
        value /= 1024;
    return QString::number(value >= 100 ? std::round(value) : std::round(value * 10) / 10) + ' ' + sizeUnits[unit];
}

QString formatDuration(Duration duration)
{
    const qint64 seconds = std::max<qint64>(0, duration.count() / 1000);
    const auto padded = [](qint64 value) { return QString::number(value).rightJustified(2, '0'); };
    if (seconds < 1)
        return Tr::tr("< 1 s");
    if (seconds < 60)
        return Tr::tr("%1 s").arg(seconds);
    if (seconds < 600 && seconds % 60 != 0)
        return Tr::tr("%1 min %2 s").arg(seconds / 60).arg(padded(seconds % 60));
    if (seconds < 3600)
        return Tr::tr("%1 min").arg(seconds / 60);
    if (seconds < 86'400)
        return Tr::tr("%1 h %2 min").arg(seconds / 3600).arg(padded(seconds / 60 % 60));
    return Tr::tr("%1 d %2 h").arg(seconds / 86'400).arg(seconds / 3600 % 24);
}

QString formatMinutes(Duration duration)
{
    const qint64 minutes = std::chrono::floor<std::chrono::minutes>(duration).count();
    if (minutes >= 60)
        return formatDuration(duration);
    return minutes < 1 ? Tr::tr("< 1 min") : Tr::tr("%1 min").arg(minutes);
}

QString exactSize(qint64 bytes)
{
    size_t unit = 0;
    for (; bytes != 0 && bytes % 1024 == 0 && unit + 1 < sizeUnits.size(); ++unit)
        bytes /= 1024;
    return QString::number(bytes) + sizeUnits[unit];
}

QString exactDuration(Duration duration)
{
    QString text;
    qint64 left = duration.count();
    for (const TimeUnit& unit : timeUnits) {
        if (left >= unit.milliseconds)
            text += QString::number(left / unit.milliseconds) + QString(unit.names).section(' ', 0, 0);
        left %= unit.milliseconds;
    }
    return text.isEmpty() ? "0s" : text;
}

QString formatMoney(double amount)
{
    return QLocale().toString(amount, 'f', amount > 0 && amount < 0.1 ? 4 : 2);
}

QString formatMoment(Time moment, Time at)
{
    return QLocale().toString(toLocal(moment), toLocal(moment).date() == toLocal(at).date() ? "HH:mm" : "d MMM HH:mm");
}

int percentOf(qint64 part, qint64 whole)
{
    return static_cast<int>(part * 100 / std::max<qint64>(whole, 1));
}

} // namespace ty
