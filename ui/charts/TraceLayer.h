#pragma once

#include "ui/charts/PlotFrame.h"

#include <QColor>

namespace ty::ui {

/// Draws a chart's lines column by column, in a time that depends on the pixels and not on the points. QPainter takes
/// tens of milliseconds for one noisy line. Where a column holds several points, it spans their lowest and their
/// highest.
class TraceLayer {
public:
    TraceLayer(const PlotFrame& frame, double pixelRatio);

    void add(const PlotLine& line, const Trace& trace, const QColor& color, double width);
    void paint(QPainter& painter) const;

private:
    /// What a line covers of a slice, which is a fraction of a pixel wide. In the screen's pixels.
    struct Span {
        double top = HUGE_VAL;
        double bottom = -HUGE_VAL;

        void reach(double from, double to);
    };

    std::vector<Span> spansOf(const PlotLine& line, const Trace& trace, const QColor& color);
    static void fill(std::span<QRgb> column, std::span<const Span> slices, QRgb color);

    const PlotFrame& m_frame;
    QRectF m_area;
    double m_ratio;
    QSize m_size;
    std::vector<std::pair<std::vector<Span>, QRgb>> m_lines;
    QList<std::pair<QPointF, QColor>> m_lonePoints;
};

} // namespace ty::ui
