#pragma once

#include "ui/charts/ChartView.h"
#include "ui/charts/TimeAxis.h"

namespace ty::ui {

/// One metric over time, with a line for each task or GPU. It asks for zoom and hover, and its owner shares them out.
class TimeChart : public ChartView {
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
    QRectF plotArea() const override;
    std::optional<Plot> plot() const override;
    void paintOver(QPainter& painter) const override;
    std::optional<double> hoverPixel() const override;
    void hoverAt(std::optional<double> pixel) override;
    void zoomTo(double left, double right) override;
    void resetZoom() override { emit zoomReset(); }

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
    /// Where these go, for as many as fit.
    QList<QRect> legendPlaces(const QStringList& texts) const;

    void paintHeader(QPainter& painter) const;
    void paintHover(QPainter& painter) const;

    Metric m_metric;
    QList<MetricSeries> m_series;
    TimeRange m_range;
    double m_top = 1;
    int m_legendLines = 0;
    bool m_hasSamples = false;
    QString m_absence;
    QString m_emptyText;
    std::optional<Time> m_hover;
};

} // namespace ty::ui
