#pragma once

#include "ui/theme/Theme.h"

#include <QButtonGroup>
#include <QCheckBox>
#include <QComboBox>
#include <QLineEdit>
#include <QPlainTextEdit>
#include <QProgressBar>
#include <QPushButton>

namespace ty::ui {

/// The keys are the `kind`s of resources/style.qss.
enum class ButtonKind { Plain, Primary, Destructive, Quiet, Icon, Choice, Filter, Nav, Link };
constexpr auto enumKeys(ButtonKind)
{
    return std::array{"plain", "primary", "destructive", "quiet", "icon", "choice", "filter", "nav", "link"};
}

/// Changes a button's text, and with it the name that a screen reader gives it.
void setLabel(QPushButton* button, const QString& text);
/// An Icon button has its text as its name and tool tip.
QPushButton* makeButton(const QString& text, ButtonKind kind = ButtonKind::Plain, const QString& iconName = {});
/// A button that mirrors an action: its text, icon, state and tool tip.
QPushButton* makeButton(QAction* action, ButtonKind kind = ButtonKind::Plain);
void attachMenu(QPushButton* button, QMenu* menu);
QLineEdit* makeLineEdit(const QString& placeholder = {}, Type type = Type::Body);
/// For a few lines of code. Tab leaves it.
QPlainTextEdit* makeCodeEdit(const QString& placeholder, int height = 62);
/// Escape clears it.
QLineEdit* makeSearchBox(const QString& name);
/// As wide as its longest choice.
QComboBox* makeComboBox(const QString& name);
QCheckBox* makeCheckBox(const QString& text);
/// A thin bar without a figure in it.
QProgressBar* makeProgressBar(const QString& name);
/// Sets the text as if the user had typed it.
void typeInto(QLineEdit* edit, const QString& text);

/// One for a form: it takes the width that it is given, and scrolling past it does not change it.
class ComboBox : public QComboBox {
    Q_OBJECT
public:
    explicit ComboBox(const QString& name);
    void showPopup() override;

protected:
    void wheelEvent(QWheelEvent* event) override;
    void paintEvent(QPaintEvent* event) override;
};

/// A row of buttons of which one is on.
class ChoiceRow : public QWidget {
    Q_OBJECT
public:
    explicit ChoiceRow(const QStringList& texts, ButtonKind kind = ButtonKind::Choice);

    /// From now on it takes several lines where it must.
    void wrap();
    int current() const { return m_group.checkedId(); }
    void setCurrent(int index) { button(index)->setChecked(true); }
    QAbstractButton* button(int index) const { return m_group.button(index); }

signals:
    /// Only for the user's own choice.
    void chosen(int index);

private:
    QButtonGroup m_group;
};

} // namespace ty::ui
