#include "tests/console/Console.h"
#include "tests/console/Inspection.h"
#include "tests/console/Pictures.h"
#include "tests/support/Receiver.h"
#include "tests/support/Web.h"
#include "ui/charts/CurveChart.h"
#include "ui/pages/details/LogView.h"
#include "ui/pages/terminal/TerminalView.h"

#include <QClipboard>
#include <QDir>
#include <QLabel>
#include <QScopeGuard>
#include <QScrollArea>
#include <QScrollBar>
#include <QSemaphore>
#include <QThreadPool>

#include <csignal>

namespace ty::test {

/// What the window says while it waits, at its limits, and when something cannot be done.
class TroubleTest : public QObject {
    Q_OBJECT

    /// The server answers nothing while the result lives.
    static auto freezeServer(const Yard& yard)
    {
        const auto pid = static_cast<pid_t>(must(yard.locator().find()).pid);
        ::kill(pid, SIGSTOP);
        return qScopeGuard([pid] { ::kill(pid, SIGCONT); });
    }

    static void stopServer(const Yard& yard, Console& console)
    {
        must(yard.trainctl({"server", "stop"}));
        console.waitForText("The server was stopped.");
    }

    static void expect(Console& console, const QString& text)
    {
        console.waitForText(text);
        inspectWindow(console.window());
    }

private slots:
    void theListWaitsForASlowServer()
    {
        Yard yard;
        yard.api();
        std::optional frozen(freezeServer(yard));
        Console console(yard, "console", Console::Until::Open);
        expect(console, "Starting…");
        frozen.reset();
        console.waitForText("Train your first model");
    }

    void aServerThatCannotStartSaysWhy()
    {
        Yard yard;
        qputenv("TRAINYARD_HOME", yard.write("a file").toUtf8());
        Console console(yard, "console", Console::Until::Open);
        expect(console, "No connection to the server");
        VERIFY_CONTAINS(console.text(), "cannot be used");
        QVERIFY(!console.isEnabled("New job"));
        console.click("Environments");
        expect(console, "The library appears here once it answers.");
    }

    void theExampleNamesItsPackagesOnlyWhenTheyAreAtFault()
    {
        Yard yard;
        yard.write("pictures/a");
        must(yard.trainctl({"data", "edit", "fashion-mnist", "--path", yard.path("pictures")}));
        must(yard.trainctl({"quota", "set", "--project", "default", "--cpus", "0.01"}));
        Console console(yard);
        console.click("Train Fashion-MNIST");
        expect(console, "quota");
        QVERIFY(!console.text().contains("needs the packages"));

        must(yard.trainctl({"quota", "delete", "--project", "default"}));
        QVERIFY(QDir(yard.path("pictures")).removeRecursively());
        console.click("Train Fashion-MNIST");
        expect(console, "pictures” does not exist. It needs the packages dataset-fashion-mnist");
        QVERIFY(!console.visible<QAbstractButton>("Train Fashion-MNIST"));
        console.waitForText("Bring your own script");
    }

    void tabsThatLostTheServerSaySoAndRecover()
    {
        Yard yard;
        const Receiver receiver;
        yard.run("echo step 1 loss=1", "name: a\nwebhooks: " + receiver.url());
        yard.run("echo step 1 loss=2", "name: b");
        Console console(yard);
        console.clickCell("a");
        console.waitForText("echo step 1 loss=1");
        stopServer(yard, console);
        for (const char* tab : {"Checkpoints", "Webhooks", "Curves"}) {
            console.openTab(tab);
            expect(console, "Waiting for the server");
            QVERIFY(!console.visible<QAbstractButton>("Send test") || !console.isEnabled("Send test"));
        }
        console.clickCell("b", JobListModel::Name, Qt::ControlModifier);
        QVERIFY(!console.isEnabled("Compare them"));
        console.click("Connect now");
        WAIT_UNTIL(console.isEnabled("Compare them"));
        console.clickCell("a");
        console.find<ui::CurveChart>("loss");
    }

    void filesAppearOnceTheServerIsBack()
    {
        Yard yard;
        yard.run("touch $TRAINYARD_OUTPUT_DIR/model", "name: a");
        Console console(yard);
        console.clickCell("a");
        console.waitForText("Finished with exit code 0.");
        stopServer(yard, console);
        console.openTab("Logs");
        QVERIFY(!console.isEnabled("Download"));
        console.openTab("Files");
        expect(console, "Waiting for the server");
        console.click("Connect now");
        console.pickFile("output/model");
        QVERIFY(console.isEnabled("Download…"));
    }

