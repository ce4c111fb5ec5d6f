#include "tests/support/Yard.h"

namespace ty::test {

class JobNameTest : public QObject {
    Q_OBJECT

    /// Prints the word, and goes on running if that is "wait".
    static QString runTraining(Yard& yard, const QString& word)
    {
        yard.write("train.sh", "echo $1; [ $1 != wait ] || sleep 600");
        return must(yard.trainctl({"run", "--cpus=0.01", "--", "sh", "train.sh", word})).output.trimmed();
    }

private slots:
    void theNameThatRunChoseMeansTheNewestJobAndTheFirstStaysInReach()
    {
        Yard yard;
        const Job first = yard.waitForEnd(runTraining(yard, "first"));
        const Job second = yard.waitForEnd(runTraining(yard, "second"));
        const Outcome logs = yard.trainctl({"logs", "-f", "train"});
        QCOMPARE(logs.output, "second\n");
        VERIFY_CONTAINS(logs.errors, "This is train-2, the newest job named after “train”. The first is train-1.");
        QCOMPARE(yard.say({"logs", "train-1"}), "first");
        QCOMPARE(yard.trainctl({"path", "train"}).output.trimmed(), second.workFolder);
        QCOMPARE(yard.trainctl({"path", "train-1", "--output"}).output.trimmed(), first.outputFolder);
        QCOMPARE(yard.trainctl({"path", "train-2", "--checkpoints"}).output.trimmed(), second.checkpointFolder);

        const QString third = must(yard.trainctl({"rerun", "train-1"})).output.trimmed();
        QCOMPARE(yard.waitForEnd(third).spec.name, "train-3");
        QCOMPARE(yard.trainctl({"logs", "train"}).output, "first\n");
    }

    void aCommandThatCouldHarmTheWrongJobAsksWhichIsMeant()
    {
        Yard yard;
        const QString first = yard.waitFor(runTraining(yard, "wait"), JobStatus::Running).id;
        yard.waitForEnd(runTraining(yard, "quick"));
        for (const char* verb : {"stop", "pause", "delete"})
            VERIFY_CONTAINS(yard.say({verb, "train"}), "train-2 (completed), train-1 (running). (failed)");
        QCOMPARE(yard.job(first).status(), JobStatus::Running);
        QCOMPARE(yard.trainctl({"stop", "--wait", "train-1"}).output, "train: stopped\n");

        yard.waitFor(runTraining(yard, "wait"), JobStatus::Running);
        QCOMPARE(yard.trainctl({"stop", "--wait", "train"}).output, "train-3: stopped\n");
        QCOMPARE(yard.trainctl({"delete", "train-1"}).output, "train: deleted\n");
        QCOMPARE(yard.trainctl({"delete", "train"}).exitCode, 1);
        QCOMPARE(yard.jobs().size(), 2);
        QCOMPARE(yard.trainctl({"restore", "train"}).output, "train: restored\n");
    }

    void aNameThatTheUserGaveMeansThatJobAlone()
    {
        Yard yard;
        yard.run("echo one", "name: seed");
        yard.run("echo two", "name: seed-2");
        QCOMPARE(yard.say({"logs", "seed"}), "one");
        VERIFY_CONTAINS(yard.say({"delete", "seed-1"}), "There is no job named “seed-1”");
        QCOMPARE(yard.trainctl({"delete", "seed"}).output, "seed: deleted\n");
    }
};

TY_TEST(JobNameTest);

} // namespace ty::test

#include "JobNameTest.moc"
