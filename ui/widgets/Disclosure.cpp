#include "ui/widgets/Disclosure.h"

#include "ui/theme/Icons.h"
#include "ui/widgets/Layout.h"

#include <QCoreApplication>
#include <QPainter>
#include <QScrollArea>
#include <QTimer>

namespace ty::ui {
namespace {

/// Its accessible name is the title, and its description the brief.
class FoldHeading : public QAbstractButton {
public:
    FoldHeading()
    {
        setCheckable(true);
        setFocusPolicy(Qt::TabFocus);
        setCursor(Qt::PointingHandCursor);
        setFixedHeight(28);
        setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Fixed);
    }

protected:
    void paintEvent(QPaintEvent*) override
    {
        QPainter painter(this);
        ui::icon(isChecked() ? "down" : "right", hasFocus() ? ColorRole::Accent : ColorRole::Muted)
            .paint(&painter, {-2, 6, 16, 16});
        QRect rest = rect().adjusted(space::xl - 2, 0, 0, 0);
        const auto write = [&](const QString& text, Type type, ColorRole colorRole) {
            painter.setFont(theme::font(type));
            painter.setPen(theme::color(colorRole));
            const QString shown = painter.fontMetrics().elidedText(text.simplified(), Qt::ElideRight, rest.width());
            painter.drawText(rest, Qt::AlignVCenter | Qt::TextSingleLine, shown);
            rest.setLeft(rest.left() + painter.fontMetrics().horizontalAdvance(shown) + space::m);
        };
        write(accessibleName(), Type::Strong, hasFocus() ? ColorRole::Accent : ColorRole::Text);
        if (!isChecked())
            write(accessibleDescription(), Type::Body, ColorRole::Muted);
    }
};

void scrollSoonTo(QWidget* widget)
{
    // Later, when what has just been unfolded has its place.
    QTimer::singleShot(0, widget, [widget] {
        QCoreApplication::sendPostedEvents(nullptr, QEvent::LayoutRequest);
        for (QWidget* parent = widget; parent; parent = parent->parentWidget()) {
            if (auto* area = qobject_cast<QScrollArea*>(parent))
                area->ensureWidgetVisible(
                    widget->parentWidget()->height() < area->height() ? widget->parentWidget() : widget, 0, 70);
        }
    });
}

} // namespace

Disclosure::Disclosure(const QString& title, QLayout* content, QWidget* beside)
    : m_heading(new FoldHeading), m_content(panel(content))
{
    QBoxLayout* heading = row({{m_heading, 1}});
    if (beside)
        heading->addWidget(beside);
    setLayout(column({heading, m_content}, space::xs));
    m_content->hide();
    setTitle(title);
    connect(m_heading, &QAbstractButton::toggled, m_content, &QWidget::setVisible);
    connect(m_heading, &QAbstractButton::clicked, this, [this](bool isOpen) {
        if (isOpen && m_content->sizeHint().height() < window()->height() / 2)
            scrollSoonTo(m_content);
    });
}

void Disclosure::setTitle(const QString& title)
{
    m_heading->setAccessibleName(title);
    m_heading->update();
}

void Disclosure::setBrief(const QString& brief)
{
    m_heading->setAccessibleDescription(brief);
    m_heading->update();
}

void Disclosure::setOpen(bool open)
{
    m_heading->setChecked(open);
}

void Disclosure::reveal(QWidget* widget)
{
    for (; widget; widget = widget->parentWidget()) {
        if (auto* fold = qobject_cast<Disclosure*>(widget))
            fold->setOpen(true);
    }
}

void bringIntoView(QWidget* widget)
{
    Disclosure::reveal(widget);
    widget->setFocus();
    scrollSoonTo(widget);
}

} // namespace ty::ui
