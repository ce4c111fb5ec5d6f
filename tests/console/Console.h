#pragma once

#include "tests/support/Yard.h"
#include "ui/pages/jobs/JobTable.h"
#include "ui/shell/Workspace.h"

#include <QAbstractButton>
#include <QApplication>
#include <QLineEdit>
#include <QSettings>

namespace ty::test {

/// The real window on a yard's real server, driven with a user's verbs. Widgets are found by their accessible names,
/// and only while they can be seen. Every verb waits for its widget.
class Console {
public:
    enum class Until { Live, Open };

    /// Consoles with different `profile`s share no settings and no sign-ins.
    explicit Console(Yard& yard, const QString& profile = "console", Until until = Until::Live);
    ~Console();

    ui::MainWindow& window() { return *m_workspace.window(); }
    ui::Workspace& workspace() { return m_workspace; }
    ServerSession& server() { return window().server(); }

    template <class Widget>
    Widget* visible(const QString& name = {})
    {
        for (Widget* widget : front()->findChildren<Widget*>()) {
            if (widget->isVisible() && (name.isEmpty() || widget->accessibleName() == name))
                return widget;
        }
        return nullptr;
    }

    template <class Widget>
    Widget& find(const QString& name = {})
    {
        Widget* widget = nullptr;
        waitUntil([&] { return (widget = visible<Widget>(name)) != nullptr; },
                  qUtf8Printable(Widget::staticMetaObject.className() + (" “" + name + "” is shown")));
        return *widget;
    }

    void click(const QString& button);
    bool isEnabled(const QString& button) { return find<QAbstractButton>(button).isEnabled(); }
    /// Replaces the text. Of several fields with one name, takes the last.
    void type(const QString& field, const QString& text);
    /// Picks an entry of a combo box. Of several with one name, takes the last.
    void choose(const QString& field, const QString& entry);
    /// The hint or the error under a text field.
    QString noteAt(const QString& field) { return find<QLineEdit>(field).accessibleDescription(); }
    /// Presses a dialog's button, and waits until that dialog has gone.
    void finishDialog(const QString& button);
    void drop(const QString& path);
    void press(Qt::Key key, Qt::KeyboardModifiers modifiers = {});
    void goToStep(const QString& title);
    void openTab(const QString& title);
    void chooseFromMenu(const QString& text);
    /// From a button's menu. A click would not return while that is open.
    void chooseFromMenu(const QString& button, const QString& text);
    void choosePath(const QString& path);
    /// In the Files tab.
    void pickFile(const QString& path);
    /// Every text that the window or its dialog shows in labels and blocks.
    QString text();
    void waitForText(const QString& part);

    ui::JobTable& table() { return *window().findChild<ui::JobTable*>(); }
    QStringList listed();
    QString cell(const QString& job, int column);
    void waitForStatus(const QString& job, const QString& status);
    void clickCell(const QString& job, int column = JobListModel::Name, Qt::KeyboardModifiers modifiers = {});

private:
    QWidget* front();
    QModelIndex indexOf(const QString& job, int column);

    QSettings m_settings;
    ui::Workspace m_workspace;
};

QStringList columnOf(const QTableView& table, int column);
/// The cells up to their first " · ", with spaces between them.
QString briefColumnOf(const QTableView& table, int column);
void pickRow(QTableView& table, int row);

/// Waits until the yard has this many jobs.
Job newestJob(Yard& yard, qsizetype count = 1);

} // namespace ty::test
