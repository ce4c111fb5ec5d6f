#include "tests/kubernetes/Lab.h"

namespace ty::test {

/// While the API server or Trainyard is away.
class PodOutageTest : public QObject {
    Q_OBJECT

    static void waitForPodsToEnd(const Lab& lab, const Job& job)
    {
        WAIT_UNTIL(lab.kubectl("get pods --output name --field-selector status.phase=Running --selector trainyard/job="
                               + job.id)
                       .isEmpty());
    }

private slots:
    void expiredWatchesAndRestartsLoseAndDoubleNothing()
    {
        Lab lab(nullptr);
        lab.addCluster("k8s", "lab");
        const Job job = lab.start("n=0; until [ -e /tmp/go ]; do n=$((n + 1)); echo $n; sleep 0.02; done");
        lab.waitForLog(job.id, "\n150\n");
        // To the server, a watch that has expired is a kubectl that has ended.
        const QString watches = QString("pgrep -P %1 -f watch=1").arg(must(lab.locator().find()).pid);
        shell(lab, "kill $(" + watches + "); sleep 0.2; until [ $(" + watches + " | wc -l) = 3 ]; do sleep 0.1; done");
        lab.killServer();
        lab.waitForLog(job.id, "\n250\n");

        shell(lab, "kill -KILL $(cat /run/cluster/kube-apiserver.pid)");
        WAIT_UNTIL(lab.job(job.id).stale && !must(lab.api().clusterStatus("k8s").wait()).hasFiles());
        QCOMPARE(lab.job(job.id).status(), JobStatus::Running);
        VERIFY_CONTAINS(refusalOf(lab.trySubmit(Lab::venue + QString("name: later\ncommand: x"))),
                        "k8s is not connected");
        shell(lab, sourcePath("tests/support/scripts/kubernetes_cluster.sh") + " api");
        WAIT_UNTIL(!lab.job(job.id).stale);

        lab.release(lab.job(job.id));
        QCOMPARE(lab.waitFor(job.id, JobStatus::Completed).attempts.size(), 1);
        const QByteArray log = lab.log(job.id);
        QVERIFY(log == lab.execute("seq", {QString::number(log.count('\n'))}).output);
        QCOMPARE(lab.history(job).count("Scheduled: "), 1);
    }

    void podsRestartAndEndWithoutTheServerAndLeaveAllTheyHad()
    {
        Lab lab;
        lab.addScript("write_events.py");
        const Job job = lab.waitFor(
            lab.start("echo waiting; [ $TRAINYARD_ATTEMPT$TRAINYARD_TASK = 1worker-0 ] && sleep 600\n"
                      "[ $TRAINYARD_ATTEMPT = 1 ] && { until [ -e /tmp/go ]; do sleep 0.05; done; exit 3; }\n"
                      "python3 write_events.py runs/$TRAINYARD_TASK loss 3 2 1; seq 500000",
                      "deployment: {type: collective, workers: 2}\nmaxRestarts: 1")
                .id,
            JobStatus::Running);
        lab.killServer();
        lab.release(job, "worker-1");
        waitForPodsToEnd(lab, job); // So they hold no GPU any more.

        const Job ended = lab.waitFor(job.id, JobStatus::Completed);
        QCOMPARE(ended.attempts.size(), 2);
        QCOMPARE(ended.attempts.first().decidingTask, "worker-1");
        QCOMPARE(lab.log(job.id).count('\n'), 2 * 500001);
        WAIT_UNTIL(lab.objectsOf(job).isEmpty());
        QCOMPARE(must(lab.api().curves(job.id).wait()).curves.value(1).points.size(), 3);
    }

    void aPodThatIsRemovedMeanwhileLeavesAGapUnlessThereIsAVolume_data()
    {
        QTest::addColumn<QByteArray>("keys");
        QTest::addColumn<QByteArray>("log");
        QTest::newRow("none")
            << QByteArray(Lab::withoutVolume)
            << QByteArray(
                   "waiting\n[Trainyard: a gap. The pod was removed before the rest of its log could be fetched.]\n");
        QTest::newRow("volume") << QByteArray(Lab::withVolume) << QByteArray("waiting\nlater\n");
    }
    void aPodThatIsRemovedMeanwhileLeavesAGapUnlessThereIsAVolume()
    {
        QFETCH(QByteArray, keys);
        Lab lab(keys);
        const Job job = lab.startWaiting(Lab::exportsTo("'pvc://data/gap'"), "echo later; sleep 600");
        lab.killServer();
        lab.release(job);
        WAIT_UNTIL(lab.kubectl("logs " + lab.podOf(job)).contains("later"));
        lab.kubectl("delete pod --grace-period 1 " + lab.podOf(job));
        QCOMPARE(keyOf(lab.waitFor(job.id, JobStatus::Stopped).current().reason.code), "cancelled");
        QTEST(lab.log(job.id), "log");
    }
};

TY_TEST(PodOutageTest);

} // namespace ty::test

#include "PodOutageTest.moc"
