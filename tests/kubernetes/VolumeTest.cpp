#include "tests/kubernetes/Lab.h"

namespace ty::test {

/// Where the results of a job in a pod stay.
class VolumeTest : public QObject {
    Q_OBJECT

private slots:
    void allResultsOutliveAPodThatEndsWhileTheServerIsOff()
    {
        Lab lab;
        lab.write(".env", "TOKEN=of-the-project\n");
        const Job job = lab.startWaiting(
            {}, "cat $TRAINYARD_CHECKPOINT_DIR/step || { rev .env >model; echo 7 >$TRAINYARD_CHECKPOINT_DIR/step; "
                "truncate -s 2G $TRAINYARD_OUTPUT_DIR/large; exit 1; }");
        lab.killServer();
        lab.release(job);
        WAIT_UNTIL(lab.kubectl("get pod --output 'jsonpath={.status.phase}' " + lab.podOf(job)) == "Failed");
        lab.kubectl("delete pod " + lab.podOf(job));
        QCOMPARE(lab.waitForEnd(job.id).volume, "trainyard");
        QCOMPARE(must(lab.file(job.id, "code/model")), "tcejorp-eht-fo=NEKOT\n");
        QCOMPARE(must(lab.api().files(job.id, "output").wait()).items.value(0).size, 2 * GiB);
        QCOMPARE(shell(lab, "find /run/cluster/claimed -type f -size -1000 | xargs grep -l of-the-project || true"),
                 "");

        must(lab.api().activate(job.id).wait());
        lab.release(lab.waitForOutput(job, "waiting"));
        QCOMPARE(lab.completedLog(job.id), "waiting\n7\n");
    }

    void aBackupHasTheVolumesResultsAndARunningJobGoesOnAfterTheRestore()
    {
        Lab lab;
        const Job ended = lab.waitFor(lab.start("echo weights >model").id, JobStatus::Completed);
        const Job running = lab.waitForOutput(
            lab.start("echo 7 >$TRAINYARD_CHECKPOINT_DIR/step; echo waiting; " + Yard::gate("/tmp/go")), "waiting");
        must(lab.trainctl({"server", "backup", "copy"}));
        QCOMPARE(shell(lab, "cat copy/jobs/*/cluster-1-unfinished/*/checkpoints/step"), "7");
        shell(lab, "rm -r " + Lab::path("claimed/jobs/" + ended.id));
        must(lab.trainctl({"server", "restore", "copy"}));
        QCOMPARE(must(lab.file(ended.id, "code/model")), "weights\n");
        lab.release(running);
        QCOMPARE(lab.waitFor(running.id, JobStatus::Completed).attempts.size(), 1);
    }

    void aJobSeesOnlyItsOwnFolderAndThoseOfItsOwnerThatItNames()
    {
        Lab lab;
        const Job first = lab.waitFor(lab.start("echo weights >$TRAINYARD_OUTPUT_DIR/model").id, JobStatus::Completed);
        const QString list = "find /mnt/trainyard /mnt/pvc /all /some -name model";
        const QString mounts = "data: [{name: a, url: 'pvc://trainyard', mountAt: /all}, {name: b, url: "
                               "'pvc://trainyard/jobs', mountAt: /some}]";
        QCOMPARE(lab.completedLog(lab.start(list, mounts).id), "");
        QCOMPARE(lab.completedLog(lab.start("cat " + first.outputFolder + "/model").id), "weights\n");

        writeFile(Lab::path("claimed/jobs/j-0123456789ab/model"), "of somebody else");
        QCOMPARE(lab.waitForEnd(lab.start("cat /mnt/trainyard/jobs/j-0123456789ab/model").id).status(),
                 JobStatus::Failed);
    }

    void withoutAVolumeAJobIsRefusedUnlessAllItsTasksExportEverything()
    {
        Lab lab(Lab::withoutVolume);
        const QString refusal = lab.say({"run", "--cluster", "k8s", "--image", "box:1", "--", "true"});
        VERIFY_CONTAINS(refusal, "k8s has no volume, so the job's results would go with its pod.");
        VERIFY_CONTAINS(refusal, "“from: output”, “from: checkpoints”, “from: .”");
        lab.waitFor(lab.start("touch $TRAINYARD_CHECKPOINT_DIR/shard-$RANK model-$RANK",
                              "deployment: {type: master-worker, workers: 1}\n" + Lab::exportsTo("'pvc://data/all'"))
                        .id,
                    JobStatus::Completed);
        QCOMPARE(shell(lab, "find /run/cluster/data/all -name '*-[01]' -printf '%f\\n' | sort | xargs"),
                 "model-0 model-1 shard-0 shard-1");
    }

    void aNamespaceThatGivesNoVolumeIsNamedWithTheRemedy()
    {
        Lab lab(nullptr);
        lab.kubectl("delete pvc trainyard --ignore-not-found");
        lab.kubectl("delete pv unclaimed");
        lab.addCluster("k8s", "lab");
        const QString refusal = lab.say({"run", "--cluster", "k8s", "--image", "box:1", "--", "true"});
        VERIFY_CONTAINS(refusal, "no persistent volumes available");
        VERIFY_CONTAINS(refusal, "Give the cluster a “volume” or a “storageClass”");
        WAIT_UNTIL(!lab.kubectl("get pvc --output name").contains("trainyard"));

        // The one node of this cluster can also use a disk that only one node can write to.
        shell(lab, "echo '{apiVersion: v1, kind: PersistentVolume, metadata: {name: disk}, spec: {accessModes: "
                   "[ReadWriteOnce], "
                   "capacity: {storage: 1Ti}, hostPath: {path: /run/cluster/claimed}}}' | kubectl --context admin "
                   "create --filename -");
        lab.kubectl("create clusterrole node-reader --verb=list,watch --resource=nodes");
        lab.kubectl("create clusterrolebinding node-reader --clusterrole=node-reader --serviceaccount=lab:lab");
        VERIFY_CONTAINS(lab.trainctl({"cluster", "test", "k8s"}).output, "trainyard can be written");
    }
};

TY_TEST(VolumeTest);

} // namespace ty::test

#include "VolumeTest.moc"
