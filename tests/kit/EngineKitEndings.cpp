// The part of the kit that is about how a job's processes end.
#include "tests/kit/EngineKit.h"

namespace ty::test {

void EngineKit::aHiddenFailureFailsTheJob_data()
{
    QTest::addColumn<QString>("command");
    const QString crash = "python3 -c 'raise SystemExit(3)'";
    QTest::newRow("line") << crash + "\necho done";
    QTest::newRow("pipeline") << "test -d logs || mkdir logs\n" + crash + " | tee log";
    QTest::newRow("script") << "sh launch.sh";
    QTest::newRow("reaped by the shell") << crash + " & python3 -c pass & wait";
    QTest::newRow("left running") << "setsid python3 -c 'import time; time.sleep(1); raise SystemExit(3)' >log 2>&1 &";
}

void EngineKit::aHiddenFailureFailsTheJob()
{
    QFETCH(QString, command);
    m_yard->write("launch.sh", "python3 -c 'raise SystemExit(3)'\necho done\n");
    VERIFY_CONTAINS(m_yard->waitFor(start(command).id, JobStatus::Failed).current().reason.text, "exit code 3");
}

void EngineKit::backgroundTrainingsFinishAndHelpersAreEnded()
{
    m_yard->write("tensorboard", "#!/bin/sh\nwhile :; do sleep 1; done\n");
    const Job job = start("./tensorboard --logdir . &\n"
                          "for n in 1 2; do setsid python3 -c \"import time; time.sleep($n); print($n)\" & done");
    QCOMPARE(m_yard->completedLog(job.id), "1\n2\n");
    VERIFY_CONTAINS(m_yard->trainctl({"events", job.id}).output, "sh tensorboard”.");
}

void EngineKit::aScriptSavesWithItsWorkersAfterOneSigterm()
{
    m_yard->addScript("counting_saver.py");
    const Job job = m_yard->waitForOutput(start("python3 counting_saver.py | tee log\necho next line"), "waiting");
    must(m_yard->api().stop(job.id).wait());
    QCOMPARE(m_yard->waitFor(job.id, JobStatus::Stopped).current().reason.text, "Stopped on request.");
    VERIFY_CONTAINS(m_yard->log(job.id), "saved after 1 SIGTERM, worker alive");
    QVERIFY(!m_yard->log(job.id).contains("next line"));
}

void EngineKit::stopWakesAFrozenRunner()
{
    const Job job =
        m_yard->waitForOutput(start("trap 'echo saved; exit' TERM; " + Yard::farGate()
                                    + R"(; kill -STOP $PPID; touch "$TRAINYARD_OUTPUT_DIR/frozen"; sleep 600 & wait)"),
                              "waiting");
    Yard::releaseFar(job);
    WAIT_UNTIL(QFile::exists(job.outputFolder + "/frozen"));
    must(m_yard->api().stop(job.id).wait());
    QCOMPARE(m_yard->waitFor(job.id, JobStatus::Stopped).current().reason.text, "Stopped on request.");
    VERIFY_CONTAINS(m_yard->log(job.id), "saved");
}

} // namespace ty::test
