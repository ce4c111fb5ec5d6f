#include "models/results/CurveFormats.h"

#include "models/core/Text.h"
#include "models/core/Units.h"
#include "models/presentation/Csv.h"

#include <QJsonArray>
#include <QJsonDocument>
#include <QJsonObject>
#include <QtEndian>

#include <charconv>
#include <cmath>
#include <span>

namespace ty {
namespace {

constexpr qsizetype packedPoint = 24;
static_assert(sizeof(CurvePoint) == packedPoint);

QJsonObject headOf(const CurveSet& set)
{
    QJsonObject finalValues;
    for (const auto& [name, value] : set.finalValues.asKeyValueRange())
        finalValues[name] = std::isfinite(value) ? QJsonValue(value) : QJsonValue(QString(exactNumber(value)));
    return {{"source", keyOf(set.source)},
            {"cursor", set.cursor},
            {"warnings", QJsonArray::fromStringList(set.warnings)},
            {"finalValues", finalValues}};
}

QJsonObject headOf(const Curve& curve)
{
    return {{"run", curve.run},
            {"tag", curve.tag},
            {"from", curve.from},
            {"count", curve.points.size()},
            {"source", keyOf(curve.source)}};
}

QByteArray compact(const QJsonObject& object)
{
    return QJsonDocument(object).toJson(QJsonDocument::Compact);
}

} // namespace

QByteArray exactNumber(double value)
{
    if (!std::isfinite(value)) {
        if (std::isnan(value))
            return "NaN";
        if (value > 0)
            return "Infinity";
        return "-Infinity";
    }
    std::array<char, 32> text{};
    const bool isOrdinary = std::abs(value) >= 1e-4 && std::abs(value) < 1e15;
    char* end = isOrdinary ? std::to_chars(text.begin(), text.end(), value, std::chars_format::fixed).ptr
                           : std::to_chars(text.begin(), text.end(), value).ptr;
    return {text.data(), end - text.data()};
}

QByteArray CurveWriter::head() const
{
    if (m_format == CurveFormat::Csv)
        return "run,tag,step,wall_time,value\n";
    QJsonObject head = headOf(m_set);
    if (m_format == CurveFormat::Json)
        return compact(head).chopped(1) + R"(,"curves":[)";
    QJsonArray curves;
    for (const Curve& curve : m_set.curves)
        curves << headOf(curve);
    head.insert("curves", curves);
    return compact(head) + '\n';
}

void CurveWriter::append(QByteArray& piece, const Curve& curve, qsizetype count) const
{
    const std::span points(curve.points.constData() + m_point, count);
    if (m_format == CurveFormat::Packed) {
        piece.resize(piece.size() + count * packedPoint);
        if (count > 0)
            qToLittleEndian<quint64>(points.data(), count * 3, piece.end() - count * packedPoint);
    } else if (m_format == CurveFormat::Csv) {
        const QByteArray lead = csvText(curve.run) + ',' + csvText(curve.tag) + ',';
        for (const CurvePoint& point : points) {
            piece.append(lead).append(QByteArray::number(point.step)).append(',').append(exactNumber(point.wallTime));
            piece.append(',').append(exactNumber(point.value)).append('\n');
        }
    } else {
        if (m_point == 0)
            piece += (m_curve > 0 ? "," : "") + compact(headOf(curve)).chopped(1) + R"(,"points":[)";
        for (const CurvePoint& point : points) {
            const char* quote = std::isfinite(point.value) ? "" : "\"";
            piece.append(&point == curve.points.constData() ? "[" : ",[")
                .append(exactNumber(point.wallTime))
                .append(',');
            piece.append(QByteArray::number(point.step)).append(',').append(quote).append(exactNumber(point.value));
            piece.append(quote).append(']');
        }
        piece += m_point + count == curve.points.size() ? "]}" : "";
    }
}

QByteArray CurveWriter::next()
{
    constexpr qsizetype pointsAtOnce = 10'000;
    QByteArray piece = m_curve < 0 ? head() : QByteArray();
    m_curve = std::max<qsizetype>(m_curve, 0);
    while (m_curve < m_set.curves.size() && piece.size() < 256 * KiB) {
        const Curve& curve = m_set.curves.at(m_curve);
        const qsizetype count = std::min(pointsAtOnce, curve.points.size() - m_point);
        append(piece, curve, count);
        m_point = m_point + count < curve.points.size() ? m_point + count : 0;
        m_curve += m_point == 0 ? 1 : 0;
    }
    if (m_curve == m_set.curves.size()) {
        piece += m_format == CurveFormat::Json ? "]}\n" : "";
        ++m_curve;
    }
    return piece;
}

Result<> CurveWriter::writeAll(const std::function<Result<>(const QByteArray&)>& write)
{
    Result<> written;
    for (QByteArray piece = next(); written && !piece.isEmpty(); piece = next())
        written = write(piece);
    return written;
}

Result<CurveSet> unpackCurves(const QByteArray& bytes)
{
    const Error damaged{ErrorCode::Malformed, Tr::tr("The curves did not arrive whole.")};
    qsizetype at = bytes.indexOf('\n') + 1;
    const QJsonObject head = QJsonDocument::fromJson(bytes.first(at)).object();
    CurveSet set{.source = fromKey<CurveSource>(head["source"].toString()).value_or(CurveSource::None),
                 .warnings = head["warnings"].toVariant().toStringList(),
                 .cursor = head["cursor"].toString()};
    const QJsonObject finalValues = head["finalValues"].toObject();
    for (auto value = finalValues.begin(); value != finalValues.end(); ++value)
        set.finalValues[value.key()] = value->toDouble(std::strtod(value->toString().toUtf8(), nullptr));
    for (const QJsonArray curves = head["curves"].toArray(); const QJsonValue entry : curves) {
        const qsizetype count = entry["count"].toInteger();
        if (count < 0 || count > (bytes.size() - at) / packedPoint || entry["from"].toInteger() < 0)
            return damaged;
        Curve& curve = set.curves.emplace_back(Curve{entry["run"].toString(), entry["tag"].toString(),
                                                     QList<CurvePoint>(count), entry["from"].toInteger()});
        curve.source = fromKey<CurveSource>(entry["source"].toString()).value_or(CurveSource::None);
        if (count > 0)
            qFromLittleEndian<quint64>(bytes.constData() + at, count * 3, curve.points.data());
        at += count * packedPoint;
    }
    if (head.isEmpty() || at != bytes.size())
        return damaged;
    return set;
}

} // namespace ty
