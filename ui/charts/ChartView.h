#pragma once

#include "ui/charts/Plot.h"

#include <QWidget>

#include <memory>

namespace ty::ui {

/// Draws a plot with Qt Charts in the theme's colours, and turns the pointer and the keys into hover, zoom and pan.
/// A subclass says what there is to draw, and what a pixel stands for.
class ChartView : public QWidget {
    Q_OBJECT

public:
    ~ChartView() override;

protected:
    static constexpr int headerHeight = 22;

    ChartView();

    virtual QRectF plotArea() const = 0;
    /// Nothing if there is no plot to show.
    virtual std::optional<Plot> plot() const = 0;
    /// The header, and whatever lies over the plot.
    virtual void paintOver(QPainter& painter) const = 0;
    virtual std::optional<double> hoverPixel() const = 0;
    virtual void hoverAt(std::optional<double> pixel) = 0;
    /// Shows what now lies between these pixels, which may be outside the plot.
    virtual void zoomTo(double left, double right) = 0;
    virtual void resetZoom() = 0;
    /// Only then is a sideways turn of the wheel taken for a pan.
    virtual bool isZoomed() const { return true; }

    bool isDragging() const { return m_dragFrom.has_value(); }
    /// Marks the value under the pointer.
    static void paintDot(QPainter& painter, QPointF at, const QColor& color);

    void paintEvent(QPaintEvent* event) override;
    void mousePressEvent(QMouseEvent* event) override;
    void mouseMoveEvent(QMouseEvent* event) override;
    void mouseReleaseEvent(QMouseEvent* event) override;
    void mouseDoubleClickEvent(QMouseEvent*) override { resetZoom(); }
    void leaveEvent(QEvent*) override { hoverAt({}); }
    void focusOutEvent(QFocusEvent*) override { hoverAt({}); }
    void wheelEvent(QWheelEvent* event) override;
    void keyPressEvent(QKeyEvent* event) override;

private:
    class Scene;

    double inPlot(double pixel) const;
    void zoomAround(double pixel, double factor);
    void panBy(double pixels);
    void paintPointer(QPainter& painter) const;

    std::unique_ptr<Scene> m_scene; ///< Made when a plot is first painted.
    std::optional<double> m_dragFrom;
    bool m_isPanning = false;
};

} // namespace ty::ui
