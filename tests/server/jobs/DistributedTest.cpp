#include "tests/support/Service.h"
#include "tests/support/Testing.h"
#include "tests/support/Yard.h"

#include <QDir>
#include <csignal>

namespace ty::test {

class DistributedTest : public QObject {
    Q_OBJECT

    static constexpr const char* threeTasks = "deployment: {type: master-worker, workers: 2}\n";
    static QString statusesOf(const Job& job)
    {
        QStringList statuses;
        for (const Task& task : job.current().tasks)
            statuses << keyOf(task.status);
        return statuses.join(' ');
    }

private slots:
    void eachTaskHasItsOwnRankGpuLogMetricsAndShell()
    {
        Yard yard(Yard::twoGpus);
        const Job job = yard.start("echo rank $RANK/$WORLD_SIZE gpu=$CUDA_VISIBLE_DEVICES; " + Yard::gate(),
                                   "compute: {cpus: 0.01, gpus: 1}\ndeployment: {type: master-worker, workers: 2, "
                                   "compute: {master: {cpus: 0.02}}}");
        for (const char* line :
             {"[master-0] rank 0/3 gpu=\n", "[worker-0] rank 1/3 gpu=0\n", "[worker-1] rank 2/3 gpu=1\n"})
            yard.waitForLog(job.id, line);
        QCOMPARE(yard.trainctl({"logs", job.id, "--task", "worker-1"}).output, "rank 2/3 gpu=1\n");
        QCOMPARE(yard.trainctl({"logs", job.id, "--grep", "gpu=0"}).output, "[worker-0] rank 1/3 gpu=0\n");
        VERIFY_CONTAINS(yard.trainctl({"logs", job.id, "--task", "worker1"}).errors, "Did you mean “worker-1”?");
        QCOMPARE(yard.trainctl({"connect", job.id, "--task", "worker-1", "--", "sh", "-c", "echo $RANK"}).output,
                 "2\n");
        QCOMPARE(must(yard.api().serverInfo().wait()).machine.reserved, (Resources{40, 0, 2}));

        const Metrics metrics = must(yard.api().metrics(job.id, {}, {}, 0, "master-0").wait());
        QCOMPARE(metrics.series.size(), 2);
        QCOMPARE(metrics.series[0].limit, 0.02);
        yard.release();
        QCOMPARE(statusesOf(yard.waitFor(job.id, JobStatus::Completed)), "completed completed completed");
    }

