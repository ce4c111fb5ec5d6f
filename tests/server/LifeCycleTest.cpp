#include "tests/support/Testing.h"
#include "tests/support/Yard.h"

#include <QDir>

#include <csignal>

namespace ty::test {

class LifeCycleTest : public QObject {
    Q_OBJECT

    static qsizetype countFrozen(const QList<sys::ProcessId>& processes)
    {
        return std::ranges::count_if(processes, [](const sys::ProcessId& process) {
            return sys::readSmallFile("/proc/" + std::to_string(process.pid) + "/stat").value_or("").find(") T ")
                   != std::string::npos;
        });
    }
    static QString checkpointsOf(Yard& yard, const QString& id)
    {
        QStringList names;
        for (const Checkpoint& checkpoint : must(yard.api().checkpoints(id).wait()).items)
            names << checkpoint.name;
        return names.join(' ');
    }

private slots:
    void restartsComeFirstThenRetriesAndOnlyTheLastShowsFailed()
    {
        Yard yard;
        qputenv("TRAINYARD_RETRY_DELAY", "0.2s");
        const Outcome followed = yard.trainctl({"run", "-f", "--name=a", "--max-restarts=1", "--backoff-limit=2", "--",
                                                "sh", "-c", "echo $TRAINYARD_ATTEMPT; exit 3"});
        QCOMPARE(followed.output, "1\n2\n3\n4\n5\n6\n");
        QCOMPARE(followed.exitCode, 1);

        const Job job = must(yard.api().jobs({}).wait()).items.first();
        QStringList origins;
        for (const Attempt& attempt : job.attempts)
            origins << keyOf(attempt.origin);
        QCOMPARE(origins.join(' '), "user restart retry restart retry restart");
        for (const auto& [attempt, delay] : {std::pair(job.attempts[2], 200), {job.attempts[4], 400}}) {
            QCOMPARE((attempt.notBefore.value() - attempt.queuedAt).count(), delay);
            QVERIFY(attempt.startedAt >= attempt.notBefore);
        }
        const QList<JobEvent> events = must(yard.api().events(job.id).wait()).items;
        QCOMPARE(std::ranges::count(events, JobStatus::Failed, &JobEvent::status), 1);
        QCOMPARE(std::ranges::count(events, EventLevel::Error, &JobEvent::level), 6);
    }

    void aRestartKeepsItsGpuAndARetryGivesItUp()
    {
        Yard yard("0, 0, 0, 1024, A\n");
        qputenv("TRAINYARD_RETRY_DELAY", "1h");
        const QString gpu = "compute: {cpus: 0.01, gpus: 1}\n";
        const Job failing =
            yard.start(Yard::gate() + "; echo a >> order; false", gpu + "maxRestarts: 1\nbackoffLimit: 1");
        const Job next = yard.start("echo b >> order", gpu);
        yard.release();
        yard.waitFor(next.id, JobStatus::Completed);
        QCOMPARE(readFile(yard.path("order")), "a\na\nb\n");
        yard.killServer();
        const Attempt waiting = yard.job(failing.id).current();
        QCOMPARE(waiting.reason.code, ReasonCode::Backoff);
        QCOMPARE(must(yard.api().estimate(failing.id).wait()).startsAt, waiting.notBefore);
        QCOMPARE(must(yard.api().stop(failing.id).wait()).status(), JobStatus::Stopped);
    }

    void aLostRunnerIsRestartedByTheServer()
    {
        Yard yard;
        const Job job = yard.waitFor(yard.start("[ $TRAINYARD_ATTEMPT = 2 ] || sleep 1000", "maxRestarts: 1").id,
                                     JobStatus::Running);
        ::kill(yard.claimOf(job.id).runner.pid, SIGKILL);
        QCOMPARE(yard.waitFor(job.id, JobStatus::Completed).current().origin, AttemptOrigin::Restart);
    }

    void pauseFreezesEveryProcessAndOutlivesTheServer()
    {
        Yard yard(Yard::twoGpus);
        const Job job = yard.start("trap 'echo saved; exit' TERM; setsid sleep 1000 & echo $! $$ >> pids; wait",
                                   "deployment: collective\ncompute: {cpus: 0.01, gpus: 1}");
        WAIT_UNTIL(processesIn(yard.path("pids")).size() == 4);
        const QList<sys::ProcessId> processes = processesIn(yard.path("pids"));
        yard.waitFor(job.id, JobStatus::Running);
        QCOMPARE(yard.trainctl({"pause", job.id}).exitCode, 0);
        VERIFY_CONTAINS(yard.waitFor(job.id, JobStatus::Paused).current().reason.text, "still holds its 2 GPUs");
        WAIT_UNTIL(countFrozen(processes) == 4);
        VERIFY_CONTAINS(refusalOf(yard.api().pause(job.id).wait()), "already paused");

        yard.killServer();
        QCOMPARE(yard.start("true", "compute: {cpus: 0.01, gpus: 1}").status(), JobStatus::Queued);
        QCOMPARE(yard.job(job.id).status(), JobStatus::Paused);
        must(yard.api().activate(job.id).wait());
        QCOMPARE(yard.waitFor(job.id, JobStatus::Running).attempts.size(), 1);
        WAIT_UNTIL(countFrozen(processes) == 0);

        must(yard.api().pause(job.id).wait());
        must(yard.api().stop(job.id).wait());
        QCOMPARE(yard.log(yard.waitFor(job.id, JobStatus::Stopped).id).count("saved"), 2);
    }

