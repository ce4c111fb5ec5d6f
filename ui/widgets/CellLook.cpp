#include "ui/widgets/CellLook.h"

#include "ui/theme/Icons.h"

#include <QPainter>

namespace ty::ui {
namespace {

constexpr int swatchWidth = 12;
constexpr int figureWidth = 56;

/// A gap stands for values that are not finite.
void paintSparkline(QPainter& painter, const QRectF& area, const QList<float>& values)
{
    double low = HUGE_VAL;
    double high = -HUGE_VAL;
    for (const double value : values) {
        low = std::isfinite(value) ? std::min(low, value) : low;
        high = std::isfinite(value) ? std::max(high, value) : high;
    }
    QPolygonF run;
    const auto flush = [&] {
        painter.setPen(QPen(theme::seriesColor(0), run.size() == 1 ? 3 : 1.3, Qt::SolidLine, Qt::RoundCap));
        if (run.size() == 1)
            painter.drawPoint(run.first());
        else
            painter.drawPolyline(run);
        run.clear();
    };
    const double stride = area.width() / static_cast<double>(std::max<qsizetype>(values.size() - 1, 1));
    for (int i = 0; const double value : values) {
        const double x = area.left() + stride * i++;
        if (std::isfinite(value))
            run << QPointF(x, area.bottom() - area.height() * (high > low ? (value - low) / (high - low) : 0.5));
        else
            flush();
    }
    flush();
}

} // namespace

QRect CellLook::textArea(const QRect& inside) const
{
    int taken = 0;
    if (fold != Fold::None)
        taken = foldWidth;
    else if (swatch)
        taken = swatchWidth + space::s;
    else if (bar || !sparkline.isEmpty())
        taken = figureWidth + space::s;
    return inside.adjusted(taken, 0, hasWarning ? -foldWidth : 0, 0);
}

void CellLook::paintFigure(QPainter& painter, const QRect& inside) const
{
    const auto strip = [&inside](double width, double height) {
        return QRectF(inside.left(), inside.center().y() + 1 - height / 2, width, height);
    };
    const auto fill = [&painter](const QRectF& area, const QColor& color) {
        painter.setPen(Qt::NoPen);
        painter.setBrush(color);
        painter.drawRoundedRect(area, 2, 2);
    };
    painter.setRenderHint(QPainter::Antialiasing);
    if (fold == Fold::Closed || fold == Fold::Open)
        icon(fold == Fold::Open ? "down" : "right", ColorRole::Muted)
            .paint(&painter, strip(16, 16).toRect().translated(-2, 0));
    if (hasWarning)
        icon("alert", ColorRole::Warning).paint(&painter, strip(16, 16).toRect().translated(inside.width() - 16, 0));
    if (swatch)
        fill(strip(swatchWidth, 4), theme::seriesColor(*swatch));
    if (bar) {
        fill(strip(figureWidth, 4), theme::color(ColorRole::BorderStrong));
        fill(strip(figureWidth * std::clamp(*bar, 0.0, 1.0), 4), theme::color(ColorRole::AccentFill));
    }
    if (!sparkline.isEmpty())
        paintSparkline(painter, strip(figureWidth, 16), sparkline);
}

QString CellLook::shortened(QString text, const QFontMetrics& font, int room) const
{
    while (dropsFigures && font.horizontalAdvance(text) > room && text.contains(" · "))
        text.truncate(text.lastIndexOf(" · "));
    return font.elidedText(text, elision, room);
}

} // namespace ty::ui