    void theMergedLogKeepsOrderAndWholeLines()
    {
        Yard yard;
        const Job job = yard.start("if [ $RANK = 0 ]; then printf 'a 1%%\\ra 100%%\\r\\033[0m\\n'; touch one; "
                                       + Yard::gate("two") + "; sleep 0.1; seq 100000; printf end; else "
                                       + Yard::gate("one") + "; sleep 0.1; echo b; " + Yard::gate() + "; touch two; fi",
                                   "deployment: master-worker");
        yard.waitForLog(job.id, "[worker-0] b\n");
        yard.killServer();
        yard.release();
        yard.waitFor(job.id, JobStatus::Completed);
        const QByteArray log = yard.log(job.id);
        QVERIFY2(log.startsWith("[master-0] a 100%\n[worker-0] b\n[master-0] 1\n")
                     && log.endsWith("100000\n[master-0] end\n"),
                 log.left(200));
        const LogPage page = must(yard.api().logLines({job.id}, 70'002, 1).wait());
        QCOMPARE(page.totalLines, 100'003);
        QCOMPARE(page.lines.value(0).text, "[master-0] 70000");
    }

    void noTaskStartsUntilAllCan()
    {
        Yard yard(Yard::twoGpus);
        yard.start(Yard::gate(), "compute: {cpus: 0.01, gpus: 1}");
        const Job job = yard.start("true", "compute: {cpus: 0.01, gpus: 1}\ndeployment: collective");
        QCOMPARE(job.current().reason.text, "Next in line: needs 2 GPUs, and 1 is free.");
        QVERIFY(job.current().tasks.isEmpty());
        yard.release();
        yard.waitFor(job.id, JobStatus::Completed);

        const FileServer web(yard);
        const Job unprepared = yard.run("touch ran", threeTasks + ("data: [" + quoted(web.url("gone")) + ']'));
        QCOMPARE(unprepared.current().reason.code, ReasonCode::DataFailed);
        QVERIFY(!QFile::exists(yard.path("ran")));
    }

    void twoJobsNeverShareAMasterPort()
    {
        Yard yard;
        const QString fixed = "deployment: {type: master-worker, masterPort: 29500}";
        const QList<Job> jobs{yard.start(Yard::gate(), threeTasks), yard.start(Yard::gate(), threeTasks),
                              yard.start("echo $MASTER_PORT; " + Yard::gate(), fixed), yard.start("true", fixed)};
        QVERIFY(jobs[0].current().masterPort != jobs[1].current().masterPort);
        yard.waitForLog(jobs[2].id, "29500");
        VERIFY_CONTAINS(jobs[3].current().reason.text, "master port 29500");
        yard.release();
        yard.waitFor(jobs[3].id, JobStatus::Completed);
    }

    void idleServersAreStoppedWhenTheWorkersFinish()
    {
        Yard yard;
        const Job job = yard.run("[ $DMLC_ROLE = worker ] || exec sleep 1000", "deployment: server-worker");
        QCOMPARE(job.status(), JobStatus::Completed);
        QCOMPARE(statusesOf(job), "completed completed stopped stopped");
        QCOMPARE(job.summary().exitCode, 0);
    }

    void theReasonNamesTheTaskThatFailedAndNotThoseThatLostIt()
    {
        Yard yard;
        yard.addScript("failing_rank.py");
        const Job job = yard.run("python3 failing_rank.py", threeTasks);
        QCOMPARE(job.status(), JobStatus::Failed);
        QVERIFY2(job.current().reason.text.startsWith("worker-1: ValueError: bad batch"),
                 qUtf8Printable(job.current().reason.text));
        QCOMPARE(job.current().decidingTask, "worker-1");
        QCOMPARE(job.current().tasks[1].status, JobStatus::Stopped);
    }

    void runnersRestartAllTasksWhileTheServerIsDown()
    {
        Yard yard;
        const Job job =
            yard.start("echo try $TRAINYARD_ATTEMPT; touch $TRAINYARD_TASK-$TRAINYARD_ATTEMPT; " + Yard::gate()
                           + "; [ $TRAINYARD_ATTEMPT = 3 ] && exit; [ $RANK = 1 ] && exit 7; sleep 1000",
                       threeTasks + QString("maxRestarts: 2"));
        yard.waitFor(job.id, JobStatus::Running);
        yard.killServer();
        yard.release();
        WAIT_UNTIL(QFile::exists(yard.path("master-0-3")) && QFile::exists(yard.path("worker-1-3")));
        const Job ended = yard.waitFor(job.id, JobStatus::Completed);
        QCOMPARE(ended.attempts.size(), 3);
        QCOMPARE(ended.attempts[1].origin, AttemptOrigin::Restart);
        QCOMPARE(ended.attempts[1].exitCode(), 7);
        QCOMPARE(yard.log(job.id, {}, 2).count("try 2\n"), 3);
    }

    void aDeadRunnerEndsItsTeamAndIsReplacedOnRestart()
    {
        Yard yard;
        const Job job =
            yard.start("echo $$ >> pids-$TRAINYARD_ATTEMPT; " + Yard::gate(), threeTasks + QString("maxRestarts: 1"));
        WAIT_UNTIL(processesIn(yard.path("pids-1")).size() == 3);
        const QList<sys::ProcessId> first = processesIn(yard.path("pids-1"));
        ::kill(yard.claimOf(job.id).runner.pid, SIGKILL);
        WAIT_UNTIL(processesIn(yard.path("pids-2")).size() == 3);
        QCOMPARE(countAlive(first), 0);
        yard.release();
        const Reason reason = yard.waitFor(job.id, JobStatus::Completed).attempts[0].reason;
        QVERIFY2(reason.code == ReasonCode::RunnerLost && reason.text.startsWith("worker-0: "),
                 qUtf8Printable(reason.text));
    }

    void stopEndsEveryTaskAndIsNeverRetried()
    {
        Yard yard;
        const Job job = yard.start("trap 'echo saved; exit 1' TERM; echo $$ >> pids; while :; do sleep 0.02; done",
                                   threeTasks + QString("maxRestarts: 3\nbackoffLimit: 3"));
        WAIT_UNTIL(processesIn(yard.path("pids")).size() == 3);
        const QList<sys::ProcessId> processes = processesIn(yard.path("pids"));
        must(yard.api().stop(job.id).wait());
        QCOMPARE(yard.waitFor(job.id, JobStatus::Stopped).attempts.size(), 1);
        QCOMPARE(yard.log(job.id).count("saved"), 3);
        QCOMPARE(countAlive(processes), 0);
    }

    void tasksThatExportAtOnceKeepTheirOwnLogs()
    {
        Yard yard;
        QDir().mkpath(yard.path("results"));
        yard.add("data", "{name: results, path: " + yard.path("results") + '}');
        const Job job =
            yard.run("yes $PADDLE_TRAINER_ID | head -c 8000000",
                     "name: a\ndeployment: {type: collective, workers: 6}\noutputs: [{name: logs, to: results}]");
        QCOMPARE(job.status(), JobStatus::Completed);
        for (int rank = 0; rank < 6; ++rank) {
            const QByteArray log =
                readFile(yard.path(QString("results/a_%1/logs/attempt-1-worker-%2.log").arg(job.id).arg(rank)));
            QVERIFY(log == (QByteArray::number(rank) + '\n').repeated(4'000'000));
        }
    }
};

TY_TEST(DistributedTest);

} // namespace ty::test

#include "DistributedTest.moc"
