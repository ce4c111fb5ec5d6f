#include "tests/console/Console.h"
#include "tests/console/Inspection.h"
#include "ui/pages/details/LogView.h"

#include <QDir>
#include <QHeaderView>
#include <QScrollBar>

namespace ty::test {

class JobsPageTest : public QObject {
    Q_OBJECT

private slots:
    void aStopCanKillAtOnceAndRemoveTheCheckpoints()
    {
        Yard yard;
        const Job job =
            yard.start("trap '' TERM; touch $TRAINYARD_CHECKPOINT_DIR/w; echo up; sleep 600", "name: a\nstopGrace: 1h");
        yard.waitForLog(job.id, "up");
        Console console(yard);
        console.clickCell("a");
        console.click("Stop");
        console.click("Kill at once, with no time to save");
        console.click("Remove the checkpoints");
        console.finishDialog("Stop");
        console.waitForStatus("a", "Stopped");
        WAIT_UNTIL(QDir(job.checkpointFolder).isEmpty());
    }
    void theListIsLiveSearchableSortableAndFiltered()
    {
        Yard yard;
        yard.run("true", "name: run-10");
        Console console(yard);
        yard.run("import torch", "name: run-9\ndescription: baseline");
        yard.start("echo step 7; sleep 600", "name: alpha");
        WAIT_UNTIL(console.cell("alpha", JobListModel::Progress) == "step 7");
        QCOMPARE(console.listed(), (QStringList{"alpha", "run-9", "run-10"}));

        const QHeaderView* header = console.table().horizontalHeader();
        for (int click = 0; click < 2; ++click)
            QTest::mouseClick(header->viewport(), Qt::LeftButton, {}, {40, 10});
        QCOMPARE(console.listed(), (QStringList{"run-10", "run-9", "alpha"}));
        console.type("Search jobs", "BASE");
        QCOMPARE(console.listed(), QStringList{"run-9"});
        console.click("Running");
        console.waitForText("No jobs match");
        console.click("Show all");
        console.click("Completed");
        QCOMPARE(console.listed(), QStringList{"run-10"});
    }

    void aScrolledListStaysOnItsRowsWhileJobsComeAndGo()
    {
        Yard yard;
        yard.trainctl({"queue", "pause"});
        QStringList ids;
        for (int i = 1; i <= 60; ++i)
            ids << yard.start("true").id;
        Console console(yard);
        WAIT_UNTIL(console.table().verticalScrollBar()->maximum() > 30);
        console.table().verticalScrollBar()->setValue(30);
        const auto top = [&console] { return console.table().indexAt({1, 1}).data().toString(); };
        QCOMPARE(top(), "job-30");
        yard.start("true");
        yard.start("true");
        WAIT_UNTIL(console.listed().size() == 62);
        QCOMPARE(top(), "job-30");
        must(yard.api().remove(ids.last()).wait());
        WAIT_UNTIL(console.listed().size() == 61);
        QCOMPARE(top(), "job-30");

        console.table().scrollToTop();
        yard.start("true");
        WAIT_UNTIL(top() == "job-63");
    }

    void aWatchedJobStaysInViewWhenItLeavesTheFilter()
    {
        Yard yard;
        yard.start(Yard::gate() + "; exit 3", "name: a");
        Console console(yard);
        console.click("Running");
        console.clickCell("a");
        yard.release();
        console.waitForText("Ended with exit code 3.");
        QCOMPARE(console.listed(), QStringList{"a"});
        console.click("Queued");
        QCOMPARE(console.listed(), QStringList());
        QVERIFY(console.window().minimumSizeHint().width() <= 960); // 1920 pixels at 200 %.
    }

    void chosenColumnsAreRemembered()
    {
        Yard yard;
        yard.run("true");
        for (const bool first : {true, false}) {
            Console console(yard);
            QCOMPARE(console.table().isColumnHidden(JobListModel::Owner), first);
            if (first) {
                console.table().columnMenu()->popup({});
                console.chooseFromMenu("Owner");
            }
            console.window().close();
        }
    }

    void actionsWorkOnManyJobsFromTheKeyboardAndTheMenu()
    {
        Yard yard;
        for (const char* name : {"a", "b"})
            yard.start("sleep 600", QString("name: ") + name);
        yard.run("true", "name: done");
        Console console(yard);
        console.waitForStatus("a", "Running");
        console.waitForStatus("b", "Running");
        VERIFY_CONTAINS(console.find<QAbstractButton>("Stop").toolTip(), "Select a job first.");
        console.clickCell("a", JobListModel::Compute);
        console.clickCell("done", JobListModel::Compute, Qt::ShiftModifier);
        QVERIFY(!console.isEnabled("Connect") && !console.isEnabled("Copy & edit"));

        console.press(Qt::Key_Period, Qt::ControlModifier);
        console.waitForText("Stop 2 jobs?\n“a”, “b”");
        console.click("Stop");
        console.waitForStatus("a", "Stopped");
        console.waitForStatus("b", "Stopped");

        console.press(Qt::Key_Delete);
        console.waitForText("Moved 3 jobs to the trash.");
        console.press(Qt::Key_Z, Qt::ControlModifier);
        WAIT_UNTIL(console.listed().size() == 3);
        console.table().selectAll();

        QContextMenuEvent rightClick(QContextMenuEvent::Mouse, {20, 10}, {20, 10});
        QCoreApplication::sendEvent(console.table().viewport(), &rightClick);
        console.chooseFromMenu("Delete");
        console.waitForText("Train your first model");
    }

