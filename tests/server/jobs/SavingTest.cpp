#include "tests/support/Yard.h"

#include <csignal>

#include <sys/ptrace.h>
#include <sys/wait.h>

namespace ty::test {

/// Stop lets a script save, whatever stands between it and the runner.
class SavingTest : public QObject {
    Q_OBJECT

private slots:
    void itGetsOneSigtermAndKeepsItsWorker_data()
    {
        QTest::addColumn<QString>("script");
        QTest::newRow("forwarding trap") << "python counting_saver.py & trap \"kill $!; wait\" TERM; wait";
        QTest::newRow("timeout") << "timeout 600 python counting_saver.py";
        QTest::newRow("tee for all") << "exec > >(tee log); python counting_saver.py";
        QTest::newRow("piped loop") << "python counting_saver.py | while read -r l; do echo $l; done";
        QTest::newRow("loop for all") << "exec > >(while read -r l; do echo $l; done); python counting_saver.py";
        QTest::newRow("EXIT trap") << "trap 'grep -q saved log || echo next' EXIT; python counting_saver.py | tee log";
        QTest::newRow("SIGUSR1") << "sed 's/SIGTERM, lambda/SIGUSR1, lambda/' counting_saver.py >other.py\n"
                                    "trap 'kill -USR1 $!; wait' TERM; python other.py & wait";
        QTest::newRow("xargs") << "echo 1 2 | xargs -n 1 python counting_saver.py";
        QTest::newRow("Python launcher") << "python -c 'import os; os.system(\"python counting_saver.py; echo next\")'";
    }
    void itGetsOneSigtermAndKeepsItsWorker()
    {
        QFETCH(QString, script);
        Yard yard;
        yard.addScript("counting_saver.py");
        yard.write("launch.sh", script.toUtf8());
        const Job job = yard.waitForOutput(yard.start("bash launch.sh"), "waiting");
        must(yard.api().stop(job.id).wait());
        QCOMPARE(yard.waitFor(job.id, JobStatus::Stopped).current().reason.text, "Stopped on request.");
        VERIFY_CONTAINS(yard.log(job.id), "saved after 1 SIGTERM, worker alive");
        QVERIFY(!yard.log(job.id).contains("next"));
        QCOMPARE(yard.log(job.id).count("waiting"), 1);
    }

    void aCommandGoesOnAfterItsTrap()
    {
        Yard yard;
        const Job job = yard.waitForOutput(
            yard.start("trap 'told=yes' TERM; echo waiting; until [ $told ]; do sleep 1; done; echo saved"), "waiting");
        must(yard.api().stop(job.id).wait());
        VERIFY_CONTAINS(yard.log(yard.waitFor(job.id, JobStatus::Stopped).id), "saved");
    }

    void aKillBehindAShellIsToldAsOne()
    {
        Yard yard;
        yard.addScript("stubborn.py");
        const Job job = yard.waitForOutput(yard.start("python stubborn.py; echo next", "stopGrace: 1s"), "ready");
        must(yard.api().stop(job.id).wait());
        VERIFY_CONTAINS(yard.waitFor(job.id, JobStatus::Stopped).current().reason.text, "killed after 1 s");
    }

    void theServerStopsAJobWhoseRunnerCannotBeWoken()
    {
        Yard yard;
        const Job job = yard.waitForOutput(
            yard.start("trap 'touch saved; exit' TERM; echo $$ >pids; echo waiting; sleep 600 & wait"), "waiting");
        const QList<sys::ProcessId> processes = processesIn(yard.path("pids"));
        const pid_t runner = yard.claimOf(job.id).runner.pid;
        if (::ptrace(PTRACE_SEIZE, runner, nullptr, nullptr) != 0)
            QSKIP("This needs the right to trace a process that is no child.");
        ::ptrace(PTRACE_INTERRUPT, runner, nullptr, nullptr);
        must(yard.api().stop(job.id).wait());
        QCOMPARE(yard.waitFor(job.id, JobStatus::Stopped).current().reason.text, "Stopped on request.");
        ::waitpid(runner, nullptr, WNOHANG);
        QCOMPARE(countAlive(processes), 0);
        QVERIFY(QFile::exists(yard.path("saved")));
        VERIFY_CONTAINS(yard.trainctl({"events", job.id}).output, "runner did not respond");
    }
};

TY_TEST(SavingTest);

} // namespace ty::test

#include "SavingTest.moc"
