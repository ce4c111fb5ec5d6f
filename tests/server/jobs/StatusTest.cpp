#include "tests/support/Yard.h"

namespace ty::test {

/// What a shell would pass over: failed lines, pipelines and background processes.
class StatusTest : public QObject {
    Q_OBJECT

    std::optional<Yard> m_yard;
    int m_named = 0;

    QString newName() { return QString("name: file-%1\n").arg(++m_named); }
    QString history(const Job& job) const { return m_yard->trainctl({"events", job.id}).output; }

    /// Each script with its exit code as the job's command, and as a script file.
    static void addScripts()
    {
        QTest::addColumn<int>("asCommand");
        QTest::addColumn<int>("asFile");
        const auto failing = [](const char* script) { QTest::newRow(script) << 3 << 3; };
        const auto passing = [](const char* script) { QTest::newRow(script) << 0 << 0; };
        failing("python crash.py\necho done");
        failing("python crash.py; exit 0");
        failing("python crash.py && echo tested\necho done");
        failing("test -d logs || mkdir logs\npython crash.py | tee log");
        failing("python crash.py 2>&1 | grep -v x | tee log; echo done");
        failing("train() { python crash.py | tee log; }\ntrain\necho done");
        failing("(cd .; python crash.py | tee log)\necho done");
        failing("trap 'echo tidy' EXIT\npython crash.py | tee log");
        failing("python crash.py & python fine.py & wait");
        failing("for n in 1 2; do python crash.py | tee log$n & done; wait");
        failing("nohup python crash.py >log 2>&1 &");
        failing("setsid python crash.py &\npython slow.py");
        passing("yes | head -n 1\nyes | head -n 1");
        passing("python crash.py || echo handled");
        passing("python crash.py | tee log || true\necho done");
        passing("if python crash.py; then echo a; fi\nif ! python crash.py; then echo b; fi");
        passing("test -e absent && echo there\necho $(grep absent crash.py | wc -l)");
        passing("python crash.py\ncode=$?\n[ $code = 0 ] || echo handled");
        passing("mkdir . 2>/dev/null; python fine.py");
        failing("python crash.py 2>/dev/null; echo done");
        passing("set +e\npython crash.py\necho done");
        passing("python crash.py & wait $! || echo handled");
        passing("python slow.py & kill $!");
        passing("tensorboard --logdir . &\npython slow.py");
        QTest::newRow("mkdir .\npython fine.py") << 1 << 0;
        QTest::newRow("absent-trainer & python slow.py") << 127 << 127;
        QTest::newRow("false\npython fine.py") << 1 << 0;
    }

private slots:
    void initTestCase()
    {
        Yard& yard = m_yard.emplace();
        yard.write("crash.py", "raise SystemExit(3)\n");
        yard.write("fine.py", "print('trained')\n");
        yard.write("variable.sh", "python fine.py || exit 1\n$PY crash.py\necho on\n");
        yard.write("Makefile", "piped:\n\tpython crash.py | tee log\nexcused:\n\t-python crash.py\n");
        QFile::setPermissions(yard.write("bare.sh", "python crash.py\necho on\n"), QFile::ReadOwner | QFile::ExeOwner);
        yard.write("slow.py", "import time\ntime.sleep(1)\nprint('trained')\n");
    }
    void cleanupTestCase() { m_yard.reset(); }

