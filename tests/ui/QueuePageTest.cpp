#include "tests/console/Console.h"
#include "ui/pages/queue/GpuTimeline.h"
#include "ui/pages/queue/QueueTable.h"

#include <QAbstractItemModelTester>
#include <QLabel>

namespace ty::test {

class QueuePageTest : public QObject {
    Q_OBJECT

    static constexpr const char* withGpu = "compute: {cpus: 0.01, gpus: 1, pricePerHour: 6}\n";

    static QRect rowBox(const QTableView& table, int row) { return table.visualRect(table.model()->index(row, 1)); }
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
        Yard yard(Yard::oneGpu);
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
            WAIT_UNTIL(briefColumnOf(table, 1) == order && briefColumnOf(seenElsewhere, 1) == order);
        };
        waitForOrder("Urgent a b c Normal d");
        QCOMPARE(console.find<ui::GpuTimeline>().accessibleDescription(), "GPU 0 first, GPU 0 a");
        QVERIFY(!console.isEnabled("Move up"));

        pickRow(table, 3);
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
        WAIT_UNTIL(readFile(yard.path("order")) == "d\nb\na\nc\n");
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
    }
};

TY_TEST(QueuePageTest);

} // namespace ty::test

#include "QueuePageTest.moc"
