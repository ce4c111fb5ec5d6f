#include "ui/charts/TimeChart.h"

#include "ui/theme/Theme.h"
#include "ui/widgets/Labels.h"

#include <QMouseEvent>
#include <QPainter>

namespace ty::ui {
namespace {

constexpr int legendRowHeight = 16;

/// A round top whose half is round too.
double roundTop(Metric metric, double highest)
{
    if (metric == Metric::GpuUtilization)
        return 100;
    const auto byteUnit = static_cast<double>(highest > 800 * MiB ? GiB : MiB);
    const double unit = metric == Metric::CpuUsage ? 1 : byteUnit;
    const double decade = std::pow(10, std::floor(std::log10(std::max(1.0, highest / unit))));
    for (const double factor : {1.0, 1.2, 1.6, 2.0, 3.0, 4.0, 5.0, 6.0, 8.0}) {
        if (factor * decade * unit >= highest)
            return factor * decade * unit;
    }
    return 10 * decade * unit;
}

/// All labels of an axis have the unit of its top.
QString axisText(Metric metric, double value, double top)
{
    if (value == 0 || metric == Metric::CpuUsage)
        return QString::number(value);
    if (metric == Metric::GpuUtilization)
        return formatMetric(metric, value);
    return top >= GiB ? QString::number(value / GiB) + " GiB" : QString::number(value / MiB) + " MiB";
}

} // namespace

TimeChart::TimeChart(Metric metric) : m_metric(metric)
{
    setAccessibleName(label(metric));
    setAbsence({});
}

void TimeChart::setData(const QList<MetricSeries>& series, const TimeRange& range)
{
    m_series = series;
    m_range = range;
    m_hasSamples = false;
    double highest = 0;
    for (const MetricSeries& line : series) {
        // A reservation of memory may be far above the use, and would flatten the line.
        if (m_metric != Metric::CpuMemory)
            highest = std::max(highest, line.limit.value_or(0));
        for (const MetricPoint& point : line.points) {
            m_hasSamples |= isInRange(point);
            highest = std::max(
                highest, isInRange(point) ? point.value.value_or(0) * (m_metric == Metric::GpuMemory ? 1 : 1.05) : 0);
        }
    }
    m_top = roundTop(m_metric, highest);
    setAccessibleDescription(readOut());
    update();
}

void TimeChart::setAbsence(const QString& reason)
{
    m_absence = reason;
    setFocusPolicy(reason.isEmpty() ? Qt::TabFocus : Qt::NoFocus);
    setCursor(reason.isEmpty() ? Qt::CrossCursor : Qt::ArrowCursor);
    setMinimumHeight(reason.isEmpty() ? 104 : headerHeight + 32);
    setMaximumHeight(reason.isEmpty() ? QWIDGETSIZE_MAX : minimumHeight());
    update();
}

void TimeChart::setEmptyText(const QString& text)
{
    m_emptyText = text;
}

void TimeChart::setHover(std::optional<Time> time)
{
    m_hover = time;
    setToolTip(legendTexts().join("").contains('+') ? plainTip(readOut().replace(" · ", "\n")) : QString());
    update();
}

void TimeChart::setLegendLines(int lines)
{
    m_legendLines = lines;
    update();
}

TimeAxis TimeChart::axis() const
{
    return {m_range, QRectF(rect()).adjusted(60, headerHeight + m_legendLines * legendRowHeight + space::s, -space::m,
                                             -space::xl)};
}
double TimeChart::yOf(double value) const
{
    return axis().area.bottom() - axis().area.height() * value / m_top;
}

MetricPoint TimeChart::shownPoint(const MetricSeries& series) const
{
    const QList<MetricPoint>& points = series.points;
    if (!m_hover) {
        const auto last =
            std::find_if(points.rbegin(), points.rend(), [this](const MetricPoint& point) { return isInRange(point); });
        return last == points.rend() ? MetricPoint{} : *last;
    }
    const qsizetype after = std::ranges::lower_bound(points, *m_hover, {}, &MetricPoint::time) - points.begin();
    const MetricPoint left = points.value(after - 1);
    const MetricPoint right = points.value(after);
    const auto distance = [this](const MetricPoint& point) {
        return point.value ? std::abs(axis().xOf(point.time) - axis().xOf(*m_hover)) : 1e9;
    };
    const MetricPoint nearest = distance(left) < distance(right) ? left : right;
    return (left.value && right.value) || distance(nearest) <= 6 ? nearest : MetricPoint{};
}

QString TimeChart::nameOf(const MetricSeries& series)
{
    return series.gpu ? tr("GPU %1").arg(*series.gpu) : series.task;
}

QString TimeChart::readOutOf(const MetricSeries& series) const
{
    const MetricPoint point = shownPoint(series);
    const QString value = point.value ? formatMetric(m_metric, *point.value) : tr("no sample");
    if (m_series.size() > 1)
        return nameOf(series) + ": " + value;
    if (!point.value || !series.limit || m_metric == Metric::GpuUtilization)
        return value;
    if (m_metric == Metric::GpuMemory)
        return tr("%1 of %2").arg(value, formatMetric(m_metric, *series.limit));
    return tr("%1 · %2 reserved")
        .arg(value,
             m_metric == Metric::CpuUsage ? QString::number(*series.limit) : formatMetric(m_metric, *series.limit));
}

QString TimeChart::readOut() const
{
    QStringList parts;
    for (const MetricSeries& series : m_hasSamples ? m_series : QList<MetricSeries>())
        parts << readOutOf(series);
    return parts.join(" · ");
}

void TimeChart::paintOver(QPainter& painter) const
{
    paintHeader(painter);
    if (!m_absence.isEmpty() || !m_hasSamples) {
        const QRect body = rect().adjusted(0, headerHeight + 2, 0, 0);
        painter.setRenderHint(QPainter::Antialiasing);
        painter.setPen(Qt::NoPen);
        painter.setBrush(theme::color(ColorRole::Sunken));
        painter.drawRoundedRect(body, 6, 6);
        painter.setFont(theme::font(Type::Caption));
        painter.setPen(theme::color(ColorRole::Muted));
        painter.drawText(body, Qt::AlignCenter | Qt::TextWordWrap, m_absence.isEmpty() ? m_emptyText : m_absence);
        return;
    }
    if (m_hover)
        paintHover(painter);
}

QList<QRect> TimeChart::legendPlaces(const QStringList& texts) const
{
    const QFontMetrics font(theme::font(Type::Caption));
    const int titleEnd = QFontMetrics(theme::font(Type::Strong)).horizontalAdvance(label(m_metric)) + space::m;
    QRect room = m_legendLines > 0 ? QRect(0, headerHeight - 2, width(), legendRowHeight)
                                   : QRect(titleEnd, 0, width() - space::m - titleEnd, headerHeight);
    QList<QRect> places;
    for (int linesLeft = m_legendLines - 1; const QString& text : texts) {
        const int length = font.horizontalAdvance(text) + 1;
        if (length > room.width() && linesLeft > 0) {
            --linesLeft;
            room = {0, room.top() + legendRowHeight, width(), legendRowHeight};
        }
        if (length > room.width())
            break;
        places << QRect(room.topLeft(), QSize(length, room.height()));
        room.setLeft(room.left() + length + space::s);
    }
    for (QRect& place : places)
        place.translate(m_legendLines > 0 ? 0 : room.width() + space::s, 0);
    return places;
}

QStringList TimeChart::legendTexts() const
{
    QStringList whole;
    QStringList brief;
    for (const MetricSeries& series : m_hasSamples ? m_series : QList<MetricSeries>()) {
        const std::optional<double> value = shownPoint(series).value;
        whole << readOutOf(series);
        // Where both do not fit, the names make a legend, and the pointer brings the values.
        QString reading = "–";
        if (!m_hover && m_series.size() > 1)
            reading = nameOf(series);
        else if (value)
            reading = formatMetric(m_metric, *value);
        brief << reading;
    }
    QStringList texts = legendPlaces(whole).size() == whole.size() ? whole : brief;
    for (qsizetype kept = brief.size() - 1; kept >= 0 && legendPlaces(texts).size() < texts.size(); --kept)
        texts = brief.first(kept) << QString("+%1").arg(brief.size() - kept);
    return texts;
}

void TimeChart::paintHeader(QPainter& painter) const
{
    painter.setFont(theme::font(Type::Strong));
    painter.setPen(theme::color(hasFocus() ? ColorRole::Accent : ColorRole::Text));
    painter.drawText(QRect(0, 0, width(), headerHeight), Qt::AlignVCenter, label(m_metric));

    painter.setFont(theme::font(Type::Caption));
    const QStringList texts = legendTexts();
    for (qsizetype i = 0; const QRect& place : legendPlaces(texts)) {
        const bool namesOne = m_series.size() > 1 && !texts[i].startsWith('+');
        painter.setPen(namesOne ? theme::seriesColor(i) : theme::color(m_hover ? ColorRole::Text : ColorRole::Muted));
        painter.drawText(place, Qt::AlignVCenter, texts[i++]);
    }
}

void TimeChart::paintHover(QPainter& painter) const
{
    for (qsizetype i = 0; i < m_series.size(); ++i) {
        if (const MetricPoint point = shownPoint(m_series[i]); isInRange(point))
            paintDot(painter, {axis().xOf(point.time), yOf(*point.value)}, theme::seriesColor(i));
    }
    const QRectF plot = plotArea();
    const double x = std::round(axis().xOf(*m_hover)) + 0.5;
    painter.setRenderHint(QPainter::Antialiasing);
    const QString text =
        QLocale().toString(toLocal(*m_hover), m_range.length() > std::chrono::hours(24) ? "d MMM HH:mm" : "HH:mm:ss");
    const double tagWidth = painter.fontMetrics().horizontalAdvance(text) + space::m;
    const QRectF tag(std::min(x - tagWidth / 2, width() - tagWidth), plot.bottom() + 3, tagWidth, 17);
    painter.setPen(Qt::NoPen);
    painter.setBrush(theme::color(ColorRole::Text));
    painter.drawRoundedRect(tag, 4, 4);
    painter.setPen(theme::color(ColorRole::Surface));
    painter.drawText(tag, Qt::AlignCenter, text);
}

QRectF TimeChart::plotArea() const
{
    return axis().area;
}

std::optional<Plot> TimeChart::plot() const
{
    if (!m_absence.isEmpty() || !m_hasSamples)
        return std::nullopt;
    const TimeAxis times = axis();
    Plot plot{.xTicks = times.ticks(m_hover)};
    for (const double value : {0.0, m_top / 2, m_top})
        plot.yTicks << Tick{yOf(value), axisText(m_metric, value, m_top)};
    for (const MetricSeries& series : m_series) {
        Stroke stroke(theme::seriesColor(plot.strokes.size()));
        stroke.hasWash = m_series.size() == 1;
        // With one point beyond each edge, so that the line reaches it.
        auto first = std::ranges::lower_bound(series.points, m_range.from, {}, &MetricPoint::time);
        auto end = std::ranges::upper_bound(first, series.points.end(), m_range.to, {}, &MetricPoint::time);
        first = std::ranges::prev(first, 1, series.points.begin());
        end = std::ranges::next(end, 1, series.points.end());
        for (const MetricPoint& point : std::ranges::subrange(first, end)) {
            if (point.value)
                stroke.add({times.xOf(point.time), yOf(*point.value)});
            else
                stroke.addGap();
        }
        plot.strokes << stroke;
    }
    return plot;
}

std::optional<double> TimeChart::hoverPixel() const
{
    return m_hover ? std::optional(axis().xOf(*m_hover)) : std::nullopt;
}

void TimeChart::hoverAt(std::optional<double> pixel)
{
    if (!pixel)
        emit hovered(std::nullopt);
    else if (m_hasSamples)
        emit hovered(std::clamp(axis().timeAt(*pixel), m_range.from, m_range.to));
}

void TimeChart::zoomTo(double left, double right)
{
    if (m_absence.isEmpty())
        emit zoomed({axis().timeAt(left), axis().timeAt(right)});
}

} // namespace ty::ui
