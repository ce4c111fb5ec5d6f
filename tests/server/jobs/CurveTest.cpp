#include "models/results/CurveFormats.h"
#include "tests/support/Yard.h"

namespace ty::test {

class CurveTest : public QObject {
    Q_OBJECT

    /// Such as "runs/a loss 3 2".
    static QStringList curvesOf(Yard& yard, const QString& id)
    {
        QStringList curves;
        for (const Curve& curve : must(yard.api().curves(id).wait()).curves) {
            curves << curve.run + ' ' + curve.tag;
            for (const CurvePoint& point : curve.points)
                curves.last() += ' ' + exactNumber(point.value);
        }
        return curves;
    }

    static QString warningOf(Yard& yard, const QString& id, const QString& code)
    {
        QStringList messages;
        for (const JobEvent& event : must(yard.api().events(id).wait()).items) {
            if (event.code == code && event.level == EventLevel::Warning)
                messages << event.message;
        }
        return messages.join('\n');
    }

    static QString writer(const QString& arguments)
    {
        return "python3 " + sourcePath("tests/support/scripts/write_events.py") + ' ' + arguments;
    }

private slots:
    void eachJobHasOnlyItsOwnFilesInASharedFolder()
    {
        Yard yard;
        yard.execute("sh", {"-c", writer("runs/old loss 7 7")});
        const Job a = yard.start(writer("runs/same loss 1 go 2"));
        const Job b = yard.start(writer("runs/same loss 5 go 6"));
        WAIT_UNTIL(curvesOf(yard, a.id) == QStringList("runs/same loss 1"));
        WAIT_UNTIL(curvesOf(yard, b.id) == QStringList("runs/same loss 5"));

        QProcess stranger;
        stranger.setWorkingDirectory(yard.path());
        stranger.start("sh", {"-c", "exec " + writer("runs/same loss 9 end")});
        WAIT_UNTIL(QDir(yard.path("runs/same")).entryList(QDir::Files).size() == 3);
        const CurveSet before = must(yard.api().curves(a.id).wait());
        yard.release();
        yard.waitForEnd(a.id);
        yard.waitForEnd(b.id);
        yard.release("end");
        stranger.waitForFinished();
        const Curve update = must(yard.api().curves(a.id, before.cursor).wait()).curves.first();
        QCOMPARE(update.from, 1);
        QCOMPARE(update.points.size(), 1);

        yard.execute("sh", {"-c", writer("runs/same loss 8")});
        yard.killServer();
        QCOMPARE(curvesOf(yard, a.id), QStringList("runs/same loss 1 2"));
        QCOMPARE(curvesOf(yard, b.id), QStringList("runs/same loss 5 6"));
    }

    void filesAreFoundInOutputsAndInNamedFolders()
    {
        Yard yard;
        const QString far = yard.home() + "/far/away";
        QCOMPARE(curvesOf(yard, yard.run(writer("$TRAINYARD_OUTPUT_DIR/tb acc 1") + "; echo step 1 loss=3").id),
                 (QStringList{"tb acc 1", "worker-0 loss 3"}));
        QCOMPARE(curvesOf(yard, yard.run(writer("lightning_logs/version_0 acc 2")).id),
                 QStringList("lightning_logs/version_0 acc 2"));
        QCOMPARE(curvesOf(yard, yard.run(writer(far + "/x acc 3"), "logdir: " + far).id), QStringList("x acc 3"));
        QCOMPARE(curvesOf(yard, yard.run(writer(far + "/y acc 4") + " # --log-dir " + far).id), QStringList("y acc 4"));
    }

    void aSecondAttemptTakesOverFromItsFirstStep()
    {
        Yard yard;
        const QString id = yard.run("for i in 1 2 3; do echo step $((i + 2 * TRAINYARD_ATTEMPT)) "
                                    "loss=$TRAINYARD_ATTEMPT; done; [ $TRAINYARD_ATTEMPT = 2 ]")
                               .id;
        must(yard.api().activate(id).wait());
        yard.waitFor(id, JobStatus::Completed);
        QCOMPARE(curvesOf(yard, id), QStringList("worker-0 loss 1 1 2 2 2"));
    }

    void anAttemptThatClearsItsLogFolderLeavesTheEarlierCurves()
    {
        Yard yard;
        const QString clearAndWrite = "rm -rf runs; " + writer("runs/$TRAINYARD_ATTEMPT loss $TRAINYARD_ATTEMPT");
        const QString id = yard.run(clearAndWrite + "; [ $TRAINYARD_ATTEMPT = 2 ]").id;
        must(yard.api().activate(id).wait());
        yard.waitFor(id, JobStatus::Completed);
        QCOMPARE(curvesOf(yard, id), (QStringList{"runs/1 loss 1", "runs/2 loss 2"}));
    }

    void aRestartIntoANewFolderStaysOneColumnOfAComparison()
    {
        Yard yard;
        const QString id =
            yard.run(writer("runs/$$ loss $TRAINYARD_ATTEMPT 1$TRAINYARD_ATTEMPT; [ $TRAINYARD_ATTEMPT = 2 ]"),
                     "name: a")
                .id;
        must(yard.api().activate(id).wait());
        yard.waitFor(id, JobStatus::Completed);
        yard.run(writer("runs/Dec25_11-00-00_host loss 5"), "name: b");
        const QString table = yard.trainctl({"compare", "a", "b", "--csv"}).output;
        VERIFY_CONTAINS(table, ",loss (min),loss (last)\n");
        VERIFY_CONTAINS(table, ",1,12\n");
        WAIT_UNTIL(yard.job(id).progress.loss == 12);
    }

