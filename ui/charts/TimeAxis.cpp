#include "ui/charts/TimeAxis.h"

#include "ui/theme/Theme.h"

#include <QFontMetrics>
#include <QLocale>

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

QList<Tick> TimeAxis::ticks(std::optional<Time> keepClear) const
{
    constexpr std::array<Duration, 20> steps{1s,    2s,    5s, 10s, 15s, 30s, 1min, 2min, 5min, 10min,
                                             15min, 30min, 1h, 2h,  3h,  6h,  12h,  24h,  48h,  168h};
    const double labelRoom = area.width() < 250 ? 56 : 84; // One label would not tell the span.
    const Duration least = timeAt(area.left() + labelRoom) - range.from;
    const auto* const fitting = std::ranges::lower_bound(steps, least);
    const Duration step = fitting != steps.end() ? *fitting : std::chrono::ceil<std::chrono::weeks>(least);
    const Duration zone = std::chrono::seconds(toLocal(range.from).offsetFromUtc());

    const QFontMetrics font(theme::font(Type::Caption));
    QList<Tick> ticks;
    for (Time time = range.from + (step - (range.from.time_since_epoch() + zone) % step) % step; time <= range.to;
         time += step) {
        const QDateTime local = toLocal(time);
        QString format = step <= 30s ? "HH:mm:ss" : "HH:mm";
        if (step >= 24h || (step >= 1h && local.time() == QTime(0, 0)))
            format = "d MMM";
        const Tick tick{xOf(time), QLocale().toString(local, format)};
        const bool isClear = !keepClear || std::abs(tick.pixel - xOf(*keepClear)) >= 0.8 * labelRoom;
        if (isClear && tick.pixel + font.horizontalAdvance(tick.text) / 2.0 <= area.right() + space::m)
            ticks << tick;
    }
    return ticks;
}

} // namespace ty::ui
