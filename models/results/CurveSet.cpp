#include "models/results/CurveSet.h"

#include <QHash>

#include <cmath>
#include <set>

namespace ty {

bool CurveSet::apply(CurveSet update)
{
    QHash<std::pair<QString, QString>, QList<CurvePoint>> held;
    for (Curve& curve : curves)
        held.insert({curve.run, curve.tag}, curve.points);
    *this = std::move(update);
    for (Curve& curve : curves) {
        if (curve.from == 0)
            continue;
        QList<CurvePoint> points = held.take({curve.run, curve.tag});
        if (points.size() < curve.from) {
            *this = {};
            return false;
        }
        points.resize(curve.from);
        points.append(curve.points);
        curve.points = std::move(points);
    }
    return true;
}

QList<CurvePoint> thinned(const QList<CurvePoint>& points, qsizetype count)
{
    if (count <= 0 || points.size() <= count)
        return points;
    const qsizetype stretches = std::max<qsizetype>(1, count / 2);
    std::set<qsizetype> kept{0, points.size() - 1};
    for (qsizetype stretch = 0; stretch < stretches; ++stretch) {
        qsizetype lowest = -1;
        qsizetype highest = -1;
        qsizetype odd = -1;
        for (qsizetype i = points.size() * stretch / stretches; i < points.size() * (stretch + 1) / stretches; ++i) {
            if (!std::isfinite(points[i].value)) {
                odd = odd < 0 ? i : odd;
                continue;
            }
            lowest = lowest < 0 || points[i].value < points[lowest].value ? i : lowest;
            highest = highest < 0 || points[i].value > points[highest].value ? i : highest;
        }
        kept.insert({lowest, highest, odd});
    }
    kept.erase(-1);
    QList<CurvePoint> few;
    for (const qsizetype i : kept)
        few << points[i];
    return few;
}

} // namespace ty