    void whenTheServerGoesAwayTheConsoleSaysSoKeepsWhatItShowedAndComesBack()
    {
        Yard yard;
        const QString id = yard.start("echo before; " + Yard::gate() + "; echo after", "name: a").id;
        Console console(yard);
        console.clickCell("a");
        console.openTab("Logs");
        auto& log = console.find<ui::LogView>();
        WAIT_UNTIL(log.visibleText() == QStringList{"before"});
        console.waitForStatus("a", "Running");

        // The data folder is made unusable for a while, so that the console cannot simply start another server.
        const QString database = yard.locator().data.database();
        QVERIFY(QFile::rename(database, database + ".away") && QDir().mkdir(database));
        yard.killServer();
        console.waitForText("Reconnecting…");
        console.waitForText("could not be opened");
        QCOMPARE(console.listed(), QStringList{"a"});
        QCOMPARE(log.visibleText(), QStringList{"before"});
        QCOMPARE(console.table()
                     .lookOf(console.table().model()->index(0, JobListModel::Status))
                     .pill.value_or(ui::Pill{})
                     .iconName,
                 "question");
        QVERIFY(!console.isEnabled("Stop"));

        yard.release();
        QVERIFY(QDir().rmdir(database) && QFile::rename(database + ".away", database));
        console.waitForStatus("a", "Completed");
        WAIT_UNTIL(log.visibleText() == (QStringList{"before", "after"}));
        QVERIFY(!console.text().contains("Reconnecting"));
    }

    void aServerThatWasStoppedOnPurposeIsNotStartedAgainUnasked()
    {
        Yard yard;
        Console console(yard);
        QCOMPARE(yard.trainctl({"server", "stop"}).exitCode, 0);
        console.waitForText("The server was stopped.");
        WAIT_UNTIL(console.server().failedTries() >= 3 || yard.locator().isLocked());
        QVERIFY(!yard.locator().isLocked());
        console.click("Connect now");
        WAIT_UNTIL(console.server().isLive());
    }

    void closingTheConsoleLeavesJobsRunning()
    {
        Yard yard;
        const QString id = yard.waitFor(yard.start(Yard::gate()).id, JobStatus::Running).id;
        QVERIFY(Console(yard).window().close());
        yard.release();
        yard.waitFor(id, JobStatus::Completed);
    }

    void usersTextIsNeverMarkupAndEverythingFitsAndHasAName()
    {
        Yard yard;
        const QString markup = "<h1>" + QString(80, 'W') + "</h1>";
        yard.run("python3 -c 'raise ValueError(\"" + markup + "\")'", "name: " + markup + "\ndescription: " + markup);
        Console console(yard);
        console.clickCell(markup);
        console.waitForText("ValueError: " + markup);

        for (const char* tab :
             {"Overview", "Event history", "CPU and GPU", "Curves", "Logs", "Files", "Terminal", "Checkpoints"}) {
            console.openTab(tab);
            inspectWindow(console.window());
        }
        console.click("Copy & edit");
        for (const char* step :
             {"Project", "Template", "Name", "Environment", "Compute", "Data sources", "Life cycle"}) {
            console.goToStep(step);
            inspectWindow(console.window());
        }
        for (const char* page : {"Queue", "Nodes", "Usage", "Quotas", "Disk", "Access", "Audit log"}) {
            console.click(page);
            inspectWindow(console.window());
        }
    }

    void theListIsExportedAsItIsFilteredAndAsTrainctlDoesIt()
    {
        Yard yard;
        yard.run("exit 3", "name: =1+1\ndescription: 'a, \"b\"'");
        yard.run("true");
        Console console(yard);
        console.click("Failed");
        console.chooseFromMenu("More", "Export the list as CSV…");
        console.choosePath(yard.path("jobs.csv"));
        console.waitForText("is saved as");
        const QByteArray csv = readFile(yard.path("jobs.csv"));
        QCOMPARE(csv.count('\n'), 2);
        VERIFY_CONTAINS(csv, ",'=1+1,,default,");
        VERIFY_CONTAINS(csv, ",\"a, \"\"b\"\"\"\r\n");
        QCOMPARE(yard.trainctl({"list", "--status", "failed", "--csv"}).output, csv);
    }

    void theListSaysWhatIsSelectedAndThatTheQueueIsPaused()
    {
        Yard yard;
        const Job job = yard.run("true", "name: a");
        yard.run("true");
        Console console(yard);
        console.clickCell("a", JobListModel::Status);
        console.press(Qt::Key_A, Qt::ControlModifier);
        console.waitForText("2 selected");
        console.type("Search jobs", "trainyard://job/" + job.id);
        QCOMPARE(console.listed(), QStringList{"a"});
        yard.trainctl({"queue", "pause"});
        console.waitForText("The queue of this computer is paused");
        yard.trainctl({"queue", "resume"});
        WAIT_UNTIL(!console.text().contains("is paused"));
    }

    void aBannerLeavesTheSelectedRowInView()
    {
        Yard yard;
        for (int i = 0; i < 20; ++i)
            yard.run("true");
        Console console(yard);
        WAIT_UNTIL(console.listed().size() == 20);
        ui::JobTable& table = console.table();
        table.selectRow(table.rowAt(table.viewport()->height() - 1) - 1);
        const int height = table.height();
        yard.trainctl({"queue", "pause"});
        WAIT_UNTIL(table.height() < height);
        QVERIFY(table.viewport()->rect().contains(table.visualRect(table.currentIndex())));
    }
};

TY_TEST(JobsPageTest);

} // namespace ty::test

#include "JobsPageTest.moc"