    void anUnhandledFailureIsTheExitCode_data()
    {
        addScripts();
        QTest::newRow("python crash.py | tee log &\npython slow.py") << 3 << 3;
        QTest::newRow("python crash.py\nexec python fine.py") << 3 << 3;
        QTest::newRow("test $(false; echo a) = a\necho done") << 0 << 0;
        QTest::newRow("cd absent && python fine.py\necho done") << 1 << 0;
        QTest::newRow("cat absent && echo read\necho done") << 0 << 0;
        QTest::newRow("eval 'python crash.py | tee log'\necho done") << 3 << 3;
        QTest::newRow("python crash.py & first=$!; wait $first; echo done") << 3 << 3;
        QTest::newRow("try() { python crash.py | tee log; }\ntry || echo handled") << 3 << 3;
        QTest::newRow("trap 'echo oh' ERR\npython crash.py\necho done") << 3 << 3;
        QTest::newRow("main() { python crash.py; echo b; }; main | tee log") << 3 << 3;
        QTest::newRow("for n in 1 2; do python crash.py; echo $n; done | tee log") << 3 << 3;
        QTest::newRow("{ python crash.py; echo b; } 2>&1 | tee log") << 3 << 3;
        QTest::newRow("trap 'echo bye; exit' EXIT; python crash.py; echo done") << 3 << 3;
        QTest::newRow("echo 1 | xargs python crash.py; echo done") << 123 << 123;
        QTest::newRow("run() { python crash.py; echo b; }; run || exit 1") << 3 << 3;
        QTest::newRow("for n in 1 2; do python crash.py && break; echo again; done") << 3 << 3;
        QTest::newRow("python crash.py; code=$?; echo $code") << 3 << 3;
        QTest::newRow("python -c 'import absent' 2>/dev/null; python fine.py") << 0 << 0;
        QTest::newRow("python crash.py & wait -n || python fine.py") << 0 << 0;
        QTest::newRow("((i++)); let n++; read -r -d '' A <fine.py; python fine.py") << 0 << 0;
        QTest::newRow("set -e; trap 'exit 1' ERR; A=$(ls absent; echo none); python fine.py") << 0 << 0;
        QTest::newRow("find . -name fine.py -exec python crash.py {} \\; ; echo done") << 3 << 3;
        QTest::newRow("find . -name fine.py -exec grep -q absent {} \\; ; echo done") << 0 << 0;
        QTest::newRow("find . -name fine.py -exec python crash.py {} \\; -print; echo done") << 0 << 0;
        QTest::newRow("trap 'last=$BASH_COMMAND' DEBUG\npython crash.py | tee log\necho done") << 3 << 3;
        QTest::newRow("trap 'last=$BASH_COMMAND' DEBUG\nf() { python crash.py; echo b; }; f\necho done") << 3 << 3;
        QTest::newRow("n=0; f() { :; :; :; }; trap 'n=$((n+1))' DEBUG; f; trap - DEBUG; [ $n = 2 ]") << 0 << 0;
        QTest::newRow("trap : DEBUG; trap - DEBUG; python crash.py | tee log; echo done") << 3 << 3;
        QTest::newRow("f() { trap 'A=gone' RETURN; }; g() { python crash.py | tee log; echo b; }; f; g") << 3 << 3;
        QTest::newRow("f() { trap 'A=gone' RETURN; g; [ -z $A ]; }; g() { :; }; f; [ $A = gone ]") << 0 << 0;
        QTest::newRow("f() { trap 'A=x$A; trap - RETURN' RETURN; g; }; g() { :; }; f; g; [ $A = x ]") << 0 << 0;
        QTest::newRow("f() { trap 'trap - RETURN' RETURN; }; g() { python crash.py | tee log; }; f; g; echo done")
            << 3 << 3;
        QTest::newRow("for n in fine crash; do python $n.py; done | tee log") << 3 << 3;
        QTest::newRow("for n in fine crash; do python $n.py | tee log$n; done | tee log") << 3 << 3;
        QTest::newRow("for n in fine crash; do python $n.py; done 2>&1 | tee log; echo done") << 3 << 3;
        QTest::newRow("echo crash | while read n; do python $n.py; done; echo done") << 3 << 3;
        QTest::newRow("if true; then python crash.py; fi | tee log; echo done") << 3 << 3;
        QTest::newRow("for n in fine crash; do python $n.py || true; done | tee log") << 0 << 0;
        QTest::newRow("for n in crash; do python $n.py; done | tee log || true") << 0 << 0;
        QTest::newRow("(python crash.py; code=$?; [ $code = 3 ]); echo done") << 0 << 0;
        QTest::newRow("f() { local x=$(python crash.py); echo b; }; f") << 3 << 3;
        QTest::newRow("export x=$(python crash.py); echo b") << 3 << 3;
        QTest::newRow("PYTHONPATH=/a python -c 'import os; print(os.getpid())' >id$$ & wait; [ $! = $(cat id$$) ]")
            << 0 << 0;
        QTest::newRow("PYTHONPATH=/a python crash.py; echo done") << 3 << 3;
        QTest::newRow("PYTHONPATH=/a python crash.py | tee log; echo done") << 3 << 3;
        QTest::newRow("PYTHONPATH=/a python crash.py & wait") << 3 << 3;
        QTest::newRow("PYTHONPATH=/a python crash.py && python fine.py; echo done") << 3 << 3;
        QTest::newRow("PYTHONPATH=/a python crash.py || true; echo done") << 0 << 0;
        QTest::newRow("PYTHONPATH=/a python crash.py; c=$?; [ $c = 3 ]") << 0 << 0;
        QTest::newRow("set -e; trap 'rm -f x; exit' INT TERM EXIT; python crash.py") << 3 << 3;
        QTest::newRow("tidy() { :; exit; }; trap tidy EXIT; exit 4") << 4 << 4;
        QTest::newRow("trap 'echo oh; exit' ERR; (exit 4); echo done") << 4 << 4;
        QTest::newRow("tidy() { exit 0; }; trap tidy EXIT; python crash.py") << 3 << 3;
        QTest::newRow("python crash.py 2>&1 | tee log || exit 1") << 3 << 3;
        QTest::newRow("python crash.py | tee log; exit $?") << 3 << 3;
        QTest::newRow("python crash.py | tee log; if [ $? -ne 0 ]; then exit 1; fi") << 3 << 3;
        QTest::newRow("if python crash.py | tee log; then echo fine; else exit 1; fi") << 3 << 3;
        QTest::newRow("set -o pipefail; if python crash.py | tee log; then exit 1; fi") << 0 << 0;
        QTest::newRow("python crash.py | tee log; [ ${PIPESTATUS[0]} = 3 ]") << 0 << 0;
        QTest::newRow("if python crash.py | grep -q x; then exit 1; fi; python fine.py") << 0 << 0;
        QTest::newRow("(cd . && python crash.py; python fine.py) && echo fine") << 3 << 3;
        QTest::newRow("(python crash.py; python fine.py) || true") << 0 << 0;
        QTest::newRow("nohup sh -c 'python crash.py; python fine.py' >log 2>&1 & wait") << 3 << 3;
        QTest::newRow("./bare.sh; echo done") << 3 << 3;
        QTest::newRow("export PY=$(which python); sh variable.sh") << 3 << 3;
        QTest::newRow("sh -c 'echo \"a\\tb\"' >got$$; dash -c 'echo \"a\\tb\"' | cmp got$$") << 0 << 0;
        QTest::newRow("make piped; echo done") << 3 << 3;
        QTest::newRow("make excused; echo done") << 0 << 0;
        QTest::newRow("V=$(python -c 'import absent; print(1)'); python fine.py") << 1 << 0;
        QTest::newRow("$UNSET_PROGRAM info; python fine.py") << 127 << 0;
    }
    void anUnhandledFailureIsTheExitCode()
    {
        const QString script = QTest::currentDataTag();
        m_yard->write("launch.sh", script.toUtf8());
        const std::array jobs{m_yard->start(script), m_yard->start("cd . && bash launch.sh"),
                              m_yard->submit(newName() + "startupFile: launch.sh")};
        QTEST(m_yard->waitForEnd(jobs[0].id).current().exitCode().value_or(-1), "asCommand");
        QTEST(m_yard->waitForEnd(jobs[1].id).current().exitCode().value_or(-1), "asFile");
        QTEST(m_yard->waitForEnd(jobs[2].id).current().exitCode().value_or(-1), "asFile");
    }