    void aComparisonThatLostTheServerSaysSoAndRecovers()
    {
        Yard yard;
        yard.run("echo step 1 loss=1", "name: a");
        yard.run("echo step 1 loss=2", "name: b");
        Console console(yard);
        console.clickCell("a");
        console.clickCell("b", JobListModel::Name, Qt::ControlModifier);
        const auto server = static_cast<pid_t>(must(yard.locator().find()).pid);
        auto frozen = freezeServer(yard);
        console.click("Compare them");
        expect(console, "Reading the curves…");

        // Or the console would start another at once.
        const QString data = yard.locator().data.path;
        QVERIFY(QDir().rename(data, data + "-away"));
        writeFile(data, {});
        frozen.dismiss();
        ::kill(server, SIGKILL);
        expect(console, "The curves could not be read");
        QVERIFY(QFile::remove(data) && QDir().rename(data + "-away", data));
        console.find<ui::CurveChart>("loss");
    }

    void aShellThatLostTheServerSaysHowToGoOn()
    {
        Yard yard;
        yard.start(Yard::gate(), "name: a");
        Console console(yard);
        console.waitForStatus("a", "Running");
        console.clickCell("a");
        console.click("Connect");
        auto& terminal = console.find<ui::TerminalView>();
        WAIT_UNTIL(terminal.text().contains("worker-0"));
        yard.killServer();
        expect(console, "If the job still runs, Connect opens a new shell.");
        VERIFY_CONTAINS(terminal.text(), "worker-0");
        WAIT_UNTIL(console.server().isLive()); // The yard cannot end a server that is still starting.
    }

    void tagsBeyondTheLimitAreReachedByTheFilter()
    {
        Yard yard;
        yard.addScript("write_events.py");
        yard.run("for n in $(seq 10 71); do python3 write_events.py runs tag$n 1 2; done", "name: a");
        Console console(yard);
        console.clickCell("a");
        console.openTab("Curves");
        expect(console, "2 more tags are not shown");
        for (const QScrollArea* area : console.window().findChildren<QScrollArea*>())
            area->verticalScrollBar()->setValue(area->verticalScrollBar()->maximum());
        takeStepPicture(console.window());
        QVERIFY(!console.visible<ui::CurveChart>("tag71"));
        console.type("Filter tags", "71");
        console.find<ui::CurveChart>("tag71");
    }

