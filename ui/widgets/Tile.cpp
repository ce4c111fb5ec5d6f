#include "ui/widgets/Tile.h"

#include "models/core/Text.h"
#include "ui/widgets/Controls.h"
#include "ui/widgets/Labels.h"
#include "ui/widgets/Layout.h"

namespace ty::ui {

Tile::Tile(const QString& title) : m_figure(new ElidedLabel(Type::Title)), m_bar(makeProgressBar(title))
{
    setProperty("look", "card");
    setAttribute(Qt::WA_StyledBackground);
    setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Fixed);
    m_figure->setAccessibleName(title);
    m_bar->setFixedWidth(64);
    setLayout(padded(column({makeLabel(title, Type::Body, ColorRole::Muted), row({{m_figure, 1}, m_bar})}, 2),
                     {space::l, 10, space::l, 10}));
    setFigure("–");
}

void Tile::setFigure(const QString& text)
{
    m_figure->setText(text);
    m_hasShare = false;
    fitBar();
}

void Tile::setShare(double used, double total, const QString& unit)
{
    const auto rounded = [](double value) { return QString::number(std::round(value * 10) / 10); };
    m_figure->setText(total > 0 ? Tr::tr("%1 of %2").arg(rounded(used), rounded(total)) + unit : Tr::tr("None"));
    m_hasShare = total > 0;
    fitBar();
    m_bar->setValue(total > 0 ? qRound(std::min(1.0, used / total) * 100) : 0);
}

void Tile::fitBar()
{
    m_bar->setVisible(m_hasShare && width() >= m_figure->sizeHint().width() + m_bar->width() + 3 * space::l);
}

} // namespace ty::ui