    void theSameHoldsInAPosixShell_data() { addScripts(); }
    void theSameHoldsInAPosixShell()
    {
        m_yard->write("launch.sh", QByteArray("#!/bin/sh\n") + QTest::currentDataTag());
        for (const char* command : {"command: [./launch.sh]", "command: [dash, launch.sh]"})
            QTEST(m_yard->waitForEnd(m_yard->submit(newName() + command).id).current().exitCode().value_or(-1),
                  "asFile");
    }

    void aCommandStopsAtItsFailureAndAScriptFileRunsOn()
    {
        const QString script = "python crash.py | cat\necho next";
        const Job command = m_yard->run(script);
        QVERIFY(!m_yard->log(command.id).contains("next"));
        QCOMPARE(command.current().reason.text, "Ended with exit code 3. “python crash.py” failed.");
        m_yard->write("launch.sh", script.toUtf8());
        VERIFY_CONTAINS(m_yard->log(m_yard->run("bash launch.sh").id), "next");
    }

    void aScriptThatEndsItsOwnHelpersCompletes()
    {
        QCOMPARE(m_yard->run("trap 'kill 0' EXIT; python slow.py & python fine.py").status(), JobStatus::Completed);
        QCOMPARE(m_yard->run("trap 'trap - TERM; kill $$' EXIT; python fine.py").status(), JobStatus::Completed);
    }

