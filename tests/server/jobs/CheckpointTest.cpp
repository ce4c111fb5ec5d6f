#include "tests/support/Yard.h"

#include <QDir>

namespace ty::test {

class CheckpointTest : public QObject {
    Q_OBJECT

    static QString checkpointsOf(Yard& yard, const QString& id)
    {
        QStringList names;
        for (const Checkpoint& checkpoint : must(yard.api().checkpoints(id).wait()).items)
            names << checkpoint.name;
        return names.join(' ');
    }

private slots:
    void aModelInWandbsRunFolderIsFoundAndTheListShowsTheAccuracy()
    {
        Yard yard;
        const Job job = yard.run("mkdir -p wandb/run-1/files; echo w >wandb/run-1/files/model.pt\n"
                                 "echo step 1 loss=2 accuracy=0.5; echo step 2 loss=1 accuracy=0.75; echo Bye",
                                 "code: " + yard.path());
        VERIFY_CONTAINS(yard.say({"checkpoints", job.id}), "wandb/run-1/files/model.pt");
        WAIT_UNTIL(yard.say({"list"}).contains("accuracy 0.75"));
    }

    void pruningKeepsTheNewestAndTouchesNothingElse()
    {
        Yard yard;
        yard.write("outside/precious");
        const QString save =
            "cd $TRAINYARD_CHECKPOINT_DIR; ln -s " + yard.path("outside") + " c0; sleep 0.05; mkdir c1; ln -s "
            + yard.path("outside")
            + " c1/inner; for name in c2 c3 c4 c5; do sleep 0.05; echo $TRAINYARD_CHECKPOINT_FREQUENCY > "
              "$name; done; ln -s c2 best; ln -s $PWD/c3 $TRAINYARD_OUTPUT_DIR/best; touch .lock; ";
        const Job kept = yard.run(save + "true");
        const Job job = yard.start(save + "(while sleep 0.1; do echo more >> c6; done) & " + Yard::gate(yard.path("go"))
                                       + "; kill $!; false",
                                   "checkpoints: {keep: 1, frequency: step}");
        WAIT_UNTIL(checkpointsOf(yard, job.id) == "c6 c5 c3 c2");
        QVERIFY(!must(yard.api().checkpoints(job.id).wait()).items.first().settled);
        yard.release();
        yard.waitFor(job.id, JobStatus::Failed);
        QCOMPARE(checkpointsOf(yard, job.id), "c6 c5 c3 c2");
        QCOMPARE(readFile(job.checkpointFolder + "/c5"), "step\n");
        QVERIFY(QFile::exists(job.checkpointFolder + "/.lock") && QFile::exists(yard.path("outside/precious")));
        QCOMPARE(checkpointsOf(yard, kept.id), "c5 c4 c3 c2 c1 c0");
        VERIFY_CONTAINS(yard.trainctl({"checkpoints", kept.id}).output, kept.checkpointFolder + "/c5");
    }

    void aJobStartsFromACopyOfAnothersCheckpoint()
    {
        Yard yard;
        const Job first = yard.run("mkdir $TRAINYARD_CHECKPOINT_DIR/s1; echo weights > $TRAINYARD_CHECKPOINT_DIR/s1/w");
        const Job second =
            yard.run("cat $TRAINYARD_CHECKPOINT_FROM/w; echo changed > $TRAINYARD_CHECKPOINT_DIR/s1/w; false",
                     "checkpoints: {from: " + first.checkpointFolder + "/s1}");
        QCOMPARE(yard.log(second.id), "weights\n");
        QCOMPARE(readFile(first.checkpointFolder + "/s1/w"), "weights\n");
        must(yard.api().purge(first.id).wait());
        must(yard.api().activate(second.id).wait());
        QCOMPARE(yard.log(yard.waitForEnd(second.id).id), "changed\n");
        VERIFY_CONTAINS(refusalOf(yard.trySubmit("name: c\ncommand: x\ncheckpoints: {from: /no/such}")),
                        "checkpoints.from");
    }

    void aCheckpointThatAJobStartsFromIsNotPruned()
    {
        Yard yard(Yard::oneGpu);
        const QString gpu = "compute: {cpus: 0.01, gpus: 1}\n";
        const QString save = "cd $TRAINYARD_CHECKPOINT_DIR; for n in 2 3; do sleep 0.05; touch c$n; done";
        const Job first = yard.start("echo one > $TRAINYARD_CHECKPOINT_DIR/c1; " + Yard::gate() + "; " + save,
                                     gpu + "checkpoints: {keep: 1}");
        WAIT_UNTIL(QFile::exists(first.checkpointFolder + "/c1"));
        const Job second = yard.start(save, gpu + "checkpoints: {keep: 1, from: " + first.checkpointFolder + "/c1}");
        yard.release();
        yard.waitFor(second.id, JobStatus::Completed);
        QCOMPARE(checkpointsOf(yard, first.id), "c3 c1");
        QCOMPARE(checkpointsOf(yard, second.id), "c3 c1");
        QCOMPARE(QDir(first.checkpointFolder).entryList({".trainyard*"}, QDir::Files | QDir::Hidden), QStringList());
        VERIFY_CONTAINS(yard.trainctl({"events", first.id}).output, "being removed, beginning with “c2”");
    }

    void discardingCheckpointsFollowsNoLink()
    {
        Yard yard;
        const QString precious = yard.write("all-runs/best.pt");
        const Job job = yard.start(
            "rmdir $TRAINYARD_CHECKPOINT_DIR; ln -s $PWD/all-runs $TRAINYARD_CHECKPOINT_DIR; echo up; sleep 600");
        yard.waitForLog(job.id, "up");
        must(yard.api().stop(job.id, {.discardCheckpoints = true}).wait());
        WAIT_UNTIL(yard.trainctl({"events", job.id}).output.contains("Removed the checkpoints"));
        QVERIFY(QFile::exists(precious));
    }
};

TY_TEST(CheckpointTest);

} // namespace ty::test

#include "CheckpointTest.moc"
