#include "ui/charts/Legend.h"

#include "ui/theme/Theme.h"

#include <QPainter>

namespace ty::ui {
namespace {

constexpr int legendLine = 18;
constexpr int legendSwatch = 18;
constexpr int legendRest = 80;

} // namespace

Legend::Legend(int mostLines) : m_mostLines(mostLines)
{
    QSizePolicy policy(QSizePolicy::Ignored, QSizePolicy::Preferred);
    policy.setHeightForWidth(true);
    setSizePolicy(policy);
    setFont(theme::font(Type::Caption));
    hide();
}

void Legend::setNames(const QStringList& names)
{
    if (std::exchange(m_names, names) == m_names)
        return;
    setAccessibleName(m_names.join(", "));
    updateGeometry();
    update();
}

QList<QRect> Legend::placesFor(int width) const
{
    QList<QRect> places;
    QPoint at;
    for (const QString& name : m_names) {
        const int own = legendSwatch + std::min(320, fontMetrics().horizontalAdvance(name) + 1);
        const bool isLastLine = at.y() / legendLine + 1 == m_mostLines;
        if (isLastLine && !places.isEmpty() && at.x() + own > width - legendRest)
            break;
        if (at.x() > 0 && at.x() + own > width)
            at = {0, at.y() + legendLine};
        places << QRect(at, QSize(own, legendLine));
        at.rx() += own + space::l;
    }
    return places;
}

int Legend::heightForWidth(int width) const
{
    return m_names.isEmpty() ? 0 : placesFor(width).last().bottom() + 1;
}

void Legend::paintEvent(QPaintEvent*)
{
    QPainter painter(this);
    painter.setPen(theme::color(ColorRole::Muted));
    const QList<QRect> places = placesFor(width());
    if (places.size() < m_names.size())
        painter.drawText(QRect(places.last().topRight() + QPoint(space::m, 0), QSize(legendRest, legendLine)),
                         Qt::AlignVCenter, tr("and %1 more").arg(m_names.size() - places.size()));
    for (qsizetype i = 0; const QRect& place : places) {
        painter.fillRect(place.left(), place.center().y(), legendSwatch - 6, 3, theme::seriesColor(i));
        painter.drawText(place.adjusted(legendSwatch, 0, 0, 0), Qt::AlignVCenter | Qt::TextSingleLine,
                         fontMetrics().elidedText(m_names[i++], Qt::ElideMiddle, place.width() - legendSwatch));
    }
}

} // namespace ty::ui
