#include "tests/kubernetes/Lab.h"

namespace ty::test {

/// What Kubernetes can do to a job.
class PodEndingTest : public QObject {
    Q_OBJECT

private slots:
    void anImageThatCannotStartFailsWithItsCause_data()
    {
        QTest::addColumn<QString>("image");
        QTest::addColumn<QString>("code");
        QTest::addColumn<QString>("text");
        QTest::newRow("absent") << "image: '127.0.0.1:5000/absent:1', credential: right" << "pull_failed"
                                << "no such image";
        QTest::newRow("password") << "image: '127.0.0.1:5000/private:1', pullPolicy: Always, credential: wrong"
                                  << "pull_failed" << "check the name, and the credential";
        QTest::newRow("never") << "image: 'absent:1', pullPolicy: Never" << "pull_failed" << "the pull policy is Never";
        QTest::newRow("registry down") << "image: '127.0.0.1:9/box:1'" << "pull_failed" << "connection refused";
        QTest::newRow("no shell") << "image: 'bare:1'" << "start_failed" << "has no shell";
    }
    void anImageThatCannotStartFailsWithItsCause()
    {
        QFETCH(QString, image);
        QFETCH(QString, text);
        Lab lab(nullptr);
        lab.addCluster("k8s", "lab", "pullTimeout: 2s");
        lab.add("credentials", "{name: right, username: robot, secret: registry-password}");
        lab.add("credentials", "{name: wrong, username: robot, secret: another-password}");
        const Job job = lab.waitFor(lab.start("true", "environment: {" + image + '}').id, JobStatus::Failed);
        VERIFY_CONTAINS(job.current().reason.text, text);
        QTEST(keyOf(job.current().reason.code), "code");
        WAIT_UNTIL(lab.objectsOf(job).isEmpty());
    }

    void aTaskOverItsMemoryIsOutOfMemory()
    {
        Lab lab;
        const Job job = lab.waitFor(
            lab.start("echo growing; exec python3 -c 'b = b\"x\" * 2**30'", "compute: {cpus: 0.1, memory: 64MiB}").id,
            JobStatus::Failed);
        QCOMPARE(keyOf(job.current().reason.code), "out_of_memory");
        VERIFY_CONTAINS(lab.log(job.id), "growing");
    }

    /// As cgroup v2 does it for want of memory.
    void theLogOutlivesATaskContainerThatIsKilledWhole()
    {
        Lab lab;
        const Job job = lab.startWaiting({}, "echo last words; sleep 600");
        lab.killServer();
        lab.release(job);
        WAIT_UNTIL(lab.kubectl("logs " + lab.podOf(job)).contains("last words"));
        const QString container =
            lab.kubectl("get pod " + lab.podOf(job)
                        + " --output 'jsonpath={.status.containerStatuses[?(@.name==\"task\")].containerID}'");
        shell(lab, "ctr --namespace k8s.io task kill --all --signal KILL " + container.section('/', -1));
        QCOMPARE(keyOf(lab.waitFor(job.id, JobStatus::Failed).current().reason.code), "runner_lost");
        QCOMPARE(lab.log(job.id), "waiting\nlast words\n");
    }

    void anEvictedJobFailsAndIsRetried()
    {
        Lab lab;
        const Job job = lab.startWaiting("backoffLimit: 1");
        const QString pod = lab.podOf(job);
        lab.write("eviction.json",
                  QString("{'apiVersion': 'policy/v1', 'kind': 'Eviction', 'metadata': {'name': '%1'}}")
                      .arg(pod)
                      .replace('\'', '"')
                      .toUtf8());
        lab.kubectl("create --filename eviction.json --raw /api/v1/namespaces/lab/pods/" + pod + "/eviction");
        WAIT_UNTIL(lab.job(job.id).attempts.size() == 2);
        QCOMPARE(lab.waitFor(job.id, JobStatus::Running).attempts.first().reason,
                 Reason({ReasonCode::Evicted, "Its pod was evicted, as happens when a node is drained."}));
    }

