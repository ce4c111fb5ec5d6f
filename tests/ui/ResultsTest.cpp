#include "tests/console/Console.h"
#include "ui/widgets/RowTable.h"

#include <QPlainTextEdit>

namespace ty::test {

class ResultsTest : public QObject {
    Q_OBJECT

private slots:
    void theDetailsAndCompareShowWhatWasRecorded()
    {
        Yard yard;
        yard.write("train.sh", "echo 'depth: 3' >hparams.yaml; echo step 5 val_loss=0.5; echo w >step_5.pt\n");
        yard.run("sh train.sh", "name: a\ncode: " + yard.path());
        shell(yard, "echo '# edited' >>train.sh");
        yard.run("sh train.sh", "name: b\ncode: " + yard.path());
        Console console(yard);
        console.clickCell("a");
        console.openTab("Results");
        WAIT_UNTIL(columnOf(console.find<ui::RowTable>("Final values"), 1) == QStringList("0.5"));
        QCOMPARE(columnOf(console.find<ui::RowTable>("Parameters and environment"), 0), QStringList("depth"));
        console.openTab("Checkpoints");
        WAIT_UNTIL(columnOf(console.find<ui::RowTable>("Checkpoints"), 2) == QStringList("val_loss 0.5"));
        console.clickCell("b", JobListModel::Status, Qt::ControlModifier);
        console.click("Compare them");
        WAIT_UNTIL(console.find<ui::RowTable>("Comparison").model()->rowCount() == 2);
        console.click("Code and packages…");
        WAIT_UNTIL(console.find<QPlainTextEdit>("Differences").toPlainText().contains("# edited"));
    }

    void runsAreImportedFromTheMenu()
    {
        Yard yard;
        yard.write("logs/version_0/metrics.csv", "step,val_acc\n1,0.25\n2,0.5\n");
        Console console(yard);
        for (QAction* action : console.window().actions()) {
            if (action->text() == "Import runs…")
                action->trigger();
        }
        console.choosePath(yard.path("logs"));
        console.waitForText("Imported 1 run.");
        console.finishDialog("Close");
        console.waitForStatus("version_0", "Completed");
        QCOMPARE(console.cell("version_0", JobListModel::Progress), "val_acc 0.5");
    }

    void theWizardFillsInHowTheScriptResumes()
    {
        Yard yard;
        yard.write("train.py", "parser.add_argument('--resume-from')\n");
        Console console(yard);
        WAIT_UNTIL(console.isEnabled("New job"));
        console.drop(yard.write("job.yaml", "name: a\nstartupFile: train.py\ncompute: {cpus: 0.1}"));
        console.waitForText("train.py");
        console.goToStep("Life cycle");
        WAIT_UNTIL(console.find<QLineEdit>("Resume with").text() == "--resume-from {checkpoint}");
        console.click("Create job");
        QCOMPARE(newestJob(yard).spec.resume, (QStringList{"--resume-from", "{checkpoint}"}));
    }
};

TY_TEST(ResultsTest);

} // namespace ty::test

#include "ResultsTest.moc"
