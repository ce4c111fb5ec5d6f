#include "ui/widgets/Controls.h"

#include "ui/theme/Icons.h"
#include "ui/widgets/Layout.h"
#include "ui/widgets/WrapLayout.h"

#include <QAbstractItemView>
#include <QAction>
#include <QApplication>
#include <QMenu>
#include <QShortcut>
#include <QStylePainter>
#include <QStyledItemDelegate>
#include <QWheelEvent>

namespace ty::ui {
// A style sheet has no way to put room between a button's icon and its text.
void setLabel(QPushButton* button, const QString& text)
{
    const bool onlyIcon = button->property("kind") == keyOf(ButtonKind::Icon);
    button->setText(onlyIcon ? QString() : (button->icon().isNull() ? "" : " ") + text);
    button->setAccessibleName(QString(text).replace("&&", "&"));
}

QPushButton* makeButton(const QString& text, ButtonKind kind, const QString& iconName)
{
    auto* button = new QPushButton;
    button->setProperty("kind", keyOf(kind));
    button->setFocusPolicy(Qt::TabFocus);
    const bool isFilled = kind == ButtonKind::Primary || kind == ButtonKind::Destructive;
    if (isFilled)
        button->setFont(theme::font(Type::Strong));
    if (!iconName.isEmpty()) {
        ColorRole iconColor = ColorRole::Muted;
        if (isFilled)
            iconColor = ColorRole::OnAccent;
        else if (kind == ButtonKind::Quiet)
            iconColor = ColorRole::Accent;
        button->setIcon(icon(iconName, iconColor));
    }
    if (kind == ButtonKind::Icon)
        button->setToolTip(text);
    setLabel(button, text);
    return button;
}

QPushButton* makeButton(QAction* action, ButtonKind kind)
{
    QPushButton* button = makeButton(QString(), kind);
    const auto mirror = [button, action] {
        button->setIcon(action->icon());
        button->setEnabled(action->isEnabled());
        button->setToolTip(action->toolTip());
        setLabel(button, action->text());
    };
    if (kind == ButtonKind::Primary)
        action->setIconVisibleInMenu(false); // It is drawn for a filled button.
    button->addAction(action);               // So that the menu bar and the palette find it.
    mirror();
    QObject::connect(action, &QAction::changed, button, mirror);
    QObject::connect(button, &QPushButton::clicked, action, &QAction::trigger);
    return button;
}

void attachMenu(QPushButton* button, QMenu* menu)
{
    button->setMenu(menu);
    // The button gets no leave event while the menu has the mouse, and would stay lit.
    QObject::connect(menu, &QMenu::aboutToHide, button, [button] { button->setAttribute(Qt::WA_UnderMouse, false); });
}

QLineEdit* makeLineEdit(const QString& placeholder, Type type)
{
    auto* edit = new QLineEdit;
    edit->setFont(theme::font(type));
    edit->setPlaceholderText(placeholder);
    edit->setMaxLength(1 << 20); // The default would cut a long value without a word.
    return edit;
}

QPlainTextEdit* makeCodeEdit(const QString& placeholder, int height)
{
    auto* edit = new QPlainTextEdit;
    edit->setFont(theme::font(Type::Code));
    edit->setPlaceholderText(placeholder);
    edit->setTabChangesFocus(true);
    edit->setFixedHeight(height);
    return edit;
}

QLineEdit* makeSearchBox(const QString& name)
{
    QLineEdit* edit = makeLineEdit(name);
    edit->setAccessibleName(name);
    edit->addAction(icon("search", ColorRole::Muted), QLineEdit::LeadingPosition);
    edit->setMinimumWidth(120);
    edit->setMaximumWidth(280);
    QAction* clear = edit->addAction(icon("close", ColorRole::Muted), QLineEdit::TrailingPosition);
    clear->setVisible(false);
    QObject::connect(clear, &QAction::triggered, edit, &QLineEdit::clear);
    QObject::connect(edit, &QLineEdit::textChanged, clear,
                     [clear](const QString& text) { clear->setVisible(!text.isEmpty()); });
    new QShortcut(Qt::Key_Escape, edit, edit, &QLineEdit::clear, Qt::WidgetShortcut);
    return edit;
}

QComboBox* makeComboBox(const QString& name)
{
    auto* box = new ComboBox(name);
    box->setToolTip(name);
    box->setSizeAdjustPolicy(QComboBox::AdjustToContents);
    return box;
}

QCheckBox* makeCheckBox(const QString& text)
{
    auto* box = new QCheckBox(text);
    box->setAccessibleName(text);
    return box;
}

QProgressBar* makeProgressBar(const QString& name)
{
    auto* bar = new QProgressBar;
    bar->setAccessibleName(name);
    bar->setTextVisible(false);
    return bar;
}

void typeInto(QLineEdit* edit, const QString& text)
{
    edit->setText(text);
    emit edit->textEdited(text);
    emit edit->editingFinished();
}

ComboBox::ComboBox(const QString& name)
{
    setAccessibleName(name);
    setFocusPolicy(Qt::TabFocus);
    setSizeAdjustPolicy(AdjustToMinimumContentsLengthWithIcon);
    setMaxVisibleItems(16);
    setItemDelegate(new QStyledItemDelegate(this)); // The default one ignores the style sheet.
}

void ComboBox::showPopup()
{
    view()->setMinimumWidth(std::min(480, view()->sizeHintForColumn(0) + 2 * space::m));
    QComboBox::showPopup();
}

void ComboBox::wheelEvent(QWheelEvent* event)
{
    event->ignore();
}

/// Elides the text, since the style would cut a letter in half.
void ComboBox::paintEvent(QPaintEvent*)
{
    QStyleOptionComboBox option;
    initStyleOption(&option);
    if (sizeAdjustPolicy() != AdjustToContents) {
        const QRect text = style()->subControlRect(QStyle::CC_ComboBox, &option, QStyle::SC_ComboBoxEditField, this);
        option.currentText = fontMetrics().elidedText(option.currentText, Qt::ElideRight, text.width());
    }
    QStylePainter painter(this);
    painter.drawComplexControl(QStyle::CC_ComboBox, option);
    painter.drawControl(QStyle::CE_ComboBoxLabel, option);
}

ChoiceRow::ChoiceRow(const QStringList& texts, ButtonKind kind)
{
    QBoxLayout* layout = row({}, kind == ButtonKind::Filter ? 2 : space::s);
    setLayout(layout);
    setSizePolicy(QSizePolicy::Fixed, QSizePolicy::Fixed);
    for (const QString& text : texts) {
        QPushButton* button = makeButton(text, kind);
        button->setCheckable(true);
        m_group.addButton(button, layout->count());
        layout->addWidget(button);
    }
    setCurrent(0);
    connect(&m_group, &QButtonGroup::idClicked, this, &ChoiceRow::chosen);
    // A click takes no focus, and the ring around another button would make both look chosen.
    connect(&m_group, &QButtonGroup::buttonClicked, this, [this](QAbstractButton* button) {
        if (isAncestorOf(QApplication::focusWidget()))
            button->setFocus();
    });
}

void ChoiceRow::wrap()
{
    delete layout();
    setLayout(new WrapLayout(space::xs));
    setSizePolicy(QSizePolicy::Preferred, QSizePolicy::Preferred);
    for (QAbstractButton* button : m_group.buttons())
        layout()->addWidget(button);
}

} // namespace ty::ui
