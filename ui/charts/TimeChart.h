#pragma once

#include "ui/charts/TimeAxis.h"

#include <QWidget>

namespace ty::ui {

/// One metric over time, with a line for each task or GPU. It asks for zoom and hover, and its owner shares them out.
class TimeChart : public QWidget {
    Q_OBJECT
public:
    explicit TimeChart(Metric metric);

    Metric shownMetric() const { return m_metric; }
    void setData(const QList<MetricSeries>& series, const TimeRange& range);
    /// A reason why there can be no line. The chart shrinks to show only that. Empty if there can be.
    void setAbsence(const QString& reason);
    /// Shown in the plot while it has no sample.
    void setEmptyText(const QString& text);
    void setHover(std::optional<Time> time);
    /// Lines below the title for the legend. With none, it stands beside the title.
    void setLegendLines(int lines);

    const QString& absence() const { return m_absence; }
    const TimeRange& range() const { return m_range; }
    /// The values under the hover line, or else the last ones.
    QString readOut() const;
    /// As much of that as there is room for.
    QStringList legendTexts() const;

signals:
    void hovered(std::optional<ty::Time> time);
    void zoomed(const ty::TimeRange& range);
    void zoomReset();

protected:
    void paintEvent(QPaintEvent* event) override;
    void mousePressEvent(QMouseEvent* event) override;
    void mouseMoveEvent(QMouseEvent* event) override;
    void mouseReleaseEvent(QMouseEvent* event) override;
    void mouseDoubleClickEvent(QMouseEvent*) override { emit zoomReset(); }
    void leaveEvent(QEvent*) override { emit hovered(std::nullopt); }
    void wheelEvent(QWheelEvent* event) override;
    void keyPressEvent(QKeyEvent* event) override;

private:
    TimeAxis axis() const;
    double yOf(double value) const;
    bool isInRange(const MetricPoint& point) const
    {
        return point.value && point.time >= m_range.from && point.time <= m_range.to;
    }
    MetricPoint shownPoint(const MetricSeries& series) const;
    static QString nameOf(const MetricSeries& series);
    QString readOutOf(const MetricSeries& series) const;
    void zoomAround(Time centre, double factor);
    /// Where these go, for as many as fit.
    QList<QRect> legendPlaces(const QStringList& texts) const;

    void paintHeader(QPainter& painter) const;
    void paintGrid(QPainter& painter) const;
    void paintSeries(QPainter& painter, const MetricSeries& series, const QColor& color) const;
    void paintPointer(QPainter& painter) const;

    Metric m_metric;
    QList<MetricSeries> m_series;
    TimeRange m_range;
    double m_top = 1;
    int m_legendLines = 0;
    bool m_hasSamples = false;
    QString m_absence;
    QString m_emptyText;
    std::optional<Time> m_hover;
    std::optional<double> m_dragFrom;
};

} // namespace ty::ui