    void aPreemptedJobReturnsToTheQueue()
    {
        Lab lab;
        lab.kubectl("create priorityclass high --value 1000");
        const Job low = lab.startWaiting("compute: {cpus: 0.01, gpus: 2}");
        const Job high =
            lab.start("true", "compute: {cpus: 0.01, gpus: 2}\nurgent: true\nkubernetes: {priorityClass: high}");
        lab.waitFor(high.id, JobStatus::Completed);
        const Job again = lab.waitFor(low.id, JobStatus::Running);
        QCOMPARE(keyOf(again.current().origin), "preemption");
        VERIFY_CONTAINS(again.attempts.first().reason.text, "Kubernetes preempted it");
    }

    void aPodThatIsDeletedFromOutsideStopsAllTasks()
    {
        Lab lab;
        const Job job = lab.startWaiting("deployment: {type: collective, workers: 2}");
        lab.kubectl("delete pod --wait=false " + lab.podOf(job, "worker-1"));
        QCOMPARE(lab.waitFor(job.id, JobStatus::Stopped).current().reason,
                 Reason({ReasonCode::Cancelled, "worker-1: Its pod was deleted from outside Trainyard."}));
        QVERIFY(!lab.log(job.id).contains("gap"));
        WAIT_UNTIL(lab.objectsOf(job).isEmpty());
    }

    void aNamespaceQuotaIsWaitedForAndAPolicyRefuses()
    {
        Lab lab;
        lab.kubectl("create quota small --hard requests.nvidia.com/gpu=1");
        const Job large = lab.start("true", "compute: {cpus: 0.01, gpus: 2}");
        QCOMPARE(lab.waitForReason(large, ReasonCode::Held).text,
                 "It needs requests.nvidia.com/gpu=2, and the namespace's quota “small” allows only 1.");
        must(lab.api().stop(large.id).wait());
        const Job first = lab.startWaiting("compute: {cpus: 0.01, gpus: 1}");
        const Job job = lab.start("true", "compute: {cpus: 0.01, gpus: 1}");
        WAIT_UNTIL(lab.waitForReason(job, ReasonCode::Quota)
                       .text.contains("quota “small”. It needs requests.nvidia.com/gpu=1"));
        lab.release(first);
        lab.waitFor(job.id, JobStatus::Completed);

        const Job refused = lab.waitFor(lab.start("true", "kubernetes: {priorityClass: absent}").id, JobStatus::Failed);
        VERIFY_CONTAINS(refused.current().reason.text, "no PriorityClass with name absent");
        WAIT_UNTIL(lab.objectsOf(refused).isEmpty());
    }

    void aJobThatNoNodeSuitsSaysSoAndBlocksNobody()
    {
        Lab lab;
        const Job picky = lab.start("true", "kubernetes: {nodeSelector: {zone: west}}");
        const Job unbound = lab.start("true", "data: ['pvc://absent']");
        QCOMPARE(lab.waitForReason(picky, ReasonCode::Held).text,
                 "No node suits it: 1 node has another GPU type, name or label.");
        VERIFY_CONTAINS(lab.waitForReason(unbound, ReasonCode::Held).text, "\"absent\" not found");
        QCOMPARE(lab.waitForReason(lab.start("true", "compute: {cpus: 1000}"), ReasonCode::Held).text,
                 "No node suits it: 1 node has too few free CPUs.");
        lab.waitFor(lab.start("true").id, JobStatus::Completed);
        must(lab.api().remove(unbound.id).wait());
        WAIT_UNTIL(lab.objectsOf(unbound).isEmpty());
        lab.kubectl("label node node zone=west");
        lab.waitFor(picky.id, JobStatus::Completed);
    }

    void aJobThatIsOnlyPartlyPlacedGivesItsPodsBack()
    {
        Lab lab(nullptr);
        lab.addCluster("k8s", "lab", "gangTimeout: 3s");
        const Job first = lab.startWaiting("compute: {cpus: 0.01, gpus: 1}");
        const Job gang =
            lab.start("echo ran", "compute: {cpus: 0.01, gpus: 1}\ndeployment: {type: collective, workers: 2}");
        WAIT_UNTIL(lab.history(gang).contains("Only 1 of its 2 pods could be placed, so it gave them back. Waits for "
                                              "room: 1 node has too few free GPUs."));
        lab.release(first);
        QCOMPARE(lab.waitFor(gang.id, JobStatus::Completed).attempts.size(), 1);
        QCOMPARE(lab.log(gang.id).count("ran"), 2);
    }
};

TY_TEST(PodEndingTest);

} // namespace ty::test

#include "PodEndingTest.moc"