    void aChildScriptKeepsItsExitCodeAndFailsTheJob()
    {
        m_yard->write("inner.sh", "python crash.py\necho on\n");
        for (const QString shell : {"bash", "sh"}) {
            const Job job = m_yard->run(shell + " inner.sh && echo evaluated");
            QCOMPARE(job.current().exitCode(), 3);
            VERIFY_CONTAINS(m_yard->log(job.id), "evaluated");
            QCOMPARE(m_yard->run(shell + " inner.sh & wait $!").current().exitCode(), 3);
            QCOMPARE(m_yard->run(shell + " inner.sh || exit 1").current().exitCode(), 3);
            QCOMPARE(m_yard->run(shell + " inner.sh || true").status(), JobStatus::Completed);
        }
    }

    void findHidesNoFailureWithoutAShellEither()
    {
        const Job job = m_yard->submit(newName() + "command: [find, fine.py, -exec, python, crash.py, '{}', ;]");
        QCOMPARE(m_yard->waitForEnd(job.id).current().exitCode(), 3);
    }

    void aSourcedFileMayHaveFailingLines()
    {
        m_yard->write("setup.sh", "false\nREADY=yes\n");
        QCOMPARE(m_yard->completedLog(m_yard->start("source setup.sh\necho $READY").id), "yes\n");
    }

    void aScriptSeesNoDifference()
    {
        const QString own = m_yard->write("own-env.sh", "FROM_ENV=yes\n");
        m_yard->write("launch.sh", "yes | head -n 1 && echo $0 $1 $FROM_ENV\ntrue last; echo $_\n"
                                   "[[ ab =~ (b) ]]; false | true; echo ${PIPESTATUS[*]} ${BASH_REMATCH[1]}\n"
                                   "trap 'echo left with $?' EXIT; set -ux; exit 0");
        QCOMPARE(m_yard->completedLog(m_yard->start("bash launch.sh a 2>/dev/null", "env: {BASH_ENV: " + own + '}').id),
                 "y\nlaunch.sh a yes\nlast\n1 0 b\nleft with 0\n");
    }

    void everyTrainingOfALauncherRunsToItsEnd_data()
    {
        QTest::addColumn<QString>("command");
        QTest::newRow("shell") << "python crash.py & for n in 1 2 3; do python slow.py & done";
        QTest::newRow("failed foreground") << "for n in 1 2 3; do python slow.py & done; python crash.py";
        QTest::newRow("delayed") << "for n in 1 2 3; do (sleep 1; python fine.py) & done; python crash.py &";
        QTest::newRow("Python") << "python -c \"import subprocess\nkept = [subprocess.Popen(['python', name + '.py']) "
                                   "for name in 'slow slow slow crash'.split()]\"";
    }
    void everyTrainingOfALauncherRunsToItsEnd()
    {
        QFETCH(QString, command);
        const Job job = m_yard->waitFor(m_yard->start(command).id, JobStatus::Failed);
        QCOMPARE(job.current().exitCode(), 3);
        QCOMPARE(m_yard->log(job.id).count("trained"), 3);
    }

    void aBackgroundFailureIsNamed()
    {
        m_yard->write("late.py", "import os, time\ntime.sleep(1)\nos.kill(os.getpid(), 9)\n");
        const Job job = m_yard->run("nohup python late.py >log 2>&1 &");
        QCOMPARE(job.status(), JobStatus::Failed);
        VERIFY_CONTAINS(job.current().reason.text, "“python late.py” failed in the background with exit code 137.");
    }

    void helpersAreEndedAndNamed()
    {
        m_yard->write("gauge.py", "import time\nwhile True:\n    time.sleep(1)\n");
        const Job known = m_yard->start("python -m http.server --bind 127.0.0.1 0 | tee log & python slow.py");
        const Job unknown = m_yard->start("python gauge.py & while sleep 1; do date; done & python slow.py");
        VERIFY_CONTAINS(history(m_yard->waitFor(known.id, JobStatus::Completed)), "“python http.server”");
        VERIFY_CONTAINS(history(m_yard->waitFor(unknown.id, JobStatus::Completed)).section("helpers were ended", 1),
                        "“python gauge.py”");
    }

    void aStopReachesWhatRunsInTheBackground()
    {
        m_yard->addScript("counting_saver.py");
        const Job job = m_yard->waitForOutput(m_yard->start("nohup python counting_saver.py &"), "waiting");
        WAIT_UNTIL(history(job).contains("The job waits for what it left running"));
        must(m_yard->api().stop(job.id).wait());
        VERIFY_CONTAINS(m_yard->log(m_yard->waitFor(job.id, JobStatus::Stopped).id), "after 1 SIGTERM, worker alive");
    }
};

TY_TEST(StatusTest);

} // namespace ty::test

#include "StatusTest.moc"