    void limitsHoldWithoutTheServerAndAreNotRetried_data()
    {
        QTest::addColumn<QString>("code");
        QTest::newRow("timeLimit: 2s") << "time_limit";
        QTest::newRow("costLimit: 4\ncompute: {cpus: 0.01, pricePerHour: 3600}") << "cost_limit";
    }
    void limitsHoldWithoutTheServerAndAreNotRetried()
    {
        QFETCH(QString, code);
        Yard yard;
        const Job job = yard.start("trap 'touch saved-$RANK; exit' TERM; sleep 1000 & wait",
                                   QString("deployment: master-worker\nmaxRestarts: 1\nbackoffLimit: 1\n")
                                       + QTest::currentDataTag());
        yard.waitFor(job.id, JobStatus::Running);
        yard.killServer();
        WAIT_UNTIL(QFile::exists(yard.path("saved-0")) && QFile::exists(yard.path("saved-1")));
        const Job ended = yard.waitFor(job.id, JobStatus::Failed);
        QCOMPARE(keyOf(ended.current().reason.code), code);
        QCOMPARE(ended.attempts.size(), 1);
    }

    void pruningKeepsTheNewestAndTouchesNothingElse()
    {
        Yard yard;
        yard.write("outside/precious");
        const QString save = "cd $TRAINYARD_CHECKPOINT_DIR; ln -s " + yard.path("outside")
                             + " link; sleep 0.05; mkdir a; ln -s " + yard.path("outside")
                             + " a/inner; for name in b c d e; do sleep 0.05; echo $TRAINYARD_CHECKPOINT_FREQUENCY > "
                               "$name; done; ln -s b best; touch .lock; ";
        const Job kept = yard.run(save + "true");
        const Job job = yard.start(save + "(while sleep 0.1; do echo more >> draft; done) & "
                                       + Yard::gate(yard.path("go")) + "; kill $!; false",
                                   "checkpoints: {keep: 1, frequency: step}");
        WAIT_UNTIL(checkpointsOf(yard, job.id) == "draft e b");
        QVERIFY(!must(yard.api().checkpoints(job.id).wait()).items.first().settled);
        yard.release();
        yard.waitFor(job.id, JobStatus::Failed);
        QCOMPARE(checkpointsOf(yard, job.id), "draft e b");
        QCOMPARE(readFile(job.checkpointFolder + "/e"), "step\n");
        QVERIFY(QFile::exists(job.checkpointFolder + "/.lock") && QFile::exists(yard.path("outside/precious")));
        QCOMPARE(checkpointsOf(yard, kept.id), "e d c b a link");
        VERIFY_CONTAINS(yard.trainctl({"checkpoints", kept.id}).output, kept.checkpointFolder + "/e");
    }

    void aJobStartsFromACopyOfAnothersCheckpoint()
    {
        Yard yard;
        const Job first = yard.run("mkdir $TRAINYARD_CHECKPOINT_DIR/s1; echo weights > $TRAINYARD_CHECKPOINT_DIR/s1/w");
        const Job second = yard.run("cat $TRAINYARD_CHECKPOINT_FROM/w; echo changed > $TRAINYARD_CHECKPOINT_DIR/s1/w",
                                    "checkpoints: {from: " + first.checkpointFolder + "/s1}");
        QCOMPARE(yard.log(second.id), "weights\n");
        QCOMPARE(readFile(first.checkpointFolder + "/s1/w"), "weights\n");
        must(yard.api().remove(first.id).wait());
        must(yard.api().activate(second.id).wait());
        QCOMPARE(yard.log(yard.waitForEnd(second.id).id), "changed\n");
        VERIFY_CONTAINS(refusalOf(yard.trySubmit("name: c\ncommand: x\ncheckpoints: {from: /no/such}")),
                        "checkpoints.from");
    }

    void aCheckpointThatAJobStartsFromIsNotPruned()
    {
        Yard yard("0, 0, 0, 1024, A\n");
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

    void aStopWhileAFailedAttemptEndsBeginsNoOther()
    {
        Yard yard;
        const Job job = yard.start("trap 'touch told' TERM; [ $RANK = 1 ] && exit 1; " + Yard::gate(),
                                   "deployment: master-worker\nmaxRestarts: 1");
        WAIT_UNTIL(QFile::exists(yard.path("told")));
        must(yard.api().stop(job.id).wait());
        WAIT_UNTIL(QFile::exists(QString::fromStdString(yard.runFolder(job.id).attempt()) + "/worker-0/stop"));
        yard.release();
        QCOMPARE(yard.waitForEnd(job.id).attempts.size(), 1);
    }

    void estimatesComeFromLimitsAndEarlierJobs()
    {
        Yard yard("0, 0, 0, 1024, A\n");
        const QString gpu = "compute: {cpus: 0.01, gpus: 1, pricePerHour: 6}\n";
        const Job earlier = yard.run("sleep 1", gpu);
        const Job running = yard.waitFor(yard.start(Yard::gate(), gpu + "timeLimit: 1h").id, JobStatus::Running);
        const Estimate like = must(yard.api().estimate(yard.start("sleep 1", gpu).id).wait());
        QCOMPARE(like.queuePosition, 1);
        QCOMPARE(like.startsAt, running.current().runningAt.value() + std::chrono::hours(1));
        QCOMPARE(like.basis, DurationBasis::EarlierJobs);
        QCOMPARE(like.durationSeconds, must(yard.api().estimate(earlier.id).wait()).durationSeconds);
        QCOMPARE(like.cost.value().total(), 0.1);

        const Job unknown = yard.start("true", gpu);
        VERIFY_CONTAINS(yard.trainctl({"estimate", unknown.id}).output.simplified(), "Expected duration unknown");
        const QString before =
            yard.trainctl({"run", "--dry-run", "--gpus=1", "--cost-limit=1", "--", "x"}).output.simplified();
        VERIFY_CONTAINS(before, "Place in queue 3 Expected start unknown");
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

TY_TEST(LifeCycleTest);

} // namespace ty::test

#include "LifeCycleTest.moc"
