#include "models/results/CurveMerger.h"

#include "models/results/Joining.h"

#include <QRandomGenerator>

namespace ty {

CurvePoint CurveMerger::Merged::at(qsizetype index) const
{
    for (const Span& span : m_spans) {
        if (index < span.count)
            return span.segment->points.at(span.from + index);
        index -= span.count;
    }
    return {};
}

QList<CurvePoint> CurveMerger::Merged::from(qsizetype index) const
{
    QList<CurvePoint> points;
    for (const Span& span : m_spans) {
        if (index < span.count) {
            const QList<CurvePoint> part = span.segment->points.mid(span.from + index, span.count - index);
            if (points.isEmpty())
                points = part;
            else
                points.append(part);
        }
        index = std::max<qsizetype>(0, index - span.count);
    }
    return points;
}

CurveMerger::CurveMerger() : m_identity(QString::number(QRandomGenerator::system()->generate(), 16) + '-') {}

void CurveMerger::update(const QList<Part>& parts)
{
    ++m_revision;
    const QList<Part> joined = joinSources(parts);
    std::map<Key, QList<const Part*>> grouped;
    for (const Part& part : joined) {
        if (part.from < part.segment->points.size())
            grouped[{part.run, part.tag}] << &part;
    }
    std::erase_if(m_curves, [&grouped](const auto& entry) { return !grouped.contains(entry.first); });
    for (const auto& [key, ofCurve] : grouped)
        renew(m_curves[key], ofCurve);
    for (const Part& part : parts)
        part.segment->changedFrom = part.segment->points.size();
}

void CurveMerger::renew(Merged& curve, const QList<const Part*>& parts) const
{
    constexpr size_t keptChanges = 64;
    QList<Merged::Span> spans;
    for (auto part = parts.rbegin(); part != parts.rend(); ++part) {
        const Segment& segment = *(*part)->segment;
        qsizetype end = segment.points.size();
        if (!spans.isEmpty())
            end = segment.countBefore(spans.first().segment->points.at(spans.first().from).step);
        if (end > (*part)->from)
            spans.prepend({&segment, segment.serial, (*part)->from, end - (*part)->from});
    }
    curve.m_source = parts.first()->source;

    qsizetype unchanged = 0;
    for (qsizetype i = 0; i < std::min(spans.size(), curve.m_spans.size()); ++i) {
        if (spans[i].serial != curve.m_spans[i].serial || spans[i].from != curve.m_spans[i].from)
            break;
        const qsizetype same = std::clamp(spans[i].segment->changedFrom - spans[i].from, qsizetype(0),
                                          std::min(spans[i].count, curve.m_spans[i].count));
        unchanged += same;
        if (same != spans[i].count || same != curve.m_spans[i].count)
            break;
    }
    const qsizetype before = std::exchange(curve.m_size, 0);
    for (const Merged::Span& span : std::as_const(spans))
        curve.m_size += span.count;
    curve.m_spans = spans;
    if (unchanged != curve.m_size || before != curve.m_size)
        curve.m_changes.emplace_back(m_revision, unchanged);
    if (curve.m_changes.size() > keptChanges) { // The two oldest become one, so an old cursor gets more than it needs.
        curve.m_changes[1].second = std::min(curve.m_changes[0].second, curve.m_changes[1].second);
        curve.m_changes.pop_front();
    }
}

CurveSet CurveMerger::since(const QString& cursor) const
{
    const qint64 known = cursor.startsWith(m_identity) ? cursor.sliced(m_identity.size()).toLongLong() : 0;
    CurveSet set{.cursor = m_identity + QString::number(m_revision)};
    for (const auto& [key, curve] : m_curves) {
        qsizetype from = known > m_revision ? 0 : curve.size();
        for (const auto& [revision, place] : curve.m_changes)
            from = revision > known ? std::min(from, place) : from;
        set.curves << Curve{key.first, key.second, curve.from(from), from, curve.m_source};
        if (set.source == CurveSource::None || curve.m_source < set.source)
            set.source = curve.m_source;
    }
    return set;
}

} // namespace ty