    void theListShowsProgressAndKeepsTheLoss()
    {
        Yard yard;
        const QString id = yard.start("echo Epoch 1/8 loss=0.5; echo Epoch 2/8 loss=0.25; " + Yard::gate()).id;
        WAIT_UNTIL(yard.job(id).progress.fraction == 0.25);
        VERIFY_CONTAINS(yard.trainctl({"list"}).output, "Epoch 2/8");
        yard.release();
        yard.waitForEnd(id);
        yard.killServer();
        QCOMPARE(yard.job(id).progress.losses, (QList<float>{0.5, 0.25}));
    }

    void eventFilesAndThePlannedStepsGiveTheTimeLeft()
    {
        Yard yard;
        const QString id = yard.start(writer("runs loss 3 2 later 1 go") + " # --max-steps=1000").id;
        WAIT_UNTIL(yard.job(id).progress.step == 1);
        const Time seen = now();
        WAIT_UNTIL(now() > seen + std::chrono::seconds(1)); // A pace needs that much between two points.
        yard.release("later");
        WAIT_UNTIL(yard.job(id).progress.step == 2);
        VERIFY_CONTAINS(yard.job(id).summary().progressText(now()), " left");
    }

    void divergenceAndDamageAreWarnedOf()
    {
        Yard yard;
        const QString calm = yard.run(writer("runs/a loss 2 1 50 1 0.5")).id;
        const QString broken = yard.run(writer("runs/b loss 2 nan nan")).id;
        const QString grown = yard.run(writer("runs/c loss 2 2 2 2 2 30 40 50")).id;
        const QString torn = yard.run(writer("runs/d loss 2 1") + "; printf %050d 1 >>\"$(echo runs/d/*)\"").id;
        WAIT_UNTIL(warningOf(yard, broken, "diverged") == "The loss has diverged: “loss” is NaN at step 1.");
        WAIT_UNTIL(warningOf(yard, grown, "diverged").contains("from 2 to 50"));
        WAIT_UNTIL(warningOf(yard, torn, "damaged_file").contains(yard.path("runs/d/events.out")));
        QCOMPARE(curvesOf(yard, torn), QStringList("runs/d loss 2 1"));
        WAIT_UNTIL(yard.job(calm).progress.points == 5);
        VERIFY_CONTAINS(yard.job(broken).summary().health, "diverged");
        QCOMPARE(warningOf(yard, calm, "diverged"), "");
    }

    void anIdleGpuIsWarnedOf()
    {
        Yard yard("0, 37, 1024, 40960, A100\n1, 0, 1024, 40960, A100\n");
        qputenv("TRAINYARD_GPU_IDLE_AFTER", "6s");
        const QString id = yard.start("sleep 600", "compute: {cpus: 0.1, gpus: 2}").id;
        WAIT_UNTIL(!warningOf(yard, id, "gpu_idle").isEmpty());
        QCOMPARE(warningOf(yard, id, "gpu_idle"), "GPU 1 has been idle for 6 s, and the job still holds it.");
    }

    void trainctlReadsPatternsAndFolders()
    {
        Yard yard;
        yard.run("echo round 1 E=4; echo round 2 E=3", "name: a");
        VERIFY_CONTAINS(yard.trainctl({"curves", "a"}).errors, "No curves");
        VERIFY_CONTAINS(yard.trainctl({"curves", "a", "--add-pattern", "E=(\\d)"}).errors, "Name the number");
        VERIFY_CONTAINS(yard.trainctl({"curves", "a", "--add-pattern", "(?P<step>\\d) E=(?P<energy>\\d)"}).output,
                        "energy");
        const QString csv = yard.trainctl({"curves", "a", "--csv"}).output;
        QVERIFY2(csv.contains(",energy,2,") && csv.endsWith(",3\n"), qUtf8Printable(csv));
        VERIFY_CONTAINS(yard.trainctl({"curves", "--logdir", sourcePath("tests/support/samples/pytorch-events"),
                                       "--tag", "nan_last"})
                            .output,
                        "NaN");
    }

    void aComparisonNamesEachJobsTasksOnce()
    {
        Yard yard;
        yard.run("true", "name: a\ndeployment: {type: collective, workers: 2}");
        yard.run("true", "name: b\ndeployment: {type: collective, workers: 3}");
        QCOMPARE(yard.trainctl({"compare", "a", "b"}).output.count("3 workers"), 1);
    }

    void aDistributedJobsFirstTaskIsComparedWithOtherJobs()
    {
        Yard yard;
        yard.run("echo step 1 loss=5", "name: a");
        yard.run("echo step 1 loss=$((RANK + 1))", "name: b\ndeployment: master-worker");
        const QByteArray table = yard.trainctl({"compare", "a", "b", "--csv"}).output;
        VERIFY_CONTAINS(table, ",loss (min),loss (last),worker-0/loss (min),");
        VERIFY_CONTAINS(table, ",1,1,2,2\n");
    }
};

TY_TEST(CurveTest);

} // namespace ty::test

#include "CurveTest.moc"

#include <QDir>
#include <QProcess>
