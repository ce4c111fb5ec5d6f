#include "tests/kubernetes/Lab.h"
#include "tests/support/Service.h"
#include "tests/support/Web.h"

#include <QDir>

namespace ty::test {

/// Real frameworks across pods that share no folder, and how code, data and results travel.
class PodTrainingTest : public QObject {
    Q_OBJECT

    /// The conda environment comes from a claim, in place of an image of several gigabytes.
    static Job train(Lab& lab, const QString& command, const QString& deployment)
    {
        lab.addScript("ddp_train.py");
        lab.addScript("mpi_train.py");
        return lab.waitFor(
            lab.start(command, QString("deployment: %1\ndata: [{url: 'pvc://conda/torch', mountAt: '%2'}]\n"
                                       "env: {OMP_NUM_THREADS: 1, PATH: '%2/bin:/bin'}")
                                   .arg(deployment, condaPrefix()))
                .id,
            JobStatus::Completed);
    }

private slots:
    void pyTorchTrainsAcrossPods()
    {
        Lab lab;
        const Job job = train(lab, "torchrun ddp_train.py", "{type: master-worker, workers: 1}");
        QCOMPARE(lab.log(job.id).count("learned [1.0, 2.0]"), 2);
    }

    void mpiRanksRunInTheWorkersPods()
    {
        Lab lab;
        const Job job =
            train(lab, "mpirun sh -c 'echo on $(hostname); exec python mpi_train.py'", "{type: mpi, workers: 2}");
        const QByteArray log = lab.log(job.id);
        QCOMPARE(log.count("learned [1.0, 2.0]"), 2);
        VERIFY_CONTAINS(log, "on worker-0");
        VERIFY_CONTAINS(log, "on worker-1");
    }

    void aPrivateImageRunsUnderBothPoliciesAndCredentialsAreOnlyInSecrets()
    {
        Lab lab;
        lab.add("credentials", "{name: registry, username: robot, secret: registry-password}");
        lab.add("credentials", "{name: hub, secret: open-sesame-42}");
        for (const QString policy : {"IfNotPresent", "Always"}) {
            const Job job =
                lab.startWaiting("environment: {image: '127.0.0.1:5000/private:1', credential: registry, pullPolicy: "
                                     + policy + "}\nenv: {TOKEN: {credential: hub}}",
                                 "echo $FROM_IMAGE ${#TOKEN}; ls /var/run/secrets 2>/dev/null; true");
            const QString objects = lab.kubectl("get pods,jobs,services,configmaps,events --output yaml");
            VERIFY_CONTAINS(objects, "imagePullPolicy: " + policy);
            QVERIFY(!objects.contains("registry-password") && !objects.contains("open-sesame"));
            lab.release(job);
            lab.waitFor(job.id, JobStatus::Completed);
            QCOMPARE(lab.log(job.id), "waiting\nprivate 14\n");
            VERIFY_CONTAINS(lab.history(job), "Pulling image");
            WAIT_UNTIL(lab.objectsOf(job).isEmpty());
        }
    }

    void dataArrivesInAnImageThatHasNoTools()
    {
        Lab lab;
        const FileServer web(lab);
        writeFile(web.path("words.txt"), "download\n");
        writeFile(lab.home() + "/set/día 1/a", "folder\n");
        writeFile(Lab::path("data/pets/a"), "claim\n");
        withGit(lab, "git init -q ~/repo; cd ~/repo; echo git >a; git add a; git commit -qm a");
        const Job job =
            lab.waitFor(lab.start("cat $TRAINYARD_DATA_WEB/words.txt here/*/a /repo/a $TRAINYARD_DATA_PETS/a; touch "
                                  "$TRAINYARD_DATA_PETS/b 2>/dev/null || echo read-only",
                                  QString("data: [{name: web, url: '%1'}, {path: ~/set, mountAt: here}, {kind: git, "
                                          "url: '%2/repo', mountAt: /repo}, 'pvc://data/pets']")
                                      .arg(web.url("words.txt"), lab.home()))
                            .id,
                        JobStatus::Completed);
        QCOMPARE(lab.log(job.id), "download\nfolder\ngit\nclaim\nread-only\n");

        const Job missing = lab.waitFor(lab.start("true", "data: ['" + web.url("absent") + "']").id, JobStatus::Failed);
        QCOMPARE(keyOf(missing.current().reason.code), "data_failed");
        VERIFY_CONTAINS(missing.current().reason.text, "404");
    }

