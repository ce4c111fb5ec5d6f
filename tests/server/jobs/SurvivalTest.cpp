#include "app/common/system/File.h"
#include "tests/support/Yard.h"

#include <QDir>

#include <csignal>

namespace ty::test {

/// Jobs outlive everything else, and their status is true.
class SurvivalTest : public QObject {
    Q_OBJECT

    static void addScopes()
    {
        QTest::addColumn<QByteArray>("cgroups");
        QTest::newRow("with a cgroup where there is one") << QByteArray("on");
        QTest::newRow("by the marker alone") << QByteArray("off");
    }

private slots:
    void aJobThatEndsWhileTheServerIsDeadKeepsItsLogAndExitCode()
    {
        Yard yard;
        const QString id = yard.start("echo before; echo once >> starts; " + Yard::gate() + "; echo after; exit 7").id;
        yard.waitForLog(id, "before");
        const run::Claim claim = yard.claimOf(id);
        yard.killServer();
        QVERIFY(claim.runner.isAlive());
        yard.release();
        WAIT_UNTIL(!claim.runner.isAlive());

        const Job job = yard.job(id);
        QCOMPARE(job.status(), JobStatus::Failed);
        QCOMPARE(job.summary().exitCode, std::optional(7));
        QCOMPARE(yard.log(id), "before\nafter\n");
        QCOMPARE(readFile(yard.path("starts")), "once\n");
    }

    void aNewServerTakesOverRunningAndQueuedJobs()
    {
        Yard yard(Yard::twoGpus);
        const QString needs = "compute: {cpus: 0.1, gpus: 2}";
        const QString first = yard.start("echo ValueError: early; echo first >> order; sleep 600", needs).id;
        const QString second = yard.start("echo second >> order", needs).id;
        const QString third = yard.start("echo third >> order", needs).id;
        const auto logErrors = [&] {
            return std::ranges::count(must(yard.api().events(first).wait()).items, EventKind::Log, &JobEvent::kind);
        };
        WAIT_UNTIL(logErrors() == 1 && readFile(yard.path("order")) == "first\n");
        yard.killServer();

        QCOMPARE(yard.job(first).status(), JobStatus::Running);
        QCOMPARE(yard.job(second).status(), JobStatus::Queued);
        must(yard.api().stop(first).wait());
        yard.waitFor(third, JobStatus::Completed);
        QCOMPARE(yard.job(first).status(), JobStatus::Stopped);
        QCOMPARE(readFile(yard.path("order")), "first\nsecond\nthird\n");
        QCOMPARE(logErrors(), 1);
    }

    void killingTheServerAroundALaunchNeitherLosesNorDoublesTheJob()
    {
        Yard yard;
        QStringList ids;
        for (int round = 0; round < 12; ++round) {
            ids << yard.start("echo $TRAINYARD_JOB_ID >> starts").id;
            yard.killServer();
        }
        for (const QString& id : ids)
            yard.waitFor(id, JobStatus::Completed);
        QStringList started = QString(readFile(yard.path("starts"))).split('\n', Qt::SkipEmptyParts);
        started.sort();
        ids.sort();
        QCOMPARE(started, ids);
    }

    void aServerThatAJobStartedOutlivesThatJob()
    {
        Yard yard;
        const QString trainctl = programPath("trainctl");
        const QString driver =
            yard.start("echo ready; " + Yard::gate() + "; \"$TRAINCTL\" run --cpus 0.1 -- sleep 600 > child; "
                           + Yard::gate("end"),
                       "env: {TRAINCTL: " + quoted(trainctl) + '}')
                .id;
        yard.waitForLog(driver, "ready");
        yard.killServer();
        yard.release();
        WAIT_UNTIL(readFile(yard.path("child")).endsWith('\n'));
        const QString child = yard.waitFor(readFile(yard.path("child")).trimmed(), JobStatus::Running).id;
        const qint64 server = must(yard.locator().find()).pid;

        yard.release("end");
        yard.waitFor(driver, JobStatus::Completed);
        QCOMPARE(must(yard.locator().find()).pid, server);
        QCOMPARE(yard.job(child).status(), JobStatus::Running);
    }

    void onAFullDiskAJobSaysSoAndCanStillBeStoppedAndDeleted()
    {
        Yard yard;
        // In a mount namespace that ends with the server and its runners.
        const QString data = yard.path("small");
        QDir().mkpath(data);
        yard.addScript("full_disk.sh");
        if (yard.execute("unshare", {"-rm", "mount", "-t", "tmpfs", "none", data}).exitCode != 0)
            QSKIP("This needs user and mount namespaces.");
        const Outcome outcome = yard.execute("unshare", {"-rm", "bash", "full_disk.sh", programPath("trainctl"), data});
        QCOMPARE(outcome.errors, "");
        QCOMPARE(outcome.output, "flood: stopped\nflood: deleted\nafterwards\n");
    }

    void aSecondRunnerForTheSameTaskDoesNothing()
    {
        Yard yard;
        const Job job = yard.run("echo once >> starts");
        QCOMPARE(
            yard.execute(programPath("trainyard-runner"), {"run", QString::fromStdString(yard.runFolder(job.id).path)})
                .exitCode,
            0);
        QCOMPARE(readFile(yard.path("starts")), "once\n");
    }

