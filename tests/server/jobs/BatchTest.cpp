#include "tests/support/Yard.h"

namespace ty::test {

class BatchTest : public QObject {
    Q_OBJECT

    static constexpr const char* gpu = "compute: {cpus: 0.001, gpus: 1}";

    /// Newest first.
    static QStringList started(Yard& yard)
    {
        QStringList ids;
        for (const Job& job : yard.jobs()) {
            if (job.current().startedAt)
                ids << job.id;
        }
        return ids;
    }

    /// Oldest first.
    static QString statuses(Yard& yard)
    {
        QStringList keys;
        for (const Job& job : yard.jobs())
            keys.prepend(keyOf(job.status()));
        return keys.join(' ');
    }

private slots:
    void stoppingManyJobsStartsNoneOfTheWaitingOnes()
    {
        Yard yard(Yard::oneGpu);
        QStringList ids;
        for (int i = 0; i < 200; ++i)
            ids << yard.start("sleep 600", gpu).id;
        const Job bystander = yard.start("true", gpu);
        yard.waitFor(ids.first(), JobStatus::Running);

        QCOMPARE(must(yard.trainctl(QStringList{"stop", "--wait"} + ids)).output.count(": stopped\n"), 200);
        yard.waitFor(bystander.id, JobStatus::Completed);
        QCOMPARE(started(yard), QStringList({bystander.id, ids.first()}));
    }

    void removingTheHeadOfTheQueueStartsNoneOfTheJobsThatGoWithIt_data()
    {
        QTest::addColumn<QString>("verb");
        QTest::newRow("stop") << "stop";
        QTest::newRow("delete") << "delete";
    }
    void removingTheHeadOfTheQueueStartsNoneOfTheJobsThatGoWithIt()
    {
        QFETCH(QString, verb);
        Yard yard(Yard::twoGpus);
        const Job holder = yard.waitFor(yard.start("sleep 600", gpu).id, JobStatus::Running);
        const Job head = yard.start("true", "compute: {cpus: 0.01, gpus: 2}");
        const Job behind = yard.start("sleep 600", gpu);
        QCOMPARE(behind.status(), JobStatus::Queued);
        must(yard.trainctl({verb, head.id, behind.id}));
        if (verb == "delete")
            must(yard.trainctl({"restore", head.id, behind.id}));
        QCOMPARE(started(yard), QStringList(holder.id));
        QCOMPARE(must(yard.api().queue().wait()).items.size(), 0);
    }

    void aRefusalLeavesTheOthersAloneAndActivatedJobsQueueInTheGivenOrder()
    {
        Yard yard;
        const Job a = yard.run("false", "name: a");
        const Job good = yard.run("true", "name: good");
        const Job b = yard.run("false", "name: b");
        must(yard.api().setQueuePaused({}, true).wait());
        const Outcome outcome = yard.trainctl({"activate", "b", "good", "j-000000000000", "a", b.id});
        QCOMPARE(outcome.exitCode, 1);
        QCOMPARE(outcome.output, "b: queued\na: queued\n");
        VERIFY_CONTAINS(outcome.errors, "good: The job has completed");
        VERIFY_CONTAINS(outcome.errors, "There is no job with the id “j-000000000000”");
        QCOMPARE(yard.job(good.id).attempts.size(), 1);
        yard.killServer();
        const Queue queue = must(yard.api().queue().wait());
        QCOMPARE(queue.items.value(0).id + queue.items.value(1).id, b.id + a.id);
    }

    void manyJobsPauseAndResumeTogether()
    {
        Yard yard;
        for (const QString name : {"a", "b"})
            yard.waitFor(yard.start("sleep 600", "name: " + name).id, JobStatus::Running);
        QCOMPARE(yard.trainctl({"pause", "a", "b"}).output, "a: paused\nb: paused\n");
        QCOMPARE(yard.trainctl({"activate", "a", "b"}).output, "a: running\nb: running\n");
    }

    void activateOnASweepLeavesItsCompletedAndPrunedJobsAlone()
    {
        Yard yard;
        yard.write("run.sh", "case $1 in *good) exit 0;; *bad) exit 1;; esac; sleep 600");
        yard.start("sh run.sh", "name: s\nsweep: {x: [good, bad, pruned, slow]}");
        WAIT_UNTIL(statuses(yard) == "completed failed running running");
        must(yard.trainctl({"stop", "--wait", "s-x=pruned"}));
        must(yard.trainctl({"pause", "s"}));
        QCOMPARE(yard.trainctl({"activate", "s"}).output, "s-x=slow: running\n");

        must(yard.trainctl({"stop", "--wait", "s"}));
        must(yard.api().setQueuePaused({}, true).wait());
        QCOMPARE(yard.trainctl({"activate", "s"}).output, "s-x=bad: queued\ns-x=slow: queued\n");
        QCOMPARE(statuses(yard), "completed queued stopped queued");
        VERIFY_CONTAINS(yard.say({"activate", "s"}), "must be activated on its own. (failed)");
        QCOMPARE(yard.trainctl({"activate", "s-x=pruned"}).output, "s-x=pruned: queued\n");
    }

    void aFaultyBatchNamesItsField()
    {
        Yard yard;
        const auto refusal = [&yard](const QByteArray& body) {
            return refusalOf(yard.call({"POST", "/jobs/batch", {}, body}));
        };
        VERIFY_CONTAINS(refusal("{jobs: [j-000000000000]}"), "action: Give stop, pause");
        VERIFY_CONTAINS(refusal("{action: connect, jobs: [j-000000000000]}"), "action: Give stop, pause");
        VERIFY_CONTAINS(refusal("{action: stop}"), "jobs: Give the id");
        VERIFY_CONTAINS(refusal("{action: delete, now: true, jobs: [j-000000000000]}"), "now: This is only for");
    }
};

TY_TEST(BatchTest);

} // namespace ty::test

#include "BatchTest.moc"
