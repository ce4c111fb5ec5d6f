#include "tests/console/Console.h"
#include "ui/shell/SingleInstance.h"
#include "ui/theme/Theme.h"

#include "models/core/Version.h"
#include <QClipboard>
#include <QMenuBar>

namespace ty::test {

class DesktopTest : public QObject {
    Q_OBJECT

    static void chooseFromBar(Console& console, const QString& menu, const QString& entry)
    {
        const QList<QAction*> menus = console.window().menuBar()->actions();
        (*std::ranges::find(menus, menu, &QAction::text))->menu()->popup({});
        console.chooseFromMenu(entry);
    }

    static QString selected(Console& console) { return console.table().selection().first().name; }

private slots:
    void theMenuBarHasThePagesOwnActionsAndLeavesTheirKeysAlone()
    {
        Yard yard;
        const Job job = yard.run("false", "name: a");
        Console console(yard);
        console.clickCell("a");
        chooseFromBar(console, "&Actions", "Activate");
        WAIT_UNTIL(yard.job(job.id).attempts.size() == 2);

        chooseFromBar(console, "&Go", "Compute");
        console.press(Qt::Key_R, Qt::ControlModifier);
        console.press(Qt::Key_Slash, Qt::ControlModifier);
        const QAbstractItemModel* keys = console.find<ui::RowTable>("Keys").model();
        const auto titleOf = [keys](const QString& key) {
            return keys->match(keys->index(0, 1), Qt::DisplayRole, key, 1, Qt::MatchExactly)
                .value(0)
                .siblingAtColumn(0)
                .data()
                .toString();
        };
        QCOMPARE(titleOf("Ctrl+N") + ", " + titleOf("Ctrl+D") + ", " + titleOf("Ctrl+R"), "New job, Duplicate, ");
        console.finishDialog("Close");
        QCOMPARE(yard.job(job.id).attempts.size(), 2);
    }

    void thePaletteFindsCommandsPagesAndJobs()
    {
        Yard yard;
        yard.run("true", "name: resnet baseline");
        yard.run("true", "name: other");
        Console console(yard);
        const auto ask = [&console](const QString& words) {
            WAIT_UNTIL(!QApplication::activeModalWidget());
            console.press(Qt::Key_K, Qt::ControlModifier);
            console.type("A command, a page or a job", words);
            QTest::keyClick(&console.find<QLineEdit>("A command, a page or a job"), Qt::Key_Return);
        };
        ask("nodes");
        WAIT_UNTIL(!console.table().isVisible());
        ask("base RES");
        WAIT_UNTIL(console.table().isVisible() && selected(console) == "resnet baseline");
        ask("dark");
        console.finishDialog("Close");
        ask("back up");
        console.choosePath(yard.path("backup"));
        console.waitForText("The backup is in");
        ask("copy link");
        QCOMPARE(QApplication::clipboard()->text(), "trainyard://job/" + console.table().selection().first().id);
    }

    void preferencesHoldAtOnceAndAreRemembered()
    {
        Yard yard;
        {
            Console console(yard);
            chooseFromBar(console, "&File", "Preferences…");
            console.click("Dark");
            QVERIFY(ui::theme::isDark());
        }
        ui::theme::apply(false);
        const Console console(yard);
        QVERIFY(ui::theme::isDark());
    }

    void aBackupIsMadeFromTheMenu()
    {
        Yard yard;
        const Job job = yard.run("echo kept");
        Console console(yard);
        chooseFromBar(console, "&Server", "Back up…");
        console.choosePath(yard.path("backup"));
        console.waitForText("The backup is in");
        QCOMPARE(readFile(yard.path("backup/jobs/" + job.id + "/attempts/1/worker-0/log")), "kept\n");
    }

    void itSaysItsVersionWithoutADesktop()
    {
        const Outcome outcome = Yard().execute(
            "env", {"-uQT_QPA_PLATFORM", "-uDISPLAY", "-uWAYLAND_DISPLAY", programPath("trainyard"), "--version"});
        QCOMPARE(outcome.errors + outcome.output, QString("trainyard %1\n").arg(buildVersion));
    }

    void aSecondStartHandsItsLinkToTheFirst()
    {
        Yard yard;
        const Job job = yard.run("true", "name: linked");
        Console console(yard);
        ui::SingleInstance singleUser;
        QVERIFY(!singleUser.handOver({}));
        connect(&singleUser, &ui::SingleInstance::called, &console.workspace(), &ui::Workspace::openLink);
        const auto start = [&yard](const QString& link) {
            return yard.execute(programPath("trainyard"), {link}).exitCode;
        };
        QCOMPARE(start("trainyard://job/" + job.id), 0);
        WAIT_UNTIL(selected(console) == "linked");
        QCOMPARE(start("trainyard://job/j-000000000000"), 0);
        console.waitForText("There is no job with the id j-000000000000");
        QCOMPARE(start("trainyard://job/" + job.id + "?server=https://127.0.0.1:1"), 0);
        console.waitForText("you have not signed in to it");
        QCOMPARE(start("trainyard://other"), 2);
    }

    void aPagesButtonsAreInTheMenuBarToo()
    {
        Yard yard;
        Console console(yard);
        console.click("Queue");
        console.waitForText("Nothing is waiting");
        chooseFromBar(console, "&Actions", "Pause queue");
        WAIT_UNTIL(must(yard.api().queue().wait()).paused);
    }
};

TY_TEST(DesktopTest);

} // namespace ty::test

#include "DesktopTest.moc"
