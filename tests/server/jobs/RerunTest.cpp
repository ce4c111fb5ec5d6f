#include "tests/support/Yard.h"

#include <QFileInfo>

namespace ty::test {

class RerunTest : public QObject {
    Q_OBJECT

private slots:
    void aCompletedJobRunsAgainAsANewJobWithItsCodeAndSecrets()
    {
        Yard yard;
        yard.write("run.sh", "echo $TRAINYARD_JOB_ID >$TRAINYARD_OUTPUT_DIR/model; echo \"old $1\" | rev");
        const Job first =
            yard.run("sh run.sh", "name: a\nparameters: {key: opensesame}\nsensitive: [key]\ncode: " + yard.path());
        VERIFY_CONTAINS(refusalOf(yard.api().activate(first.id).wait()), "Use Run again");
        yard.write("run.sh", "echo new");
        yard.killServer();

        const Outcome outcome = must(yard.trainctl({"rerun", "a"}));
        VERIFY_CONTAINS(outcome.errors, "has changed since the snapshot");
        const Job second = yard.waitFor(outcome.output.trimmed(), JobStatus::Completed);
        QCOMPARE(second.spec.name, "a-2");
        QCOMPARE(second.rerunOf, first.id);
        QCOMPARE(yard.log(second.id), "emasesnepo=yek-- dlo\n");
        QCOMPARE(readFile(first.outputFolder + "/model").trimmed(), first.id);
        QCOMPARE(readFile(second.outputFolder + "/model").trimmed(), second.id);
        VERIFY_CONTAINS(yard.say({"show", "a"}), first.id); // A name that the user gave stays with its job.

        must(yard.api().purge(first.id).wait());
        WAIT_UNTIL(!QFileInfo::exists(first.outputFolder));
        QCOMPARE(yard.trainctl({"rerun", "-f", "a-2"}).output, "emasesnepo=yek-- dlo\n");
        VERIFY_CONTAINS(refusalOf(yard.api().rerun(yard.start("sleep 600").id).wait()), "Only a job that has ended");
    }

    void aJobWhoseResultsAreOutsideItsFolderRunsAgainOnlyWithConsent()
    {
        Yard yard;
        yard.run("echo $TRAINYARD_JOB_NAME > model", "name: a");
        VERIFY_CONTAINS(yard.say({"rerun", "a"}), "could overwrite what this one has left there");
        QCOMPARE(yard.jobs().size(), 1);
        must(yard.trainctl({"rerun", "--overwrite", "-f", "a"}));
        QCOMPARE(readFile(yard.path("model")), "a-2\n");

        const QString exporting = "workdir: none\noutputs: {name: logs, to: " + yard.path() + ", at: '%1'}";
        QVERIFY(!yard.api().rerun(yard.run("true", exporting.arg("fixed")).id).wait());
        must(yard.api().rerun(yard.run("true", exporting.arg("{id}")).id).wait());
    }

    void aSweepRunsAgainAsANewSweepWithoutItsPrunedJobs()
    {
        Yard yard;
        must(yard.api().setQueuePaused({}, true).wait());
        const Job first = yard.start("echo", "name: s\nsweep: {x: [1, 2, 3]}");
        must(yard.trainctl({"stop", "s-x=2"}));
        must(yard.trainctl({"stop", "s"}));
        must(yard.trainctl({"rerun", "s"}));
        const QList<Job> again = must(yard.api().allJobs({.group = "s-2"}).wait());
        QCOMPARE(again.size(), 2);
        QCOMPARE(again[1].spec.name + ' ' + again[0].spec.name, "s-2-x=1 s-2-x=3");
        QVERIFY(again[0].group == again[1].group && again[0].group != first.group);
        QCOMPARE(must(yard.api().rerun(first.id).wait()).group, "");
    }

    void anAttemptKeepsItsFiguresAndCurvesWhenTheNextStartsOver_data()
    {
        QTest::addColumn<QString>("more");
        QTest::newRow("activated") << "";
        QTest::newRow("restarted") << "maxRestarts: 1";
    }
    void anAttemptKeepsItsFiguresAndCurvesWhenTheNextStartsOver()
    {
        QFETCH(QString, more);
        Yard yard;
        yard.write("run.sh", "[ $TRAINYARD_ATTEMPT = 2 ] && exec echo Epoch 1/4 loss=9\n"
                             "echo Epoch 1/4 loss=3; echo Epoch 2/4 loss=2; echo Epoch 3/4 loss=1; exit 1");
        const QString id = yard.run("sh run.sh", more).id;
        if (more.isEmpty())
            must(yard.api().activate(id).wait());
        const Attempt first = yard.waitFor(id, JobStatus::Completed).attempts.first();
        QCOMPARE(first.lastOutput, "Epoch 3/4 loss=1");
        WAIT_UNTIL(yard.job(id).attempts.first().figuresText() == "Epoch 3/4 · loss 1");
        WAIT_UNTIL(yard.job(id).progress.loss == 9);
        VERIFY_CONTAINS(yard.say({"show", id}), "Epoch 3/4 · loss 1");
        QCOMPARE(must(yard.api().curves(id).wait()).curves.value(0).points.size(), 1);
        QCOMPARE(must(yard.api().curves(id, {}, 1).wait()).curves.value(0).points.size(), 3);
        VERIFY_CONTAINS(yard.say({"curves", id, "--attempt", "3"}), "The job has had 2 attempts");
    }

    void anEarlierAttemptsEventFilesAreReadWithoutTheLaterOnes()
    {
        Yard yard;
        const QString id = yard.run("python3 " + sourcePath("tests/support/scripts/write_events.py")
                                    + " $TRAINYARD_OUTPUT_DIR/tb loss $TRAINYARD_ATTEMPT; false")
                               .id;
        must(yard.api().activate(id).wait());
        yard.waitForEnd(id);
        QCOMPARE(must(yard.api().curves(id, {}, 1).wait()).curves.value(0).points.value(0).value, 1);
        QCOMPARE(must(yard.api().curves(id).wait()).curves.value(0).points.value(0).value, 2);
    }
};

TY_TEST(RerunTest);

} // namespace ty::test

#include "RerunTest.moc"
