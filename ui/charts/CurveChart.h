#pragma once

#include "ui/charts/PlotFrame.h"

#include <QWidget>

#include <memory>

namespace ty::ui {

/// One tag, with a line for each run or job. It zooms and pans along its axis, and fits its height to what is in view.
class CurveChart : public QWidget {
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
    bool isZoomed() const { return m_zoom.has_value(); }
    PlotFrame frame() const;
    /// A line of text for the place under the pointer, and one for each line's value there.
    QStringList readOut() const;

signals:
    void zoomChanged();
    /// By a click on the title, or Enter.
    void enlargeRequested();

protected:
    void paintEvent(QPaintEvent* event) override;
    void mousePressEvent(QMouseEvent* event) override;
    void mouseMoveEvent(QMouseEvent* event) override;
    void mouseReleaseEvent(QMouseEvent* event) override;
    void mouseDoubleClickEvent(QMouseEvent*) override { setZoom({}); }
    void leaveEvent(QEvent*) override { setHover({}); }
    void focusOutEvent(QFocusEvent*) override { setHover({}); }
    void wheelEvent(QWheelEvent* event) override;
    void keyPressEvent(QKeyEvent* event) override;

private:
    struct Hit {
        const Line* line;
        size_t index;
    };

    PlotRange wholeRange() const;
    QList<Hit> hits(const PlotFrame& frame) const;
    void setHover(std::optional<double> pixel);
    void zoomAround(double pixel, double factor);
    void panBy(double pixels);
    void paintHeader(QPainter& painter) const;
    void paintReadOut(QPainter& painter, const PlotFrame& frame) const;

    QList<Line> m_lines;
    PlotAxis m_axis = PlotAxis::Step;
    bool m_isLog = false;
    bool m_isEnlarged = false;
    std::optional<PlotRange> m_zoom;
    std::optional<double> m_hover;
    std::optional<double> m_dragFrom;
    bool m_isPanning = false;
};

} // namespace ty::ui
