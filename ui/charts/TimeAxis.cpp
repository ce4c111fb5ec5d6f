#include "ui/charts/TimeAxis.h"

#include "ui/theme/Theme.h"

#include <QLocale>
#include <QPainter>

namespace ty::ui {

double TimeAxis::xOf(Time time) const
{
    return area.left()
           + area.width() * static_cast<double>((time - range.from).count())
                 / static_cast<double>(std::max(range.length(), Duration(1)).count());
}

Time TimeAxis::timeAt(double x) const
{
    return range.from
           + Duration(std::llround((x - area.left()) / area.width() * static_cast<double>(range.length().count())));
}

void TimeAxis::paintLabels(QPainter& painter, std::optional<Time> keepClear) const
{
    using namespace std::chrono_literals;
    constexpr std::array<Duration, 20> steps{1s,    2s,    5s, 10s, 15s, 30s, 1min, 2min, 5min, 10min,
                                             15min, 30min, 1h, 2h,  3h,  6h,  12h,  24h,  48h,  168h};
    constexpr double labelRoom = 84;
    const Duration least = timeAt(area.left() + labelRoom) - range.from;
    const auto* const fitting = std::ranges::lower_bound(steps, least);
    const Duration step = fitting != steps.end() ? *fitting : std::chrono::ceil<std::chrono::weeks>(least);
    const Duration zone = std::chrono::seconds(toLocal(range.from).offsetFromUtc());

    painter.setFont(theme::font(Type::Caption));
    painter.setPen(theme::color(ColorRole::Muted));
    QList<Time> ticks;
    for (Time tick = range.from + (step - (range.from.time_since_epoch() + zone) % step) % step; tick <= range.to;
         tick += step)
        ticks << tick;
    // One label would not tell the span.
    const bool labelsEnds = area.width() < 3 * labelRoom;
    for (const Time tick : labelsEnds ? QList{range.from, range.to} : ticks) {
        if (keepClear && std::abs(xOf(tick) - xOf(*keepClear)) < (labelsEnds ? 1.1 : 0.8) * labelRoom)
            continue;
        const QDateTime local = toLocal(tick);
        const bool showsDate = step >= 24h || (step >= 1h && local.time() == QTime(0, 0));
        const QString text = QLocale().toString(local, showsDate                           ? "d MMM"
                                                       : step <= (labelsEnds ? 120s : 30s) ? "HH:mm:ss"
                                                                                           : "HH:mm");
        const double width = painter.fontMetrics().horizontalAdvance(text) + 2;
        const double left =
            labelsEnds ? std::clamp(xOf(tick) - width / 2, area.left(), std::max(area.left(), area.right() - width))
                       : xOf(tick) - width / 2;
        if (left >= 0 && left + width <= area.right() + space::m)
            painter.drawText(QRectF(left, area.bottom() + space::xs, width, space::l), Qt::AlignCenter, text);
    }
}

} // namespace ty::ui
