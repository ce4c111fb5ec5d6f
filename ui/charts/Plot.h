#pragma once

#include <QColor>
#include <QPolygonF>

#include <optional>

namespace ty::ui {

// What a ChartView draws, in the widget's pixels.

struct Tick {
    double pixel = 0;
    QString text;

    bool operator==(const Tick&) const = default;
};

/// A line, reduced to its lowest and its highest point in each column of pixels. So drawing it takes a time that
/// depends on the pixels, and not on the points.
class Stroke {
public:
    explicit Stroke(const QColor& color) : color(color) {}

    QColor color;
    bool hasWash = false;       ///< The area below it is tinted.
    QList<QPolygonF> stretches; ///< A gap lies between each two.

    /// Points come from left to right.
    void add(QPointF point);
    void addGap() { m_isAfterGap = true; }

private:
    bool m_isAfterGap = true;
};

struct Plot {
    QList<Tick> xTicks;
    QList<Tick> yTicks;
    QList<Stroke> backdrop; ///< Faint lines behind the others, such as the raw values of smoothed curves.
    QList<Stroke> strokes;
};

} // namespace ty::ui
