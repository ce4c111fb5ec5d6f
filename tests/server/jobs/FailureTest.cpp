#include "app/common/system/File.h"
#include "tests/support/Yard.h"

#include <QDir>
#include <QScopeGuard>

namespace ty::test {

class FailureTest : public QObject {
    Q_OBJECT

private slots:
    void aFailedJobNamesItsCause_data()
    {
        QTest::addColumn<QString>("command");
        QTest::addColumn<QString>("code");
        QTest::addColumn<QString>("reason");
        const auto python = [](const QString& program) { return "[python3, -c, " + quoted(program) + ']'; };
        QTest::newRow("exit code") << "exit 3" << "exit_code" << "Ended with exit code 3.";
        QTest::newRow("last words") << python("raise SystemExit('no data')") << "exit_code"
                                    << "exit code 1 after printing “no data”.";
        QTest::newRow("before a pipe") << "python3 -c 1/0 2>&1 | tee log" << "python_exception" << "ZeroDivisionError";
        QTest::newRow("exception group") << python("raise ExceptionGroup('both', [KeyError(1)])") << "python_exception"
                                         << "ExceptionGroup: both";
        QTest::newRow("killed") << "kill -9 $$" << "signal" << "Killed from outside Trainyard (SIGKILL).";
        QTest::newRow("crash") << python(
            "import ctypes, resource; resource.setrlimit(resource.RLIMIT_CORE, (0, 0)); ctypes.string_at(0)")
                               << "signal" << "segmentation fault (SIGSEGV).";
        QTest::newRow("child killed") << "sh -c 'kill -9 $$'; exit $?" << "signal" << "(exit code 137, SIGKILL).";
        QTest::newRow("module") << python("import no_such_thing") << "missing_module"
                                << "“no_such_thing” is not installed (exit code 1).";
        QTest::newRow("file") << python("open('data/train.csv')") << "missing_file"
                              << "The file “data/train.csv” was not found";
        QTest::newRow("script") << "python3 gone.py" << "missing_file" << "gone.py” was not found (exit code 2).";
        QTest::newRow("file of a tool") << "cat gone.txt" << "missing_file" << "The file “gone.txt” was not found";
        QTest::newRow("command in a shell")
            << "no-such-tool --x" << "missing_command" << "The command “no-such-tool” was not found (exit code 127).";
        QTest::newRow("program") << "[no-such-tool]" << "missing_command"
                                 << "The command “no-such-tool” was not found (exit code 127).";
        QTest::newRow("traceback") << python("print('loss'); 1 / 0") << "python_exception"
                                   << "ZeroDivisionError: division by zero (exit code 1).";
        QTest::newRow("syntax") << python("def") << "python_exception" << "SyntaxError";
        QTest::newRow("argparse") << python("import argparse; argparse.ArgumentParser('t').parse_args(['--x'])")
                                  << "exit_code" << "unrecognized arguments: --x (exit code 2).";
        QTest::newRow("allocation") << python("bytearray(1 << 60)") << "out_of_memory"
                                    << "Out of memory (exit code 1).";
        QTest::newRow("CUDA") << python("raise RuntimeError('CUDA out of memory. Tried to allocate 2.00 GiB')")
                              << "cuda_out_of_memory" << "CUDA out of memory (exit code 1).";
        QTest::newRow("time limit") << "sleep 600\ntimeLimit: 1s" << "time_limit" << "time limit of 1 s.";
    }

    void aFailedJobNamesItsCause()
    {
        QFETCH(QString, command);
        QFETCH(QString, code);
        QFETCH(QString, reason);
        Yard yard;
        const Job job = yard.waitFor(yard.submit("name: a\ncommand: " + command).id, JobStatus::Failed);
        VERIFY_CONTAINS(job.current().reason.text, reason);
        QCOMPARE(keyOf(job.current().reason.code), code);
    }

    void theKernelsOutOfMemoryKillIsNamed()
    {
        const QString own = QString::fromStdString(sys::readSmallFile("/proc/self/cgroup").value_or(""))
                                .section(":memory:", 1)
                                .section('\n', 0, 0);
        const QString cgroup =
            QString("/sys/fs/cgroup/memory%1/trainyard-test-%2").arg(own).arg(QCoreApplication::applicationPid());
        if (own.isEmpty() || !QDir().mkdir(cgroup))
            QSKIP("This needs the right to make a version 1 memory cgroup.");
        const auto remove = qScopeGuard([&cgroup] { QDir().rmdir(cgroup); });
        QVERIFY(sys::writeControlFile((cgroup + "/memory.limit_in_bytes").toStdString(), "64M"));
        sys::writeControlFile((cgroup + "/memory.swappiness").toStdString(), "0");

        Yard yard;
        const Job job =
            yard.run("echo $$ > " + cgroup + "/cgroup.procs; exec python3 -c 'print(len(b\"x\" * (1 << 30)))'");
        QCOMPARE(job.current().reason.text, "Out of memory: the system killed it (SIGKILL).");
        QCOMPARE(job.current().reason.code, ReasonCode::OutOfMemory);
    }

    void errorsInTheLogBecomeEventsAtTheirLines()
    {
        Yard yard;
        const Job job = yard.run("echo 'error rate 0.1'; seq 3; printf '\\033[31mERROR\\033[0m lost a batch\\n'; "
                                 "python3 -c 'raise KeyError(7)'");
        QStringList history;
        for (const JobEvent& event : must(yard.api().events(job.id).wait()).items)
            history << (event.status ? keyOf(*event.status)
                                     : QString("%1 %2").arg(event.line.value_or(0)).arg(event.message));
        const QString lastLine = QString::number(yard.log(job.id).count('\n'));
        QCOMPARE(history, (QStringList{"queued", "preparing", "running", "5 ERROR lost a batch",
                                       lastLine + " KeyError: 7", "failed"}));
    }

    void aFloodOfErrorsIsCutShort()
    {
        Yard yard;
        const QString id = yard.waitFor(yard.start("yes ERROR | head -n 5000").id, JobStatus::Completed).id;
        const QList<JobEvent> events = must(yard.api().events(id).wait()).items;
        QCOMPARE(std::ranges::count(events, EventLevel::Error, &JobEvent::level), 100);
        QCOMPARE(std::ranges::count(events, EventLevel::Warning, &JobEvent::level), 1);
    }
};

TY_TEST(FailureTest);

} // namespace ty::test

#include "FailureTest.moc"
