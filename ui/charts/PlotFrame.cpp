#include "ui/charts/PlotFrame.h"

#include "models/core/Units.h"
#include "models/domain/job/TrainingProgress.h"
#include "ui/theme/Theme.h"

#include <QLocale>
#include <QPainter>

namespace ty::ui {
namespace {

constexpr int mostDigits = 12;

/// The least of 1, 2 and 5 times a power of ten that is not below `least`.
double roundStride(double least)
{
    const double decade = std::pow(10, std::floor(std::log10(least)));
    double factor = 10;
    if (least <= decade)
        factor = 1;
    else if (least <= 2 * decade)
        factor = 2;
    else if (least <= 5 * decade)
        factor = 5;
    return decade * factor;
}

double timeStride(double least)
{
    constexpr std::array strides{1, 2, 5, 10, 30, 60, 120, 300, 600, 1800, 3600, 7200, 21600, 43200, 86400};
    const auto* stride = std::ranges::lower_bound(strides, least);
    if (least < 0.5)
        return roundStride(least);
    if (stride == strides.end())
        return 86400 * roundStride(least / 86400);
    return *stride;
}

QList<double> ticksOf(const PlotRange& range, double stride)
{
    QList<double> ticks;
    for (int i = 0; i < 40 && (std::ceil(range.from / stride) + i) * stride <= range.to; ++i)
        ticks << (std::ceil(range.from / stride) + i) * stride + 0.0; // Never -0.
    return ticks;
}

QList<double> valueTicks(const PlotFrame& frame)
{
    if (!frame.hasValues)
        return {};
    const double most = std::max(2.0, frame.area.height() / 22);
    if (!frame.isLog)
        return ticksOf(frame.y, roundStride(frame.y.length() / most));
    const PlotRange values{std::pow(10, frame.y.from), std::pow(10, frame.y.to)};
    if (frame.y.length() < 0.8)
        return ticksOf(values, roundStride(values.length() / most));
    QList<double> ticks;
    for (const double exponent : ticksOf({frame.y.from - 1, frame.y.to}, std::ceil(frame.y.length() / most))) {
        QList<double> factors{1};
        if (frame.y.length() * 3 <= most)
            factors = {1, 2, 5};
        else if (frame.y.length() * 2 <= most)
            factors = {1, 3};
        for (const double factor : std::as_const(factors))
            ticks << factor * std::pow(10, exponent);
    }
    ticks.removeIf([&values](double tick) { return tick < values.from || tick > values.to; });
    return ticks;
}

/// Ticks are round numbers, so each is written in full.
QString tickText(double value)
{
    const QString text = QString::number(value, 'g', mostDigits);
    if (std::abs(value) < 1e7)
        return text;
    return QString::number(text.toDouble(), 'e', QLocale::FloatingPointShortest);
}

} // namespace

void PlotFrame::fit(const Extremes& extremes)
{
    constexpr double largest = 1e300; // So that no difference overflows.
    const double low = isLog ? std::log10(extremes.lowestPositive) : std::max(extremes.low, -largest);
    const double high = isLog ? std::log10(extremes.high) : std::min(extremes.high, largest);
    hasValues = low <= high;
    if (!hasValues) {
        y = {0, 1};
        return;
    }
    const bool isFlat = high - low <= std::max(std::abs(high) * 1e-9, 1 / largest);
    double margin = 0;
    if (!isFlat)
        margin = (high - low) * 0.05;
    else if (isLog || high == 0)
        margin = 0.5;
    else
        margin = std::max(std::abs(high) * 0.2, 1 / largest);
    y = {low - margin, high + margin};

    const QFontMetrics font(theme::font(Type::Caption));
    for (const double value : valueTicks(*this))
        area.setLeft(std::max<double>(area.left(), font.horizontalAdvance(tickText(value)) + space::m));
}

double PlotFrame::yOf(double value) const
{
    const double part = ((isLog ? std::log10(value) : value) - y.from) / y.length();
    return area.bottom() - area.height() * std::clamp(part, -1e3, 1e3);
}

std::pair<size_t, size_t> PlotFrame::stretchOf(const PlotLine& line) const
{
    const std::span<const double> places = line.places(axis);
    const size_t begin = std::ranges::lower_bound(places, x.from) - places.begin();
    const size_t end = std::ranges::upper_bound(places, x.to) - places.begin();
    return {begin > 0 ? begin - 1 : 0, std::min(end + 1, places.size())};
}

QString PlotFrame::placeText(double place) const
{
    if (axis == PlotAxis::Step)
        return QLocale().toString(place, 'f', 0);
    if (x.length() < 10 || place < 60)
        return QString::number(place, 'g', place < 60 ? 4 : 8) + " s";
    return formatDuration(Duration(std::llround(place) * 1000)).remove(" 00 s").remove(" 00 min");
}

QString PlotFrame::valueText(double value) const
{
    const double length = isLog ? std::pow(10, y.to) - std::pow(10, y.from) : y.length();
    const double digits = std::ceil(std::log10(std::abs(value) / length)) + 2;
    if (!std::isfinite(digits) || digits <= 4)
        return formatFigure(value);
    return QString::number(value, 'g', std::min(static_cast<int>(digits), mostDigits));
}

Plot PlotFrame::axes() const
{
    Plot plot;
    for (const double value : valueTicks(*this))
        plot.yTicks << Tick{yOf(value), tickText(value)};

    const QFontMetrics font(theme::font(Type::Caption));
    const double room = font.horizontalAdvance(placeText(x.to)) + 28;
    const double least = x.length() / std::max(2.0, area.width() / std::max(56.0, room));
    for (const double place :
         ticksOf(x, axis == PlotAxis::Step ? std::max(1.0, roundStride(least)) : timeStride(least))) {
        const Tick tick{xOf(place), placeText(place)};
        const bool fits = tick.pixel + font.horizontalAdvance(tick.text) / 2.0 <= area.right() + space::s;
        if (fits && (plot.xTicks.isEmpty() || plot.xTicks.last().text != tick.text))
            plot.xTicks << tick;
    }
    return plot;
}

Stroke PlotFrame::strokeOf(const PlotLine& line, const Trace& trace, const QColor& color, double width) const
{
    const std::span<const double> places = line.places(axis);
    const std::vector<double>& values = trace.values();
    Stroke stroke(color);
    forEachColumn(line, width, [&](double left, size_t begin, size_t end) {
        const Extremes extremes = trace.over(begin, end);
        if (!canShow(extremes.high)) { // A gap within a column is too narrow to show, and has its mark.
            stroke.addGap();
            return;
        }
        if (end - begin == 1) {
            stroke.add({xOf(places[begin]), yOf(values[begin])});
            return;
        }
        double first = yOf(extremes.high);
        double second = yOf(isLog ? extremes.lowestPositive : extremes.low);
        // It enters the column at the nearer end, so that a noisy line is half as long.
        const double before = stroke.stretches.isEmpty() ? first : stroke.stretches.last().last().y();
        if (std::abs(second - before) < std::abs(first - before))
            std::swap(first, second);
        stroke.add({left + 0.25 * width, first});
        stroke.add({left + 0.75 * width, second});
    });
    return stroke;
}

void PlotFrame::paintMarks(QPainter& painter, const PlotLine& line, const QColor& color) const
{
    const auto [first, last] = stretchOf(line);
    if (const Extremes all = line.raw().over(first, last); !all.hasNonFinite && (!isLog || all.low > 0))
        return;
    painter.setRenderHint(QPainter::Antialiasing);
    painter.setPen(QPen(color, 1.4));
    std::array<double, 2> taken{-HUGE_VAL, -HUGE_VAL};
    forEachColumn(line, 1, [&](double pixel, size_t begin, size_t end) {
        const Extremes extremes = line.raw().over(begin, end);
        if (pixel < area.left() - 1 || pixel > area.right())
            return;
        if (const QPointF at(pixel, area.top() - 5); extremes.hasNonFinite && pixel - taken[0] >= 7) {
            painter.drawLines({QLineF(at + QPointF(-2.5, -2.5), at + QPointF(2.5, 2.5)),
                               QLineF(at + QPointF(-2.5, 2.5), at + QPointF(2.5, -2.5))});
            taken[0] = pixel;
        }
        if (const QPointF at(pixel, area.bottom() - 1); isLog && extremes.low <= 0 && pixel - taken[1] >= 7) {
            painter.drawPolyline(QPolygonF{at + QPointF(-3, -4), at, at + QPointF(3, -4)});
            taken[1] = pixel;
        }
    });
}

} // namespace ty::ui
