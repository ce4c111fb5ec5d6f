#include "tests/console/Console.h"

#include <QDir>
#include <QLabel>

namespace ty::test {

class NodesAndUsageTest : public QObject {
    Q_OBJECT

    static constexpr const char* withGpu = "compute: {cpus: 0.01, gpus: 1, pricePerHour: 6}\n";

private slots:
    void aQuotaHoldsAJobBackUntilItIsRaised()
    {
        Yard yard;
        Console console(yard);
        console.click("Usage");
        console.click("Quotas");
        console.click("New quota");
        console.choose("For", "Project “default”");
        console.type("Running jobs", "1");
        console.finishDialog("Save");
        yard.start(Yard::gate());
        const Job held = yard.start("true");
        auto& quotas = console.find<ui::RowTable>("Quotas");
        WAIT_UNTIL(briefColumnOf(quotas, 3) == "1 of 1");
        pickRow(quotas, 0);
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
        WAIT_UNTIL(briefColumnOf(table, 3) == "python3 (pid 4711) mine");
        pickRow(table, 0);
        console.click("Hand out anyway");
        yard.waitFor(waiting.id, JobStatus::Completed);
        console.click("Withdraw");
        WAIT_UNTIL(briefColumnOf(table, 2) == "Withdrawn In use");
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
        QCOMPARE(briefColumnOf(console.find<ui::RowTable>("Preview"), 0), "bad");
        console.finishDialog("Remove");
        console.waitForText("Removed 1 job.");
        WAIT_UNTIL(briefColumnOf(console.find<ui::RowTable>("Disk use"), 0) == "good");
        QCOMPARE(briefColumnOf(console.find<ui::RowTable>("Disk use"), 3), good.owner);

        QDir().mkpath(yard.path("big"));
        console.click("Change…");
        console.choosePath(yard.path("big"));
        console.waitForText("Earlier ones stay where they are");
        QVERIFY(yard.run("true").outputFolder.startsWith(yard.path("big/jobs/")));
    }

    void aPageThatMissedChangesDoesNotShowThemAsLastKnown()
    {
        Yard yard;
        yard.waitFor(yard.start(Yard::gate(), "name: a").id, JobStatus::Running);
        Console console(yard);
        console.click("Nodes");
        console.find<ui::RowTable>("GPUs and tasks");
        console.click("Jobs");
        yard.release();
        console.waitForStatus("a", "Completed");
        must(yard.trainctl({"server", "stop"}));
        console.waitForText("The server was stopped.");
        console.click("Nodes");
        console.waitForText("This could not be loaded");
        QVERIFY(!console.visible<ui::RowTable>("GPUs and tasks"));
    }
};

TY_TEST(NodesAndUsageTest);

} // namespace ty::test

#include "NodesAndUsageTest.moc"
