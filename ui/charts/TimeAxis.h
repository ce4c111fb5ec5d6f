#pragma once

#include "models/domain/telemetry/Telemetry.h"
#include "ui/charts/Plot.h"

#include <QRectF>

namespace ty::ui {

/// A range of time laid across the width of an area.
struct TimeAxis {
    TimeRange range;
    QRectF area;

    double xOf(Time time) const;
    Time timeAt(double x) const;
    /// Round local times, under the area. None lies near `keepClear`.
    QList<Tick> ticks(std::optional<Time> keepClear) const;
};

} // namespace ty::ui
