#include "tests/console/Console.h"
#include "ui/queue/GpuTimeline.h"
#include "ui/queue/QueueTable.h"

#include <QAbstractItemModelTester>
#include <QLabel>

namespace ty::test {

class QueuePageTest : public QObject {
    Q_OBJECT

    static constexpr const char* withGpu = "compute: {cpus: 0.01, gpus: 1, pricePerHour: 6}\n";

    static QString cells(const QTableView& table, int column)
    {
        QStringList texts;
        for (int row = 0; row < table.model()->rowCount(); ++row)
            texts << table.model()->index(row, column).data().toString().section(" · ", 0, 0);
        return texts.join(' ');
    }
    static QRect rowBox(const QTableView& table, int row) { return table.visualRect(table.model()->index(row, 1)); }
    static void pick(QTableView& table, int row)
    {
        WAIT_UNTIL(table.model()->rowCount() > row);
        QTest::mouseClick(table.viewport(), Qt::LeftButton, {}, rowBox(table, row).center());
    }
    static void drag(QTableView& table, int row, int belowRow)
    {
        const QPoint to = rowBox(table, belowRow).bottomLeft();
        QTest::mousePress(table.viewport(), Qt::LeftButton, {}, rowBox(table, row).center());
        QTest::mouseMove(table.viewport(), to);
        QTest::mouseRelease(table.viewport(), Qt::LeftButton, {}, to);
    }

private slots:
    void urgentJobsAreReorderedByButtonKeyAndDragAndStartSo()
    {
        Yard yard("0, 0, 0, 1024, A\n");
        yard.waitFor(yard.start(Yard::gate(), QString(withGpu) + "name: first\ntimeLimit: 1h").id, JobStatus::Running);
        for (const QString name : {"a", "b", "c", "d"})
            yard.start("echo " + name + " >> order",
                       withGpu + ("name: " + name) + (name == "d" ? "" : "\nurgent: true"));
        Console other(yard);
        other.click("Queue");
        const auto& seenElsewhere = other.find<ui::QueueTable>();
        Console console(yard);
        console.click("Queue");
        auto& table = console.find<ui::QueueTable>();
        const QAbstractItemModelTester tester(table.model());
        const auto waitForOrder = [&](const QString& order) {
            WAIT_UNTIL(cells(table, 1) == order && cells(seenElsewhere, 1) == order);
        };
        waitForOrder("Urgent a b c Normal d");
        QCOMPARE(console.find<ui::GpuTimeline>().accessibleDescription(), "GPU 0 first, GPU 0 a");
        QVERIFY(!console.isEnabled("Move up"));

        pick(table, 3);
        VERIFY_CONTAINS(console.find<QAbstractButton>("Move down").toolTip(), "last of the urgent");
        console.click("Move to top");
        waitForOrder("Urgent c a b Normal d");
        table.setFocus();
        console.press(Qt::Key_Up, Qt::AltModifier);
        console.press(Qt::Key_Down, Qt::AltModifier);
        waitForOrder("Urgent a c b Normal d");
        console.click("Make normal");
        waitForOrder("Urgent a b Normal c d");
        console.press(Qt::Key_Up, Qt::AltModifier);
        QCOMPARE(table.selected()->name, "c");
        drag(table, 5, 1);
        waitForOrder("Urgent a d b Normal c");
        drag(table, 1, 3);
        waitForOrder("Urgent d b a Normal c");

        console.click("Pause queue");
        other.waitForText("The queue is paused");
        yard.release();
        console.click("Resume");
        console.waitForText("Nothing is waiting");
        WAIT_UNTIL(QFile::exists(yard.path("order")) && readFile(yard.path("order")) == "d\nb\na\nc\n");
    }

    void rulesAndQuotasAreSetInForms()
    {
        Yard yard;
        Console console(yard);
        console.click("Queue");
        console.click("Rules…");
        console.click("Urgent jobs may stop preemptible ones");
        console.type("Maximum time limit", "soon");
        console.click("Save");
        VERIFY_CONTAINS(console.noteAt("Maximum time limit"), "soon");
        console.type("Maximum time limit", "2 h");
        console.finishDialog("Save");
        QCOMPARE(must(yard.api().queue().wait()).policy, (QueuePolicy{true, {}, std::chrono::hours(2)}));

        console.click("Usage");
        console.click("Quotas");
        console.click("New quota");
        console.choose("For", "Project “default”");
        console.type("Running jobs", "1");
        console.finishDialog("Save");
        yard.start(Yard::gate());
        const Job held = yard.start("true");
        auto& quotas = console.find<ui::RowTable>("Quotas");
        WAIT_UNTIL(cells(quotas, 3) == "1 of 1");
        pick(quotas, 0);
        console.click("Edit");
        console.type("Running jobs", "2");
        console.finishDialog("Save");
        yard.waitFor(held.id, JobStatus::Completed);
    }

    void nodesShowWhoHoldsEachGpu()
    {
        Yard yard(Yard::twoGpus);
        yard.setGpuProcesses("0 4711 C python3\n");
        yard.waitFor(yard.start(Yard::gate(), QString(withGpu) + "name: mine").id, JobStatus::Running);
        const Job waiting = yard.start("true", withGpu);
        Console console(yard);
        console.click("Nodes");
        auto& table = console.find<ui::RowTable>("GPUs and tasks");
        WAIT_UNTIL(cells(table, 3) == "python3 (pid 4711) mine");
        pick(table, 0);
        console.click("Hand out anyway");
        yard.waitFor(waiting.id, JobStatus::Completed);
        console.click("Withdraw");
        WAIT_UNTIL(cells(table, 2) == "Withdrawn In use");
    }

    void usageIsExportedAndTheDiskCleanedAfterAPreview()
    {
        Yard yard(Yard::twoGpus);
        yard.run("false", QString(withGpu) + "name: bad");
        const Job good = yard.run("true", QString(withGpu) + "name: good");
        Console console(yard);
        console.click("Usage");
        WAIT_UNTIL(console.find<QLabel>("Cost").text() == formatMoney(0.2));
        console.click("Export CSV…");
        console.choosePath(yard.path("usage.csv"));
        console.waitForText("is saved as");
        VERIFY_CONTAINS(readFile(yard.path("usage.csv")), ",0.2000\n");

        console.click("Disk");
        console.click("Clean up…");
        console.waitForText("Nothing matches");
        console.choose("Age", "Of any age");
        QCOMPARE(cells(console.find<ui::RowTable>("Preview"), 0), "bad");
        console.finishDialog("Remove");
        console.waitForText("Removed 1 job.");
        WAIT_UNTIL(cells(console.find<ui::RowTable>("Disk use"), 0) == "good");
        QCOMPARE(cells(console.find<ui::RowTable>("Disk use"), 3), good.owner);
    }
};

TY_TEST(QueuePageTest);

} // namespace ty::test

#include "QueuePageTest.moc"
