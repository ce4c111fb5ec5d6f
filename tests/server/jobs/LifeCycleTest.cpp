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
private slots:
    void restartsComeFirstThenRetriesAndOnlyTheLastShowsFailed()
    {
        Yard yard;
        qputenv("TRAINYARD_RETRY_DELAY", "0.2s");
        const Outcome followed = yard.trainctl({"run", "-f", "--name=a", "--max-restarts=1", "--backoff-limit=2", "--",
                                                "sh", "-c", "echo $TRAINYARD_ATTEMPT; exit 3"});
        QCOMPARE(followed.output, "1\n2\n3\n4\n5\n6\n");
        QCOMPARE(followed.exitCode, 1);

        const Job job = yard.jobs().first();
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
        Yard yard(Yard::oneGpu);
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

    void aStopWhileAFailedAttemptEndsBeginsNoOther()
    {
        Yard yard;
        const Job job = yard.start("trap 'touch told' TERM; [ $RANK = 1 ] && exit 1; " + Yard::gate(),
                                   "deployment: master-worker\nmaxRestarts: 1");
        WAIT_UNTIL(QFile::exists(yard.path("told")));
        must(yard.api().stop(job.id).wait());
        WAIT_UNTIL(QFile::exists(QString::fromStdString(yard.runFolder(job.id).stop())));
        yard.release();
        QCOMPARE(yard.waitForEnd(job.id).attempts.size(), 1);
    }

    void estimatesComeFromLimitsAndEarlierJobs()
    {
        Yard yard(Yard::oneGpu);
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
        const QString before = yard.trainctl({"run", "--dry-run", "--gpus=1", "--", "x"}).output.simplified();
        VERIFY_CONTAINS(before, "Place in queue 3 Expected start unknown");
    }

    void aJobWhoseOutputAnotherIsUsingIsNotDeleted()
    {
        Yard yard;
        const Job producer = yard.run("true");
        const QString consumer = yard.start(Yard::gate(), "data: [" + producer.outputFolder + ']').id;
        VERIFY_CONTAINS(refusalOf(yard.api().remove(producer.id).wait()), "“job-2” has not ended");
        yard.release();
        yard.waitForEnd(consumer);
        must(yard.api().remove(producer.id).wait());
    }

    void deletingAJobRemovesItsOwnFilesAndNoneOfTheUsers()
    {
        Yard yard;
        const QString precious = yard.write("data/precious", "keep");
        const QString data = yard.path("data");
        const QString script = "cd $TRAINYARD_OUTPUT_DIR; ln -s " + data
                               + " link; mkdir locked; echo 12345 > locked/model; chmod 500 locked; "
                                 "rmdir $TRAINYARD_CHECKPOINT_DIR; ln -s "
                               + data + " $TRAINYARD_CHECKPOINT_DIR";
        for (const char* where : {"workdir: ", "code: "}) {
            const Job job = yard.waitFor(yard.start(script, where + yard.path() + "\ndata: [{path: " + data + "}]").id,
                                         JobStatus::Completed);
            const Footprint footprint = must(yard.api().footprint(job.id).wait());
            QCOMPARE(footprint.outputBytes + footprint.checkpointBytes, 6);
            QCOMPARE(footprint.kept, (QStringList{yard.path(), data}));
            must(yard.api().purge(job.id).wait());
            WAIT_UNTIL(QDir(yard.locator().data.jobs()).isEmpty() && QDir(yard.locator().data.snapshots()).isEmpty());
            QCOMPARE(readFile(precious), "keep");
        }
        VERIFY_CONTAINS(refusalOf(yard.api().remove(yard.start("sleep 600").id).wait()),
                        "Stop the job before deleting it");
    }
};

TY_TEST(LifeCycleTest);

} // namespace ty::test

#include "LifeCycleTest.moc"
