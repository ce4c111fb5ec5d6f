#pragma once

#include "models/results/Segment.h"

#include <deque>
#include <map>

namespace ty {

/// Joins the segments of each run and tag into one curve without copying them, and remembers where each update has
/// changed it. The segments must stay as they are from one update to the next.
class CurveMerger {
public:
    struct Part {
        QString run;
        QString tag;
        Segment* segment = nullptr;
        CurveSource source = CurveSource::None;
        qsizetype from = 0;      ///< The segment's points before this place do not count.
        bool isAskedFor = false; ///< A user's pattern has made it.
    };

    class Merged {
    public:
        qsizetype size() const { return m_size; }
        CurvePoint at(qsizetype index) const;
        QList<CurvePoint> from(qsizetype index) const;

    private:
        friend class CurveMerger;
        struct Span {
            const Segment* segment;
            quint64 serial;
            qsizetype from;
            qsizetype count;
        };

        QList<Span> m_spans;
        CurveSource m_source = CurveSource::None;
        qsizetype m_size = 0;
        std::deque<std::pair<qint64, qsizetype>> m_changes; ///< A revision, and the first place that it changed.
    };
    using Key = std::pair<QString, QString>; ///< The run and the tag.

    CurveMerger();

    /// A later part takes over from its first step on, as a restarted training does. Sources are joined.
    void update(const QList<Part>& parts);
    const std::map<Key, Merged>& curves() const { return m_curves; }
    /// What has changed since the cursor of an earlier set. With any other cursor, everything.
    CurveSet since(const QString& cursor) const;

private:
    void renew(Merged& curve, const QList<const Part*>& parts) const;

    QString m_identity;
    qint64 m_revision = 0;
    std::map<Key, Merged> m_curves;
};

} // namespace ty
