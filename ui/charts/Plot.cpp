#include "ui/charts/Plot.h"

#include <cmath>

namespace ty::ui {

void Stroke::add(QPointF point)
{
    if (std::exchange(m_isAfterGap, false))
        stretches.emplace_back();
    QPolygonF& line = stretches.last();
    const qsizetype count = line.size();
    if (count < 2 || std::floor(line[count - 2].x()) != std::floor(point.x())) {
        line << point;
        return;
    }
    // The column has two points already, and keeps the two that lie furthest apart.
    QPointF& first = line[count - 2];
    QPointF& second = line[count - 1];
    if ((point.y() - second.y()) * (second.y() - first.y()) >= 0) {
        second = point;
    } else if ((point.y() - first.y()) * (first.y() - second.y()) > 0) {
        first = second;
        second = point;
    }
}

} // namespace ty::ui