    void tooMuchOfALogIsNotCopied()
    {
        Yard yard;
        yard.run("seq 100001", "name: a");
        Console console(yard);
        console.clickCell("a");
        console.openTab("Logs");
        console.waitForText(QString("%L1 lines").arg(100'001));
        QApplication::clipboard()->setText("mine");
        console.find<ui::LogView>().setFocus();
        console.press(Qt::Key_A, Qt::ControlModifier);
        console.press(Qt::Key_C, Qt::ControlModifier);
        expect(console, "Download the log instead.");
        QCOMPARE(QApplication::clipboard()->text(), "mine");
    }

    void aDownloadThatIsCancelledOrCutOffLeavesNoFile()
    {
        Yard yard;
        yard.run("truncate --size 8G $TRAINYARD_OUTPUT_DIR/model", "name: a");
        const QString folder = yard.path();
        // The draft may have no name.
        const auto isWriting = [&folder] {
            return std::ranges::any_of(QDir("/proc/self/fd").entryInfoList(QDir::Files | QDir::System),
                                       [&](const QFileInfo& file) { return file.symLinkTarget().startsWith(folder); });
        };
        Console console(yard);
        console.clickCell("a");
        console.openTab("Files");
        console.pickFile("output/model");
        const auto begin = [&] {
            console.click("Download…");
            console.choosePath(folder + "/model");
            WAIT_UNTIL(isWriting() && console.text().contains("iB of 8 GiB"));
            return freezeServer(yard); // So that it cannot finish.
        };
        std::optional frozen(begin());
        QVERIFY(!console.isEnabled("Download…"));
        const auto& amount = console.find<QLabel>("Downloaded");
        WAIT_UNTIL(amount.width() >= amount.sizeHint().width());
        QVERIFY(!console.window().close());
        console.waitForText("The download of files is cancelled.");
        console.finishDialog("Cancel");
        console.click("Cancel the download");
        expect(console, "The download is cancelled.");
        WAIT_UNTIL(!isWriting());
        QVERIFY(QDir(folder).isEmpty());
        frozen.reset();

        begin().dismiss();
        expect(console, " of 8 GiB");
        yard.killServer();
        WAIT_UNTIL(!isWriting() && console.isEnabled("Download…"));
        WAIT_UNTIL(console.server().isLive());
        expect(console, "The download failed.");
        QVERIFY(QDir(folder).isEmpty());
    }

    void aViewerWithoutNamespacesAsksFirstAndWithoutABrowserGivesItsLink()
    {
        Yard yard;
        const QString noMore = "echo 0 >/proc/sys/user/max_net_namespaces";
        if (yard.execute("unshare", {"-r", "sh", "-c", noMore}).exitCode != 0)
            QSKIP("This account may not make namespaces.");
        must(yard.execute("unshare", {"-r", "sh", "-c", noMore + " && exec \"$0\" list", programPath("trainctl")}));
        yard.run("true", "name: a\ntensorboard: true");
        writeFile(yard.locator().data.path + "/viewers.yaml",
                  ("- name: tensorboard\n  title: TensorBoard\n  command: exec python3 "
                   + sourcePath("tests/support/scripts/show_request.py") + " $VIEWER_PORT")
                      .toUtf8());
        Console console(yard);
        console.clickCell("a");
        console.click("Open TensorBoard");
        console.waitForText("its limit of namespaces is reached");
        console.click("Start all the same");
        console.waitForText("No browser could be started. The link is copied.");
        QVERIFY(console.isEnabled("Open"));
        VERIFY_CONTAINS(fetchRaw(QApplication::clipboard()->text()), "200 OK");
    }

    void aJobThatWasActivatedMeanwhileIsNotCleanedUp()
    {
        Yard yard;
        yard.release();
        const Job job = yard.run(Yard::gate() + "; false", "name: again");
        yard.run("false", "name: bad");
        Console console(yard);
        console.click("Usage");
        console.click("Disk");
        console.click("Clean up…");
        console.choose("Age", "Of any age");
        WAIT_UNTIL(console.find<ui::RowTable>("Preview").model()->rowCount() == 2);
        QVERIFY(QFile::remove(yard.path("go")));
        must(yard.trainctl({"activate", "again"}));
        console.finishDialog("Remove");
        expect(console, "These stay (1):\n“again”: It has not ended.");
        QCOMPARE(newestJob(yard).id, job.id);
    }

    void aDeliveryThatIsGivenUpShowsWhy()
    {
        Yard yard;
        Receiver receiver;
        receiver.status = 410;
        yard.run("true", "name: a\nwebhooks: " + receiver.url());
        Console console(yard);
        console.clickCell("a");
        console.openTab("Webhooks");
        auto& table = console.find<ui::RowTable>("Deliveries");
        WAIT_UNTIL(briefColumnOf(table, 2) == "failed failed");
        QCOMPARE(columnOf(table, 4).first(), "The receiver answered 410.");
    }

    void quittingAsksBeforeItLosesADraft()
    {
        Yard yard;
        Console console(yard);
        console.click("New job");
        console.goToStep("Name");
        console.type("Name", "mine");
        console.click("Jobs");
        console.press(Qt::Key_Q, Qt::ControlModifier);
        console.waitForText("What you have entered in the wizard is lost.");
        console.finishDialog("Cancel");
        QVERIFY(console.window().isVisible());
        console.press(Qt::Key_Q, Qt::ControlModifier);
        console.finishDialog("Quit");
        WAIT_UNTIL(!console.window().isVisible());
    }

    void withoutAFileManagerAFoldersPathIsGiven()
    {
        Yard yard;
        Console console(yard);
        console.chooseFromMenu("This computer", "Open the data folder");
        console.waitForText("No file manager could be started");
        console.click("Copy the path");
        QCOMPARE(QApplication::clipboard()->text(), yard.locator().data.path);
    }

    void anErrorThatIsMendedWhileTheServerIsAwayGoes()
    {
        Yard yard;
        Console console(yard);
        console.click("New job");
        console.goToStep("Name");
        console.type("Name", "x");
        console.type("Name", "");
        console.waitForText("Give the job a name.");
        stopServer(yard, console);
        console.type("Name", "mine");
        WAIT_UNTIL(!console.text().contains("Give the job a name."));
        console.click("Queue");
        expect(console, "This could not be loaded");
    }

    void aRemovedSourcesErrorDoesNotPassToTheNext()
    {
        Yard yard;
        yard.write("good/a");
        Console console(yard);
        console.drop(yard.write("job.yaml", "name: a\ncommand: echo read\ndata: [{path: absent}, {path: good}]"));
        console.waitForText("echo read");
        console.goToStep("Data sources");
        console.waitForText("does not exist");
        const auto frozen = freezeServer(yard);
        console.click("Remove");
        QVERIFY(!console.text().contains("does not exist"));
    }
};

TY_TEST(TroubleTest);

} // namespace ty::test

#include "TroubleTest.moc"
