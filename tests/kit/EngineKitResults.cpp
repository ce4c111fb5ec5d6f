#include "tests/kit/EngineKit.h"

namespace ty::test {

void EngineKit::aTableGivesCurvesThatOutliveIt()
{
    const Job job =
        start("mkdir runs; echo 'lr: 0.5' >runs/hparams.yaml; printf 'step,loss\\n1,3\\n2,2\\n' >runs/metrics.csv; "
              + Yard::farGate() + "; rm -r runs; python3 -c pass");
    const auto points = [&] { return must(m_yard->api().curves(job.id).wait()).curves.value(0).points.size(); };
    WAIT_UNTIL(points() == 2);
    Yard::releaseFar(job);
    m_yard->waitFor(job.id, JobStatus::Completed);
    m_yard->killServer();
    QCOMPARE(points(), 2);
    const JobResults results = must(m_yard->api().results(job.id).wait());
    QVERIFY(results.parameters.contains(NamedText{"lr", "0.5"}));
    QVERIFY(results.provenance.python.startsWith("3."));
}

void EngineKit::itResumesFromItsNewestCheckpointAndAnotherJobStartsFromThat()
{
    m_yard->write("train.sh", "step=0; [ -z \"$1\" ] || step=$(cat \"$2\")\n"
                              "echo from $step; mkdir -p out; echo $((step + 5)) >out/step_$((step + 5)).pt\n"
                              "[ $step != 0 ]\n");
    const QString resuming = "code: " + m_yard->path() + "\nresume: [--from, '{checkpoint}']";
    const Job first = m_yard->waitFor(start("sh train.sh", resuming).id, JobStatus::Failed);
    must(m_yard->api().activate(first.id).wait());
    QCOMPARE(m_yard->completedLog(first.id), "from 5\n");
    QCOMPARE(must(m_yard->api().checkpoints(first.id).wait()).items.value(0).name, "out/step_10.pt");

    // To the server's own computer, and back from there.
    const Job here = m_yard->start("sh train.sh", resuming + "\ncheckpoints: {from: 'job:" + first.spec.name + "'}");
    QCOMPARE(m_yard->completedLog(here.id), "from 10\n");
    const Job there = start("sh train.sh", resuming + "\ncheckpoints: {from: 'job:" + here.id + "/out/step_15.pt'}");
    QCOMPARE(m_yard->completedLog(there.id), "from 15\n");
}

} // namespace ty::test
