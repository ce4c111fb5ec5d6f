#pragma once

#include "models/results/CurveSet.h"

#include <atomic>

namespace ty {

/// What one writer has written of one tag.
struct Segment {
    QString tag;
    QList<CurvePoint> points;
    qsizetype changedFrom = 0; ///< Reset by whoever has taken note.
    quint64 serial = nextSerial();
    QString metric; ///< What joinSources() makes of its name.

    /// As in TensorBoard, a step that comes again replaces itself and all that followed it.
    void add(const CurvePoint& point)
    {
        if (!points.isEmpty() && points.constLast().step >= point.step)
            points.resize(countBefore(point.step));
        changedFrom = std::min(changedFrom, points.size());
        points.append(point);
    }

    void add(const std::vector<CurvePoint>& more)
    {
        if (points.isEmpty())
            points.reserve(std::ssize(more));
        for (const CurvePoint& point : more)
            add(point);
    }

    qsizetype countBefore(qint64 step) const
    {
        return std::ranges::lower_bound(points, step, {}, &CurvePoint::step) - points.begin();
    }

    static quint64 nextSerial()
    {
        static std::atomic<quint64> last;
        return ++last;
    }
};

} // namespace ty
