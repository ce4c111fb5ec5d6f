#include "tests/console/Console.h"
#include "tests/support/Receiver.h"
#include "ui/pages/terminal/TerminalView.h"

#include <QComboBox>

namespace ty::test {

/// Distributed jobs, pauses, checkpoints and webhooks in the window.
class LifeCyclePageTest : public QObject {
    Q_OBJECT

private slots:
    void aDistributedJobIsWatchedTaskByTaskAndPaused()
    {
        Yard yard(Yard::twoGpus);
        Console console(yard);
        yard.start(
            "echo I am $TRAINYARD_TASK; " + Yard::gate(),
            "name: ddp\ndeployment: master-worker\ncompute: {cpus: 0.01, gpus: 1, pricePerHour: 3}\ntimeLimit: 1h");
        console.waitForStatus("ddp", "Running");
        console.clickCell("ddp");
        console.waitForText("1 master, 1 worker");
        console.waitForText("at most");

        console.openTab("Logs");
        console.waitForText("2 lines");
        console.choose("Task", "worker-0");
        console.waitForText("1 line ");
        console.openTab("Terminal");
        console.choose("Task", "worker-0");
        console.click("Open a shell");
        QTest::keyClicks(&console.find<ui::TerminalView>(), "echo $RANK > rank");
        QTest::keyClick(&console.find<ui::TerminalView>(), Qt::Key_Return);
        WAIT_UNTIL(readFile(yard.path("rank")) == "1\n");

        console.openTab("Overview");
        console.click("Pause");
        console.waitForStatus("ddp", "Paused");
        console.waitForText("still holds its 2 GPUs");
        console.click("Activate");
        console.waitForStatus("ddp", "Running");
    }

    void aCopyStartsFromACheckpointAndItsWebhookIsTested()
    {
        Yard yard;
        const Receiver receiver;
        const Job first = yard.run("cd $TRAINYARD_CHECKPOINT_DIR; cat * || true; echo weights > epoch-1", "name: a");
        Console console(yard);
        console.clickCell("a");
        console.openTab("Checkpoints");
        console.click("Copy & edit from here");
        console.goToStep("Life cycle");
        QCOMPARE(console.find<QLineEdit>("Start from").text(), "job:" + first.id + "/epoch-1");
        console.click("Add webhook");
        console.type("Receiver", "nowhere");
        WAIT_UNTIL(console.noteAt("Receiver").contains("such as https"));
        console.type("Receiver", receiver.url());
        console.click("The job starts");
        console.click("Send test");
        console.waitForText("The receiver answered 200.");
        console.click("Create job");

        QCOMPARE(yard.log(yard.waitForEnd(newestJob(yard, 2).id).id), "weights\n");
        console.waitForStatus("a-2", "Completed");

        console.openTab("Webhooks");
        const QAbstractItemModel* deliveries = console.find<ui::RowTable>("Deliveries").model();
        WAIT_UNTIL(deliveries->index(0, 2).data() == "delivered");
        QCOMPARE(receiver.events(), (QStringList{"test", "job_completed"}));
    }
};

TY_TEST(LifeCyclePageTest);

} // namespace ty::test

#include "LifeCyclePageTest.moc"
