#include "ui/widgets/Notices.h"

#include "ui/theme/Icons.h"
#include "ui/widgets/Controls.h"
#include "ui/widgets/Labels.h"
#include "ui/widgets/Layout.h"

#include <QPainter>

namespace ty::ui {

Banner::Banner(const QString& actionText)
    : Banner(actionText.isEmpty() ? makeButton(tr("Dismiss"), ButtonKind::Icon, "close") : makeButton(actionText))
{
    if (actionText.isEmpty())
        connect(this, &Banner::actionClicked, this, &QWidget::hide);
}

Banner::Banner(QAction* action) : Banner(makeButton(action)) {}

Banner::Banner(QPushButton* button) : m_text(makeParagraph()), m_undoButton(makeButton(tr("Undo")))
{
    setAttribute(Qt::WA_StyledBackground);
    m_text->setTextInteractionFlags(Qt::TextSelectableByMouse);

    connect(button, &QPushButton::clicked, this, &Banner::actionClicked);
    connect(m_undoButton, &QPushButton::clicked, this, [this] {
        hide();
        m_undo();
    });
    m_undoButton->setShortcut(QKeySequence::Undo);
    m_undoButton->setToolTip(m_undoButton->shortcut().toString(QKeySequence::NativeText));
    setLayout(padded(row({{m_text, 1}, m_undoButton, button}), {space::m, 6, 6, 6}));
    m_undoButton->hide();
    hide();
}

void Banner::announce(const QString& text, ColorRole colorRole)
{
    restyle(this, "look", colorRole == ColorRole::Muted ? "neutral" : keyOf(colorRole));
    setColorRole(m_text, colorRole == ColorRole::Muted ? ColorRole::Text : colorRole);
    m_text->setText(text);
    setAccessibleName(text);
    m_undoButton->hide();
    show();
}

void Banner::offerUndo(const QString& text, const std::function<void()>& undo)
{
    announce(text, ColorRole::Muted);
    m_undo = undo;
    m_undoButton->show();
}

void Banner::report(const Result<QString>& outcome)
{
    announce(outcome ? *outcome : outcome.error().message, outcome ? ColorRole::Muted : ColorRole::Danger);
}

Placeholder::Placeholder(const QList<QPushButton*>& buttons)
    : m_iconSpace(new QWidget), m_title(makeLabel({}, Type::Heading)), m_detail(makeParagraph())
{
    m_iconSpace->setFixedHeight(52);
    m_title->setAlignment(Qt::AlignCenter);
    m_detail->setAlignment(Qt::AlignCenter);
    m_detail->setMaximumWidth(460);
    QBoxLayout* actions = row({stretch, stretch});
    for (QPushButton* button : buttons)
        actions->insertWidget(actions->count() - 1, button);
    setLayout(padded(column({stretch, m_iconSpace, m_title, row({stretch, {m_detail, 100}, stretch}), gap(space::xs),
                             actions, stretch}),
                     space::s));
}

void Placeholder::setMessage(const QString& iconName, const QString& title, const QString& detail)
{
    m_iconName = iconName;
    m_iconSpace->setVisible(!iconName.isEmpty());
    m_title->setText(title);
    m_detail->setText(detail);
    update();
}

void Placeholder::setWaiting()
{
    setMessage("dots", tr("Waiting for the server"));
}

void Placeholder::setError(bool serverIsLive, const QString& title, const QString& cause)
{
    if (serverIsLive)
        setMessage("alert", title, cause);
    else
        setWaiting();
}

void Placeholder::paintEvent(QPaintEvent*)
{
    if (m_iconName.isEmpty())
        return;
    QPainter painter(this);
    const QRect tile(width() / 2 - 24, m_iconSpace->y(), 48, 48);
    painter.setRenderHint(QPainter::Antialiasing);
    painter.setPen(Qt::NoPen);
    painter.setBrush(theme::color(ColorRole::AccentSoft));
    painter.drawRoundedRect(tile, space::m, space::m);
    icon(m_iconName, ColorRole::Accent).paint(&painter, tile.adjusted(12, 12, -12, -12));
}

} // namespace ty::ui
