#pragma once

#include "ui/charts/ChartView.h"
#include "ui/charts/PlotFrame.h"

#include <memory>

namespace ty::ui {

/// One tag, with a line for each run or job. It zooms and pans along its axis, and fits its height to what is in view.
class CurveChart : public ChartView {
    Q_OBJECT
public:
    struct Line {
        QString label;
        qsizetype color = 0;
        std::shared_ptr<PlotLine> points;
    };

    explicit CurveChart(const QString& title);

    void setLines(const QList<Line>& lines);
    const QList<Line>& lines() const { return m_lines; }
    void setScales(PlotAxis axis, bool isLog);
    /// Unset shows all, and follows new points.
    void setZoom(std::optional<PlotRange> zoom);
    void setEnlarged(bool isEnlarged) { m_isEnlarged = isEnlarged; }
    bool isZoomed() const override { return m_zoom.has_value(); }
    PlotFrame frame() const;
    /// A line of text for the place under the pointer, and one for each line's value there.
    QStringList readOut() const;

signals:
    void zoomChanged();
    /// By a click on the title, or Enter.
    void enlargeRequested();

protected:
    QRectF plotArea() const override;
    std::optional<Plot> plot() const override;
    void paintOver(QPainter& painter) const override;
    std::optional<double> hoverPixel() const override { return m_hover; }
    void hoverAt(std::optional<double> pixel) override;
    void zoomTo(double left, double right) override;
    void resetZoom() override { setZoom({}); }

    void mousePressEvent(QMouseEvent* event) override;
    void mouseMoveEvent(QMouseEvent* event) override;
    void keyPressEvent(QKeyEvent* event) override;

private:
    struct Hit {
        const Line* line;
        size_t index;
    };

    PlotRange wholeRange() const;
    QList<Hit> hits(const PlotFrame& frame) const;
    /// As many of those as the read-out has room for.
    QList<Hit> nearPointer(const QList<Hit>& found, const PlotFrame& frame) const;
    void paintHeader(QPainter& painter) const;
    void paintReadOut(QPainter& painter, const PlotFrame& frame) const;

    QList<Line> m_lines;
    PlotAxis m_axis = PlotAxis::Step;
    bool m_isLog = false;
    bool m_isEnlarged = false;
    std::optional<PlotRange> m_zoom;
    double m_pointerY = 0;
    std::optional<double> m_hover;
};

} // namespace ty::ui
