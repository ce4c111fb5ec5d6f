#include "ui/charts/TraceLayer.h"

#include <QPainter>

namespace ty::ui {
namespace {

constexpr int slicesInPixel = 3;

/// All four channels, times a number from 0 to 256.
QRgb scaledBy(QRgb color, unsigned factor)
{
    return ((color & 0xff00ffU) * factor >> 8 & 0xff00ffU) | ((color >> 8 & 0xff00ffU) * factor & 0xff00ff00U);
}

} // namespace

void TraceLayer::Span::reach(double from, double to)
{
    top = std::min({top, from, to});
    bottom = std::max({bottom, from, to});
}

TraceLayer::TraceLayer(const PlotFrame& frame, double pixelRatio)
    : m_frame(frame), m_area(frame.area.adjusted(-3, 0, 3, 0)), m_ratio(pixelRatio),
      m_size((m_area.size() * pixelRatio).toSize().expandedTo({1, 1}))
{
}

std::vector<TraceLayer::Span> TraceLayer::spansOf(const PlotLine& line, const Trace& trace, const QColor& color)
{
    constexpr qsizetype mostLonePoints = 300;
    std::vector<Span> spans(static_cast<size_t>(m_size.width()) * slicesInPixel);
    const auto count = static_cast<double>(spans.size());
    const double scale = m_ratio * slicesInPixel;
    const std::span<const double> places = line.places(m_frame.axis);
    const std::vector<double>& values = trace.values();
    const auto yOf = [this](double value) { return (m_frame.yOf(value) - m_area.top()) * m_ratio; };
    const auto pointAt = [&](size_t i) {
        return QPointF((m_frame.xOf(places[i]) - m_area.left()) * scale, yOf(values[i]));
    };
    const auto shows = [&](size_t i) { return i < values.size() && m_frame.canShow(values[i]); };
    const auto join = [&](QPointF from, QPointF to) {
        const double slope = (to.y() - from.y()) / std::max(to.x() - from.x(), 1e-9);
        const auto yAt = [&](double x) {
            return from.y() + slope * (std::clamp(x, from.x(), std::max(from.x(), to.x())) - from.x());
        };
        for (auto slice = static_cast<size_t>(std::clamp(from.x(), 0.0, count));
             static_cast<double>(slice) <= std::min(to.x(), count - 1); ++slice)
            spans[slice].reach(yAt(static_cast<double>(slice)), yAt(static_cast<double>(slice) + 1));
    };
    m_frame.forEachColumn(line, 1 / scale, [&](double left, size_t begin, size_t end) {
        if (shows(begin) && shows(begin - 1))
            join(pointAt(begin - 1), pointAt(begin));
        const Extremes extremes = trace.over(begin, end);
        const double slice = std::round((left - m_area.left()) * scale);
        if (slice < 0 || slice >= count || !m_frame.canShow(extremes.high))
            return;
        spans[static_cast<size_t>(slice)].reach(yOf(extremes.high),
                                                yOf(m_frame.isLog ? extremes.lowestPositive : extremes.low));
        if (end - begin == 1 && !shows(begin - 1) && !shows(end) && m_lonePoints.size() < mostLonePoints)
            m_lonePoints.emplace_back(QPointF(left, m_frame.yOf(values[begin])), color);
    });
    return spans;
}

void TraceLayer::add(const PlotLine& line, const Trace& trace, const QColor& color, double width)
{
    const std::vector<Span> spans = spansOf(line, trace, color);
    // A round pen: how far it reaches up and down in each slice beside its centre.
    const double radius = width * m_ratio / 2;
    const int reach = static_cast<int>(radius * slicesInPixel);
    std::vector<double> pen;
    for (int offset = -reach; offset <= reach; ++offset)
        pen.push_back(std::sqrt(std::max(0.0, radius * radius - std::pow(1.0 * offset / slicesInPixel, 2))));
    std::vector<Span> covered(spans.size());
    for (int slice = 0; Span & own : covered) {
        for (int other = std::max(0, slice - reach); other <= slice + reach && other < std::ssize(spans); ++other) {
            own.top = std::min(own.top, spans[other].top - pen[other - slice + reach]);
            own.bottom = std::max(own.bottom, spans[other].bottom + pen[other - slice + reach]);
        }
        ++slice;
    }
    m_lines.emplace_back(std::move(covered), qPremultiply(color.rgba()));
}

/// The coverage changes only at the rows in which a slice begins or ends.
void TraceLayer::fill(std::span<QRgb> column, std::span<const Span> slices, QRgb color)
{
    for (int y = 0; y < std::ssize(column);) {
        double covered = 0;
        auto next = static_cast<double>(column.size());
        for (const Span& slice : slices) {
            covered += std::max(0.0, std::min(slice.bottom, y + 1.0) - std::max<double>(slice.top, y));
            next = std::min({next, slice.top > y ? slice.top : next, slice.bottom > y ? slice.bottom : next});
        }
        const int end = std::max(y + 1, static_cast<int>(next));
        const QRgb colorRole = scaledBy(color, static_cast<unsigned>(covered * 256 / slicesInPixel));
        if (qAlpha(colorRole) == 255)
            std::fill(column.begin() + y, column.begin() + end, colorRole);
        else if (colorRole != 0)
            std::transform(column.begin() + y, column.begin() + end, column.begin() + y,
                           [colorRole](QRgb below) { return colorRole + scaledBy(below, 256 - qAlpha(colorRole)); });
        y = end;
    }
}

void TraceLayer::paint(QPainter& painter) const
{
    // In strips, which stay in the processor's cache.
    constexpr int stripWidth = 32;
    std::vector<QRgb> column(m_size.height());
    QImage strip(stripWidth, m_size.height(), QImage::Format_ARGB32_Premultiplied);
    strip.setDevicePixelRatio(m_ratio);
    for (int left = 0; left < m_size.width(); left += stripWidth) {
        auto* pixels = reinterpret_cast<QRgb*>(strip.bits());
        for (size_t x = 0; x < stripWidth; ++x) {
            std::ranges::fill(column, 0);
            for (const auto& [spans, color] : m_lines) {
                if (const size_t first = (left + x) * slicesInPixel; first < spans.size())
                    fill(column, std::span(spans).subspan(first, slicesInPixel), color);
            }
            for (size_t y = 0; y < column.size(); ++y)
                pixels[y * stripWidth + x] = column[y];
        }
        painter.drawImage(m_area.topLeft() + QPointF(left / m_ratio, 0), strip);
    }
    painter.setRenderHint(QPainter::Antialiasing);
    for (const auto& [point, color] : m_lonePoints) {
        painter.setPen(QPen(color, 5, Qt::SolidLine, Qt::RoundCap));
        painter.drawPoint(point);
    }
}

} // namespace ty::ui