    void aDeadRunnerFailsItsJobAndLeavesNoProcess_data() { addScopes(); }
    void aDeadRunnerFailsItsJobAndLeavesNoProcess()
    {
        QFETCH(QByteArray, cgroups);
        Yard yard;
        qputenv("TRAINYARD_CGROUPS", cgroups);
        yard.addScript("stubborn.py");
        const QString id = yard.start("python3 stubborn.py").id;
        const QString bystander = yard.waitFor(yard.start("sleep 600").id, JobStatus::Running).id;
        yard.waitForLog(id, "ready");
        const QList<sys::ProcessId> processes = processesIn(yard.path("pids"));
        QCOMPARE(countAlive(processes), 4);

        const run::Claim claim = yard.claimOf(id);
        ::kill(claim.runner.pid, SIGKILL);
        const Reason reason = yard.waitFor(id, JobStatus::Failed).current().reason;
        QCOMPARE(reason.code, ReasonCode::RunnerLost);
        VERIFY_CONTAINS(reason.text, "runner died");
        QCOMPARE(countAlive(processes), 0);
        QVERIFY(!QFileInfo::exists(QString::fromStdString(claim.cgroup)));
        QCOMPARE(yard.job(bystander).status(), JobStatus::Running);
    }

    /// A test cannot reboot, so it leaves what a reboot would: a claim from another boot, whose pid someone else now
    /// has.
    void aRebootFailsTheJobAndSparesWhoeverHasItsPid()
    {
        Yard yard;
        yard.addScript("stubborn.py");
        const QString id = yard.start("python3 stubborn.py").id;
        yard.waitForLog(id, "ready");
        const QList<sys::ProcessId> processes = processesIn(yard.path("pids"));
        run::Claim claim = yard.claimOf(id);
        yard.killServer();
        ::kill(claim.runner.pid, SIGKILL);
        claim.runner =
            sys::ProcessId::of(static_cast<pid_t>(QCoreApplication::applicationPid())).value_or(sys::ProcessId{});
        claim.runner.bootId = "an-earlier-boot";
        QVERIFY(sys::writeAtomically(yard.runFolder(id).claim(), run::serialize(claim)));

        const Reason reason = yard.waitFor(id, JobStatus::Failed).current().reason;
        QCOMPARE(reason.code, ReasonCode::Rebooted);
        VERIFY_CONTAINS(reason.text, "rebooted");
        QCOMPARE(countAlive(processes), 0);
    }

    void aJobThatExitsCleanlyAtAShutdownIsNotCompleted()
    {
        Yard yard;
        const QString id = yard.start("trap 'exit 0' TERM; echo ready; sleep 600 & wait").id;
        yard.waitForLog(id, "ready");
        ::kill(yard.claimOf(id).runner.pid, SIGTERM);
        QCOMPARE(yard.waitForEnd(id).status(), JobStatus::Failed);
    }

    void stopEndsEveryDescendantBeforeTheGpusAreFree_data() { addScopes(); }
    void stopEndsEveryDescendantBeforeTheGpusAreFree()
    {
        QFETCH(QByteArray, cgroups);
        Yard yard(Yard::twoGpus);
        qputenv("TRAINYARD_CGROUPS", cgroups);
        yard.addScript("stubborn.py");
        const QString needs = "compute: {cpus: 0.1, gpus: 2}\n";
        const QString id = yard.start("python3 stubborn.py", needs + "stopGrace: 1s").id;
        const QString next =
            yard.start("for pid in $(cat pids); do test -d /proc/$pid && echo alive; done; true", needs).id;
        yard.waitForLog(id, "ready");
        const QList<sys::ProcessId> processes = processesIn(yard.path("pids"));
        QCOMPARE(countAlive(processes), 4);

        QCOMPARE(must(yard.api().stop(id).wait()).status(), JobStatus::Stopping);
        const Job job = yard.waitFor(id, JobStatus::Stopped);
        QCOMPARE(countAlive(processes), 0);
        QCOMPARE(job.current().tasks.first().signal, "SIGKILL");
        yard.waitFor(next, JobStatus::Completed);
        QCOMPARE(yard.log(next), "");
    }

    void aStoppedJobGetsItsTimeToSaveAndIsNeverCompleted()
    {
        Yard yard;
        const QString id = yard.start("trap 'echo saving; " + Yard::gate()
                                          + "; echo saved; exit 0' TERM; echo ready; sleep 600 & wait",
                                      "stopGrace: 10m")
                               .id;
        yard.waitForLog(id, "ready");
        must(yard.api().stop(id).wait());
        yard.waitForLog(id, "saving");
        yard.killServer();
        QCOMPARE(yard.job(id).status(), JobStatus::Stopping);
        yard.release();
        QCOMPARE(yard.waitForEnd(id).status(), JobStatus::Stopped);
        QVERIFY(yard.log(id).endsWith("saved\n"));
    }

    void whatAFinishedJobLeavesBehindIsEnded()
    {
        Yard yard;
        const QString id = yard.start("setsid sleep 600 & echo $! > pids; echo ready; " + Yard::gate()).id;
        yard.waitForLog(id, "ready");
        const QList<sys::ProcessId> processes = processesIn(yard.path("pids"));
        QCOMPARE(countAlive(processes), 1);
        yard.release();
        yard.waitFor(id, JobStatus::Completed);
        QCOMPARE(countAlive(processes), 0);
    }
};

TY_TEST(SurvivalTest);

} // namespace ty::test

#include "SurvivalTest.moc"
