#pragma once

#include "models/viewmodels/curves/MetricsFeed.h"

#include <QRectF>

class QPainter;

namespace ty::ui {

/// A range of time laid across the width of an area.
struct TimeAxis {
    TimeRange range;
    QRectF area;

    double xOf(Time time) const;
    Time timeAt(double x) const;
    /// Round local times, under the area. None is painted near `keepClear`.
    void paintLabels(QPainter& painter, std::optional<Time> keepClear) const;
};

} // namespace ty::ui
