#include "tests/console/Console.h"
#include "ui/pages/curves/CurvesTab.h"

#include <QAction>
#include <QClipboard>
#include <QDesktopServices>
#include <QFileInfo>
#include <QScopeGuard>

namespace ty::test {

class JobActionsTest : public QObject {
    Q_OBJECT

    QString m_opened;

public slots:
    void noteOpened(const QUrl& url) { m_opened = url.toLocalFile(); }

private slots:
    void aCompletedJobRunsAgainAndIsNeverActivated()
    {
        Yard yard;
        const Job job = yard.run("true", "name: a");
        Console console(yard);
        console.clickCell("a");
        QVERIFY(console.isEnabled("Run again") && !console.visible<QAbstractButton>("Activate"));
        console.press(Qt::Key_R, Qt::ControlModifier);
        console.press(Qt::Key_R, Qt::ControlModifier | Qt::ShiftModifier);
        console.waitForText("The new job would write to " + yard.path()); // It ran in place.
        QCOMPARE(yard.jobs().size(), 1);
        console.finishDialog("Run again");
        console.waitForStatus("a-2", "Completed");
        WAIT_UNTIL(console.table().selection().first().name == "a-2");
        QCOMPARE(yard.job(job.id).attempts.size(), 1);
    }

    void activateOnASweepLeavesItsPrunedJobsStopped()
    {
        Yard yard;
        must(yard.api().setQueuePaused({}, true).wait());
        const Job pruned = yard.start("echo", "name: s\nsweep: {x: [1, 2]}");
        must(yard.api().stop(pruned.id).wait());
        must(yard.api().stopGroup(pruned.group).wait());
        Console console(yard);
        console.clickCell("s", JobListModel::Status);
        console.click("Activate");
        WAIT_UNTIL(yard.jobs().first().status() == JobStatus::Queued);
        QCOMPARE(yard.job(pruned.id).status(), JobStatus::Stopped);
        WAIT_UNTIL(!console.isEnabled("Activate"));
    }

    void aDeletionIsUndoneAtOnceOrFromTheTrash()
    {
        Yard yard;
        const Job a = yard.run("echo model >$TRAINYARD_OUTPUT_DIR/model", "name: a");
        yard.run("false", "name: b");
        yard.run("true", "name: stays");
        Console console(yard);
        const auto deleteBoth = [&console] {
            WAIT_UNTIL(console.listed().size() == 3);
            console.clickCell("a", JobListModel::Status);
            console.clickCell("b", JobListModel::Status, Qt::ControlModifier);
            console.click("Delete");
            console.waitForText("Moved 2 jobs to the trash.");
            WAIT_UNTIL(console.listed().size() == 1);
        };
        deleteBoth();
        console.click("Undo");
        deleteBoth();

        console.chooseFromMenu("More", "Trash…");
        auto& trash = console.find<ui::RowTable>("Deleted jobs");
        pickRow(trash, static_cast<int>(columnOf(trash, 0).indexOf("b")));
        console.click("Restore");
        console.waitForText("Restored “b”.");
        WAIT_UNTIL(columnOf(trash, 0) == QStringList("a"));
        QCOMPARE(readFile(a.outputFolder + "/model"), "model\n");
        console.click("Delete for good…");
        console.waitForText("Outputs (");
        console.click("Delete for good");
        console.waitForText("The trash is empty");
        WAIT_UNTIL(!QFileInfo::exists(a.outputFolder) && console.listed() == QStringList({"stays", "b"}));
    }

    void aJobsFolderIsOpenedAndItsPathCopied()
    {
        Yard yard;
        const Job job = yard.run("true", "name: a");
        must(yard.api().setQueuePaused({}, true).wait());
        yard.start("true", "name: waiting");
        Console console(yard);
        QDesktopServices::setUrlHandler("file", this, "noteOpened");
        const auto forget = qScopeGuard([] { QDesktopServices::unsetUrlHandler("file"); });
        console.clickCell("a");
        console.chooseFromMenu("More", "Open folder");
        WAIT_UNTIL(m_opened == job.workFolder);
        console.chooseFromMenu("More", "Copy path");
        WAIT_UNTIL(QGuiApplication::clipboard()->text() == job.workFolder);

        console.clickCell("waiting");
        const QList<QAction*> actions = console.window().findChildren<QAction*>();
        const QAction* open = *std::ranges::find(actions, "Open folder", &QAction::text);
        QVERIFY(!open->isEnabled());
        VERIFY_CONTAINS(open->toolTip(), "Its folder is made when it starts.");
    }

    void anEarlierAttemptsFiguresAndCurvesStayInView()
    {
        Yard yard;
        const Job job = yard.run(
            "for i in $(seq $((5 - 2 * TRAINYARD_ATTEMPT))); do echo Epoch $i/4 loss=0.$i; done; false", "name: a");
        must(yard.api().activate(job.id).wait());
        yard.waitForEnd(job.id);
        Console console(yard);
        console.clickCell("a");
        console.waitForText("Epoch 3/4 · loss 0.3");
        console.openTab("Curves");
        console.window().resize(console.window().minimumSizeHint().width(), 720);
        console.waitForText("attempt 2");
        console.choose("Curves of attempts", "Attempt 1");
        const CurveFeed& feed = console.find<ui::CurvesTab>().feed();
        WAIT_UNTIL(feed.entries().value(0).curves.curves.value(0).points.size() == 3);
        console.choose("Curves of attempts", "Latest");
        WAIT_UNTIL(feed.entries().value(0).curves.curves.value(0).points.size() == 1);
    }
};

TY_TEST(JobActionsTest);

} // namespace ty::test

#include "JobActionsTest.moc"
