#include "tests/console/Console.h"
#include "ui/charts/TimeChart.h"
#include "ui/pages/details/LogView.h"
#include "ui/pages/terminal/TerminalView.h"

#include <QFileInfo>
#include <QLineEdit>

namespace ty::test {

/// A new user's first hour.
class JourneyTest : public QObject {
    Q_OBJECT

    static void lookAtCharts(Console& console)
    {
        console.openTab("CPU and GPU");
        auto& cpu = console.find<ui::TimeChart>("CPU usage");
        auto& memory = console.find<ui::TimeChart>("CPU memory");
        WAIT_UNTIL(cpu.readOut().contains("cores") && memory.readOut().contains("MiB"));
        QCOMPARE(console.find<ui::TimeChart>("GPU utilization").absence(), "This computer has no GPU.");
        QCOMPARE(console.find<ui::TimeChart>("GPU memory").absence(), "This computer has no GPU.");
    }

    static void downloadTheLog(Console& console, Yard& yard, const Job& job)
    {
        console.openTab("Logs");
        auto& log = console.find<ui::LogView>();
        WAIT_UNTIL(log.visibleText().filter("Test accuracy").size() == 1);
        QCOMPARE(log.visibleText().filter("epoch 15/15").size(), 1);
        console.click("Download");
        console.choosePath(yard.path("saved.log"));
        console.waitForText("The log is saved");
        const QByteArray saved = readFile(yard.path("saved.log"));
        QVERIFY(saved.contains("\repoch") && saved.contains("\x1b[32m"));
        QCOMPARE(saved, readFile(QString::fromStdString(yard.runFolder(job.id).log())));
    }

private slots:
    void fashionMnistIsTrainedThroughTheWizardAndEveryActionWorks()
    {
        Yard yard;
        Console console(yard);
        console.click("New job");
        console.click("default");
        console.click("Continue");
        console.click("Fashion-MNIST");
        console.waitForText("python3 train.py --epochs=15");
        console.click("Continue");
        console.type("Name", "clothes");
        for (const char* chosen : {"System Python", "One CPU", "Fashion-MNIST"}) {
            console.click("Continue");
            QVERIFY2(console.find<QAbstractButton>(chosen).isChecked(), chosen);
        }
        console.waitForText("Starts at once.");
        console.click("Create job");
        console.waitForStatus("clothes", "Running");
        console.waitForStatus("clothes", "Completed");

        const QString result = console.cell("clothes", JobListModel::Progress);
        QVERIFY2(result.section("test_accuracy ", 1).toDouble() > 0.85, qUtf8Printable(result));
        const Job job = yard.jobs().first();
        QVERIFY(QFileInfo::exists(job.outputFolder + "/model.npz"));
        lookAtCharts(console);
        downloadTheLog(console, yard, job);

        console.click("Copy & edit");
        WAIT_UNTIL(console.find<QLineEdit>("Name").text() == "clothes-2");
        console.type("Value, or empty for a flag", "{checkpoints}");
        console.click("Add parameter");
        console.type("Parameter name", "hidden");
        console.type("Value, or empty for a flag", "8192");
        console.click("Create job");
        console.waitForStatus("clothes-2", "Running");
        VERIFY_CONTAINS(yard.jobs().first().commandLine, "/checkpoints --hidden=8192");

        QVERIFY(!console.isEnabled("Activate") && !console.isEnabled("Delete"));
        console.click("Connect");
        auto& terminal = console.find<ui::TerminalView>();
        WAIT_UNTIL(terminal.text().contains("worker-0 work"));
        QTest::keyClicks(&terminal, "echo $TRAINYARD_JOB_NAME t*.py\r");
        WAIT_UNTIL(terminal.text().contains("clothes-2 train.py"));

        for (const char* attempt : {"1", "2"}) {
            console.waitForStatus("clothes-2", "Running");
            QCOMPARE(console.cell("clothes-2", JobListModel::AttemptNumber), attempt);
            console.click("Stop");
            console.waitForText("Stop “clothes-2”?");
            console.click("Stop");
            console.waitForStatus("clothes-2", "Stopped");
            QVERIFY(!console.isEnabled("Stop") && !console.isEnabled("Connect"));
            if (attempt == QString("1"))
                console.click("Activate");
        }

        console.click("Hide details");
        QVERIFY(!console.visible<QTabBar>());
        console.clickCell("clothes");
        QVERIFY(console.visible<QTabBar>());
        console.click("Delete");
        console.waitForText("Moved “clothes” to the trash.");
        console.chooseFromMenu("More", "Trash…");
        console.find<ui::RowTable>("Deleted jobs");
        console.click("Delete for good…");
        console.waitForText("Outputs (");
        VERIFY_CONTAINS(console.text(), "/usr/share/datasets/fashion-mnist");
        console.click("Delete for good");
        WAIT_UNTIL(console.listed() == QStringList{"clothes-2"} && !QFileInfo::exists(job.outputFolder));
    }

    void theEmptyListStartsTheExampleInOneClick()
    {
        Yard yard;
        Console console(yard);
        console.click("Train Fashion-MNIST");
        WAIT_UNTIL(!console.find<ui::LogView>().visibleText().filter("epoch ").isEmpty());
        QCOMPARE(console.listed(), QStringList{"fashion-mnist"});
    }
};

TY_TEST(JourneyTest);

} // namespace ty::test

#include "JourneyTest.moc"
