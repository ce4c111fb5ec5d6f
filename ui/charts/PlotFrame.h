#pragma once

#include "models/viewmodels/curves/PlotLine.h"
#include "ui/charts/Plot.h"

#include <QColor>
#include <QRectF>

class QPainter;

namespace ty::ui {

struct PlotRange {
    double from = 0;
    double to = 1;

    double length() const { return to - from; }
};

/// Where the values of a chart lie in its area, and its ticks, strokes and marks.
struct PlotFrame {
    QRectF area;
    PlotRange x;
    PlotRange y; ///< On a log scale, the exponents.
    PlotAxis axis = PlotAxis::Step;
    bool isLog = false;
    bool hasValues = false; ///< Whether the scale can show any of those in view.

    /// Makes room for all of these, with a little margin, and left of the area for their labels.
    void fit(const Extremes& extremes);
    double xOf(double place) const { return area.left() + area.width() * (place - x.from) / x.length(); }
    double placeAt(double pixel) const { return x.from + x.length() * (pixel - area.left()) / area.width(); }
    double yOf(double value) const;
    bool canShow(double value) const { return std::isfinite(value) && (!isLog || value > 0); }
    /// The points in view, and one more on each side.
    std::pair<size_t, size_t> stretchOf(const PlotLine& line) const;
    /// Calls `visit(left, begin, end)` for each column of this width that holds some of those points.
    template <class Visit>
    void forEachColumn(const PlotLine& line, double width, Visit visit) const
    {
        const std::span<const double> places = line.places(axis);
        const auto [first, last] = stretchOf(line);
        for (size_t begin = first; begin < last;) {
            const double left = std::floor(xOf(places[begin]) / width) * width;
            const size_t end =
                std::ranges::lower_bound(places.subspan(begin + 1, last - begin - 1), placeAt(left + width))
                - places.begin();
            visit(left, std::exchange(begin, end), end);
        }
    }
    QString placeText(double place) const;
    /// With as many digits as tell it from the other values in view.
    QString valueText(double value) const;

    /// With the ticks of both axes, and no strokes.
    Plot axes() const;
    /// With the lowest and the highest value of each column that is `width` pixels wide.
    Stroke strokeOf(const PlotLine& line, const Trace& trace, const QColor& color, double width) const;
    /// A mark above the area for each value that is NaN or infinite, and below it for one that a log scale lacks.
    void paintMarks(QPainter& painter, const PlotLine& line, const QColor& color) const;
};

} // namespace ty::ui