    void checkpointsSurviveAnAttemptThroughAnOutput_data()
    {
        QTest::addColumn<QString>("to");
        QTest::newRow("claim") << "'pvc://data/results'";
        QTest::newRow("bucket") << "{url: 's3://lab/results', endpoint: 'http://10.88.0.1:8333', credential: keys}";
    }
    void checkpointsSurviveAnAttemptThroughAnOutput()
    {
        QFETCH(QString, to);
        Lab lab(Lab::withoutVolume);
        QDir().mkpath(lab.home() + "/s3/lab");
        const Service storage(condaPrefix() + "/bin/rclone",
                              {"serve", "s3", "--addr=:8333", "--auth-key=lab,bucket-secret", lab.home() + "/s3"},
                              8333);
        lab.add("credentials", "{name: keys, type: accessKey, username: lab, secret: bucket-secret}");
        const Job job =
            lab.waitForEnd(lab.start("cd $TRAINYARD_CHECKPOINT_DIR; cat last || { echo saved >last; exit 1; }",
                                     "backoffLimit: 1\n" + Lab::exportsTo(to))
                               .id);
        QCOMPARE(lab.log(job.id), "saved\n");
    }

    void outputsAndCurvesOutliveThePod()
    {
        Lab lab;
        lab.add("environments", "{name: torch, kind: conda, path: " + quoted(condaPrefix()) + '}');
        lab.addScript("write_events.py");
        const Job job = lab.startWaiting(
            {}, "python3 write_events.py runs/one loss 3 2 1; seq 1000000 >$TRAINYARD_OUTPUT_DIR/model");
        VERIFY_CONTAINS(must(lab.file(job.id, "code/write_events.py")), "import");
        lab.release(job);
        lab.waitFor(job.id, JobStatus::Completed);
        WAIT_UNTIL(lab.objectsOf(job).isEmpty());
        QVERIFY(must(lab.file(job.id, "output/model")) == lab.execute("seq", {"1000000"}).output);
        const Viewer viewer = must(lab.api().openViewer({.jobs = {job.id}}).wait());
        WAIT_UNTIL(bodyOf(fetchRaw(viewer.url + "data/plugin/scalars/tags")).contains("loss"));
    }

    void anImageWithoutAShellRunsAsAnyUserInARestrictedNamespace()
    {
        Lab lab("helperImage: 'box:1'\nrunAsUser: 1234");
        lab.kubectl("label namespace lab pod-security.kubernetes.io/enforce=restricted");
        const Job job = lab.waitForEnd(lab.submit("{name: '✓ Übung №1', cluster: k8s, environment: {image: 'bare:1'}, "
                                                  "command: [/opt/echo, hello], compute: {cpus: 0.1}}")
                                           .id);
        lab.kubectl("label namespace lab pod-security.kubernetes.io/enforce-");
        QCOMPARE(job.current().reason.text, "Finished with exit code 0.");
        QCOMPARE(lab.log(job.id), "hello\n");
        QVERIFY(job.current().schedulerId.startsWith("ty-ubung-no1-"));
    }

    // With this cluster's registry, size and claim, and a script in place of the image's torchrun.
    void theManualsJobFileRuns()
    {
        Lab lab(nullptr);
        lab.addCluster("lab", "lab");
        lab.add("credentials", "{name: registry, type: password, username: robot, secret: registry-password}");
        writeFile(Lab::path("data/imagenet/labels"), "cat");
        lab.write("torchrun", "#!/bin/sh\necho rank $RANK of $WORLD_SIZE has $(cat $TRAINYARD_DATA_IMAGENET/labels)");
        const QString file =
            jobFileInManual("kubernetes")
                .replace("registry.example.org/vision/train:3", "'127.0.0.1:5000/private:1'")
                .replace("cpus: 16, memory: 64GB, gpus: 4, gpuType: a100", "cpus: 0.1, gpus: 1, gpuType: v100")
                .replace("pvc://datasets/", "pvc://data/");
        const Job job = lab.waitFor(lab.submit(file + "env: {PATH: '.:/bin'}").id, JobStatus::Completed);
        VERIFY_CONTAINS(lab.log(job.id), "rank 1 of 2 has cat");
    }
};

TY_TEST(PodTrainingTest);

} // namespace ty::test

#include "PodTrainingTest.moc"
