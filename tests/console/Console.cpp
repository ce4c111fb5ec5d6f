#include "tests/console/Console.h"

#include "tests/console/Pictures.h"
#include "ui/pages/wizard/StepButton.h"
#include "ui/widgets/Labels.h"

#include <QComboBox>
#include <QFileDialog>
#include <QLabel>
#include <QLineEdit>
#include <QMimeData>
#include <QPlainTextEdit>
#include <QPushButton>
#include <QRegularExpression>
#include <QTabBar>
#include <QTreeView>

namespace ty::test {
namespace {

template <class Widget>
Widget* lastNamed(const QWidget& window, const QString& name)
{
    Widget* last = nullptr;
    for (Widget* widget : window.findChildren<Widget*>())
        last = widget->isVisible() && widget->accessibleName() == name ? widget : last;
    return last;
}

} // namespace

Console::Console(Yard& yard, const QString& profile, Until until)
    : m_settings(yard.home() + '/' + profile + ".ini", QSettings::IniFormat),
      m_workspace(m_settings, ServerProfiles(yard.home() + '/' + profile + ".json"))
{
    if (!qEnvironmentVariableIsEmpty("TRAINYARD_PICTURES_DARK"))
        m_settings.setValue("window/appearance", "dark");
    m_workspace.open();
    window().resize(1280, 720);
    WAIT_UNTIL((until == Until::Open || server().isLive()) && window().isActiveWindow());
}

Console::~Console()
{
    takeStepPicture(window());
}

QWidget* Console::front()
{
    return QApplication::activeModalWidget() ? QApplication::activeModalWidget() : &window();
}

void Console::click(const QString& button)
{
    WAIT_UNTIL(isEnabled(button));
    takeStepPicture(window());
    auto& found = find<QAbstractButton>(button);
    // A check box may be wider than its text, and then its middle takes no click.
    QTest::mouseClick(&found, Qt::LeftButton, {},
                      found.inherits("QCheckBox") ? QPoint(8, found.height() / 2) : QPoint());
    QCoreApplication::processEvents();
}

void Console::type(const QString& field, const QString& text)
{
    QWidget* editor = nullptr;
    const auto lookUp = [&] {
        editor = lastNamed<QLineEdit>(*front(), field);
        editor = editor ? editor : lastNamed<QPlainTextEdit>(*front(), field);
        return editor != nullptr;
    };
    waitUntil(lookUp, qUtf8Printable("the field “" + field + "” is shown"));
    editor->setFocus();
    QTest::keyClick(editor, Qt::Key_A, Qt::ControlModifier);
    QTest::keyClick(editor, Qt::Key_Backspace);
    QTest::keyClicks(editor, text);
}

void Console::choose(const QString& field, const QString& entry)
{
    QComboBox* box = nullptr;
    const auto lookUp = [&] {
        box = lastNamed<QComboBox>(*front(), field);
        return box && box->findText(entry) >= 0;
    };
    waitUntil(lookUp, qUtf8Printable("“" + field + "” offers “" + entry + "”"));
    box->showPopup();
    box->view()->setCurrentIndex(box->model()->index(box->findText(entry), 0));
    QTest::keyClick(box->view(), Qt::Key_Return);
    QCoreApplication::processEvents();
}

void Console::finishDialog(const QString& button)
{
    WAIT_UNTIL(front() != &window());
    const QWidget* dialog = front();
    click(button);
    WAIT_UNTIL(front() != dialog);
}

void Console::drop(const QString& path)
{
    QMimeData files;
    files.setUrls({QUrl::fromLocalFile(path)});
    QDragEnterEvent enter({5, 5}, Qt::CopyAction, &files, Qt::LeftButton, {});
    QDropEvent drop({5, 5}, Qt::CopyAction, &files, Qt::LeftButton, {});
    QCoreApplication::sendEvent(&window(), &enter);
    QCoreApplication::sendEvent(&window(), &drop);
}

void Console::press(Qt::Key key, Qt::KeyboardModifiers modifiers)
{
    // With no window manager, nothing else gives the focus back after a dialog.
    front()->activateWindow();
    WAIT_UNTIL(QApplication::activeWindow() == front());
    QTest::keyClick(QApplication::focusWidget() ? QApplication::focusWidget() : front(), key, modifiers);
    QCoreApplication::processEvents();
}

void Console::goToStep(const QString& title)
{
    find<ui::StepButton>();
    for (const ui::StepButton* step : window().findChildren<ui::StepButton*>()) {
        if (step->text() == title) {
            click(step->accessibleName());
            return;
        }
    }
    throw std::runtime_error("there is no step " + title.toStdString());
}

void Console::openTab(const QString& title)
{
    auto& tabs = find<QTabBar>("Details");
    int place = 0;
    const auto lookUp = [&] {
        for (place = 0; place < tabs.count() && tabs.tabText(place) != title;)
            ++place;
        return tabs.isTabVisible(place);
    };
    waitUntil(lookUp, qUtf8Printable("the tab “" + title + "” is shown"));
    takeStepPicture(window());
    QTest::mouseClick(&tabs, Qt::LeftButton, {}, tabs.tabRect(place).center());
    QCoreApplication::processEvents();
}

void Console::chooseFromMenu(const QString& text)
{
    QMenu* menu = nullptr;
    WAIT_UNTIL((menu = qobject_cast<QMenu*>(QApplication::activePopupWidget())) != nullptr);
    WAIT_UNTIL(std::ranges::count(menu->actions(), text, &QAction::text) > 0); // Some fill once they are open.
    takeStepPicture(window());
    for (QAction* action : menu->actions()) {
        if (action->text() == text && action->isEnabled()) {
            QTest::mouseClick(menu, Qt::LeftButton, {}, menu->actionGeometry(action).center());
            return;
        }
    }
    throw std::runtime_error("the menu does not offer " + text.toStdString());
}

void Console::chooseFromMenu(const QString& button, const QString& text)
{
    WAIT_UNTIL(isEnabled(button));
    auto& found = find<QPushButton>(button);
    found.menu()->popup(found.mapToGlobal(QPoint()));
    chooseFromMenu(text);
}

void Console::choosePath(const QString& path)
{
    QFileDialog* dialog = nullptr;
    WAIT_UNTIL((dialog = qobject_cast<QFileDialog*>(QApplication::activeModalWidget())) != nullptr);
    dialog->findChild<QLineEdit*>("fileNameEdit")->setText(path);
    static_cast<QDialog*>(dialog)->accept();
    WAIT_UNTIL(QApplication::activeModalWidget() != dialog);
}

void Console::pickFile(const QString& path)
{
    auto& tree = find<QTreeView>("Files");
    QModelIndex index;
    for (const QString& name : path.split('/')) {
        tree.expand(index);
        const auto lookUp = [&] {
            return tree.model()
                ->match(tree.model()->index(0, 0, index), Qt::DisplayRole, name, 1, Qt::MatchFixedString)
                .value(0);
        };
        WAIT_UNTIL(lookUp().isValid());
        index = lookUp();
    }
    tree.setCurrentIndex(index);
}

QString Console::text()
{
    QStringList texts;
    for (const QWidget* widget : front()->findChildren<QWidget*>()) {
        if (const auto* label = qobject_cast<const QLabel*>(widget); label && label->isVisible())
            texts << label->text();
        if (const auto* block = qobject_cast<const ui::TextBlock*>(widget); block && block->isVisible())
            texts << block->content();
    }
    return texts.join('\n');
}

void Console::waitForText(const QString& part)
{
    waitUntil([&] { return text().contains(part); }, qUtf8Printable("the window shows “" + part + "”"));
    takeStepPicture(window());
}

QStringList columnOf(const QTableView& table, int column)
{
    QStringList texts;
    for (int row = 0; row < table.model()->rowCount(); ++row)
        texts << table.model()->index(row, column).data().toString();
    return texts;
}

QString briefColumnOf(const QTableView& table, int column)
{
    return columnOf(table, column).replaceInStrings(QRegularExpression(" · .*"), {}).join(' ');
}

void pickRow(QTableView& table, int row)
{
    WAIT_UNTIL(table.model()->rowCount() > row);
    QTest::mouseClick(table.viewport(), Qt::LeftButton, {}, table.visualRect(table.model()->index(row, 1)).center());
}

QStringList Console::listed()
{
    return columnOf(table(), JobListModel::Name);
}

QModelIndex Console::indexOf(const QString& job, int column)
{
    return table().model()->index(static_cast<int>(listed().indexOf(job)), column);
}
QString Console::cell(const QString& job, int column)
{
    return indexOf(job, column).data().toString();
}

void Console::waitForStatus(const QString& job, const QString& status)
{
    waitUntil([&] { return cell(job, JobListModel::Status) == status; }, qUtf8Printable(job + " reads " + status));
}

void Console::clickCell(const QString& job, int column, Qt::KeyboardModifiers modifiers)
{
    WAIT_UNTIL(listed().contains(job) && table().isVisible());
    table().scrollTo(indexOf(job, column));
    table().setFocus();
    QTest::mouseClick(table().viewport(), Qt::LeftButton, modifiers, table().visualRect(indexOf(job, column)).center());
    QCoreApplication::processEvents();
}

Job newestJob(Yard& yard, qsizetype count)
{
    QList<Job> jobs;
    WAIT_UNTIL((jobs = yard.jobs()).size() == count);
    return jobs.first();
}

} // namespace ty::test
