#include "tests/clusters/Hpc.h"

namespace ty::test {

/// Whose rights count, in Slurm's queue.
class OrderTest : public QObject {
    Q_OBJECT

    static QString namesIn(const Queue& queue)
    {
        QStringList names;
        for (const QueueEntry& entry : queue.items)
            names << entry.name;
        return names.join(' ');
    }

    static QString slurmsOrder(const Hpc& hpc)
    {
        return hpc.asRoot("squeue --noheader --states=PENDING --sort=-p,i --format=%j").simplified();
    }

    static QString colleaguesJob(const Hpc& hpc, const QString& name)
    {
        return hpc.as("colleague", "sbatch --parsable --gres=gpu:v100:2 --wrap=true --job-name=" + name);
    }

private slots:
    void anEndedJobIsNotMovedWhateverHasBecomeOfItsCluster()
    {
        Hpc hpc;
        const Job job = hpc.waitForEnd(hpc.start("true").id);
        WAIT_UNTIL(hpc.trainctl({"cluster", "delete", "hpc"}).exitCode == 0);
        VERIFY_CONTAINS(refusalOf(hpc.api().setUrgent(job.id, true).wait()), "has ended");
    }

    void anOrdinaryUserOrdersOnlyTheirOwn()
    {
        Hpc hpc;
        hpc.startWaiting(wholeV100Node + QString("timeLimit: 1h"));
        const QString theirs = colleaguesJob(hpc, "theirs");
        const Job a = hpc.start("true", wholeV100Node + QString("name: a"));
        const Job b = hpc.start("true", wholeV100Node + QString("name: b\nurgent: true"));
        WAIT_UNTIL(namesIn(must(hpc.api().queue("hpc").wait())) == "theirs b a");
        WAIT_UNTIL(hpc.job(b.id).current().reason.text == "Jobs of a higher priority are ahead of it.");

        QCOMPARE(namesIn(must(hpc.api().moveOnCluster("hpc", a.id, {QueueStep::Up}).wait())), "theirs a b");
        for (const auto& [job, move] :
             {std::pair(a.id, QueueMove{QueueStep::Top}), {b.id, {.before = theirs}}, {theirs, {QueueStep::Bottom}}}) {
            const Result<Queue> refused = hpc.api().moveOnCluster("hpc", job, move).wait();
            VERIFY_CONTAINS(refusalOf(refused), "The move was not allowed: member is not one of Slurm's operators");
            QCOMPARE(keyOf(refused.error().code), "forbidden");
        }
        QCOMPARE(slurmsOrder(hpc), "theirs a b");
        const QueueEntry first = must(hpc.api().queue("hpc").wait()).items.first();
        QVERIFY(!first.movable && first.owner == "colleague" && first.resources.gpus == 2);
        VERIFY_CONTAINS(refusalOf(hpc.api().setQueuePaused("hpc", true).wait()), "Slurm does the scheduling");
    }

    void slurmsStartEstimateIsTheJobs()
    {
        Hpc hpc;
        hpc.startWaiting(wholeV100Node + QString("timeLimit: 1h"));
        const Job job = hpc.start("true", wholeV100Node + QString("timeLimit: 10m"));
        std::optional<Time> start;
        WAIT_UNTIL(start = must(hpc.api().estimate(job.id).wait()).startsAt);
        QCOMPARE(toEpochMs(*start) / 1000,
                 hpc.asRoot("SLURM_TIME_FORMAT=%s squeue --noheader --states=PENDING --format=%S").toLongLong());
    }

    void urgentJobsKeepTheOrderInWhichTheyCame()
    {
        Hpc hpc;
        hpc.startWaiting(wholeV100Node);
        QList<Job> jobs;
        for (const char* keys : {"name: plain", "name: first\nurgent: true", "name: second\nurgent: true"})
            hpc.slurmIdOf(jobs.emplace_back(hpc.start("true", wholeV100Node + QString(keys))));
        QCOMPARE(slurmsOrder(hpc), "first second plain");
        must(hpc.api().setUrgent(jobs[1].id, false).wait());
        QCOMPARE(slurmsOrder(hpc), "second first plain");
        must(hpc.api().setUrgent(jobs[0].id, true).wait());
        QCOMPARE(slurmsOrder(hpc), "second plain first");
    }

    void anOperatorMovesAnyJob()
    {
        Hpc hpc("operator");
        const Job first = hpc.startWaiting(wholeV100Node);
        QVERIFY(hpc.status().isOperator);
        colleaguesJob(hpc, "x");
        const QString y = colleaguesJob(hpc, "y");
        const Job own = hpc.start("true", wholeV100Node + QString("name: own"));
        hpc.slurmIdOf(own);
        QVERIFY(must(hpc.api().setUrgent(own.id, true).wait()).spec.isUrgent());
        QCOMPARE(slurmsOrder(hpc), "own x y");
        QCOMPARE(hpc.trainctl({"queue", "move", y, "top", "--cluster", "hpc"}).exitCode, 0);
        QCOMPARE(slurmsOrder(hpc), "y own x");
        VERIFY_CONTAINS(hpc.trainctl({"queue", "--cluster", "hpc"}).output, "colleague");
    }
};

TY_TEST(OrderTest);

} // namespace ty::test

#include "OrderTest.moc"
