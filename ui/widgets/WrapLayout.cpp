#include "ui/widgets/WrapLayout.h"

#include <algorithm>
#include <ranges>

namespace ty::ui {

WrapLayout::WrapLayout(int gap)
{
    setContentsMargins({});
    setSpacing(gap);
}

WrapLayout::~WrapLayout()
{
    qDeleteAll(m_items);
}

QList<QRect> WrapLayout::placesWithin(int width) const
{
    const int lineHeight = minimumSize().height();
    QList<QRect> places;
    QPoint at;
    for (const QLayoutItem* item : m_items) {
        const QSize size(item->sizeHint().width(), lineHeight);
        if (at.x() > 0 && at.x() + size.width() > width)
            at = {0, at.y() + lineHeight + spacing()};
        places << QRect(at, size);
        at.rx() += size.width() + spacing();
    }
    return places;
}

int WrapLayout::heightForWidth(int width) const
{
    return m_items.isEmpty() ? 0 : placesWithin(width).last().bottom() + 1;
}

QSize WrapLayout::minimumSize() const
{
    QSize size(0, 0);
    for (const QLayoutItem* item : m_items)
        size = size.expandedTo(item->sizeHint());
    return size;
}

void WrapLayout::setGeometry(const QRect& area)
{
    QLayout::setGeometry(area);
    // The least width that takes no further line, so that the last line is not left with one item.
    const int height = heightForWidth(area.width());
    const QList<QRect> places = placesWithin(*std::ranges::partition_point(
        std::views::iota(0, std::max(0, area.width())), [&](int width) { return heightForWidth(width) > height; }));
    for (qsizetype i = 0; i < places.size(); ++i)
        m_items[i]->setGeometry(places[i].translated(area.topLeft()));
}

} // namespace ty::ui
