#include "tests/clusters/Hpc.h"
#include "tests/support/Web.h"

namespace ty::test {

/// Real frameworks across nodes, and what they need there.
class ClusterTrainingTest : public QObject {
    Q_OBJECT

    static Job train(Hpc& hpc, const QString& keys)
    {
        hpc.addScript("ddp_train.py");
        hpc.addScript("mpi_train.py");
        return hpc.waitFor(hpc.submit("name: a\ncluster: hpc\nenv: {OMP_NUM_THREADS: 1}\n" + keys + inConda()).id,
                           JobStatus::Completed);
    }

    static QString nodesOf(const Job& job)
    {
        QStringList nodes;
        for (const Task& task : job.current().tasks)
            nodes << task.node;
        return nodes.join(' ');
    }

    static QString refusalFor(Hpc& hpc, const QString& keys)
    {
        return refusalOf(hpc.trySubmit("name: x\ncluster: hpc\ncommand: x\n" + keys));
    }

private slots:
    void pyTorchTrainsOverTwoNodes_data()
    {
        QTest::addColumn<QString>("keys");
        QTest::addColumn<QString>("weights");
        QTest::newRow("plain") << "startupFile: ddp_train.py\ncompute: {gpus: 3, gpuType: a100}" << "[1.0, 2.0]";
        QTest::newRow("torchrun")
            << "command: torchrun ddp_train.py\ncompute: {gpus: 2, gpuType: a100}\nslurm: {nodes: 2}"
            << "[1.0, 2.0, 3.0, 4.0]";
    }
    void pyTorchTrainsOverTwoNodes()
    {
        QFETCH(QString, keys);
        QFETCH(QString, weights);
        Hpc hpc;
        const Job job = train(hpc, keys + "\ndeployment: {type: master-worker, workers: 1}");
        QCOMPARE(nodesOf(job), "n1 n2");
        QCOMPARE(QString(hpc.log(job.id)).count("learned " + weights), weights.count('.'));
    }

    void mpiRanksStartThroughTheAllocation()
    {
        Hpc hpc;
        const Job job = train(
            hpc, "command: mpirun sh -c 'echo on $(hostname) with $CUDA_VISIBLE_DEVICES; exec python mpi_train.py'\n"
                 "compute: {gpus: 1, gpuType: a100}\nslurm: {nodes: 2}\ndeployment: {type: mpi, workers: 2}");
        const QByteArray log = hpc.log(job.id);
        QCOMPARE(log.count("learned [1.0, 2.0]"), 2);
        VERIFY_CONTAINS(log, "on n1 with 0");
        VERIFY_CONTAINS(log, "on n2 with 0");
    }

    void tensorBoardOpensHereOnTheMirroredEventFiles()
    {
        Hpc hpc;
        hpc.add("environments", "{name: torch, kind: conda, path: " + quoted(condaPrefix()) + '}');
        hpc.addScript("write_events.py");
        const Job job = hpc.waitFor(
            hpc.start("python3 write_events.py runs/one loss 3 2 1; seq 100000 >$TRAINYARD_CHECKPOINT_DIR/big").id,
            JobStatus::Completed);
        const Viewer viewer = must(hpc.api().openViewer({.jobs = {job.id}}).wait());
        QCOMPARE(viewer.message, "Running.");
        WAIT_UNTIL(bodyOf(fetchRaw(viewer.url + "data/plugin/scalars/tags")).contains("loss"));
        QCOMPARE(hpc.execute("find", {hpc.home(), "-name", "big"}).output, "");
    }

    void whatTheClusterLacksIsRefusedAtItsField()
    {
        Hpc hpc;
        VERIFY_CONTAINS(refusalFor(hpc, "data: [{name: d, path: " + hpc.home() + "}]"),
                        "data[0].path: “" + hpc.home() + "” does not exist on hpc");
        VERIFY_CONTAINS(refusalFor(hpc, "environment: {kind: venv, path: ~/absent}"),
                        "environment.path: “/run/cluster/home/member/absent” does not exist on hpc");
        VERIFY_CONTAINS(refusalFor(hpc, "workdir: /absent"), "workdir: ");
        VERIFY_CONTAINS(refusalFor(hpc, "slurm: {partition: rsh}"), "Did you mean “rush”?");
        VERIFY_CONTAINS(refusalFor(hpc, "slurm: {partition: rush}\ntimeLimit: 2h"),
                        "timeLimit: The partition rush allows 1 h");
        VERIFY_CONTAINS(refusalFor(hpc, "compute: {gpus: 4}\ndeployment: {type: collective, workers: 3}"),
                        "deployment: ");
        QVERIFY(hpc.asRoot("squeue --noheader").isEmpty());
    }

    void dataIsUploadedOnceAndThenFoundByItsLocation()
    {
        Hpc hpc;
        writeFile(hpc.home() + "/set/part one/a.txt", "pictures\n");
        hpc.add("data", "{name: set, path: ~/set}");
        const Outcome uploaded = hpc.trainctl({"data", "upload", "set", "--cluster", "hpc"});
        QVERIFY2(uploaded.exitCode == 0, qUtf8Printable(uploaded.errors));
        QCOMPARE(must(hpc.api().paths({"~/.trainyard/data/set", "hpc"}).wait()).items.value(0).name(), "part one");
        const QString command = "cat \"$TRAINYARD_DATA_SET\"/*/a.txt; echo $TRAINYARD_DATA_SET";
        QCOMPARE(hpc.completedLog(hpc.start(command, "data: [set]").id),
                 "pictures\n/run/cluster/home/member/.trainyard/data/set\n");
        VERIFY_CONTAINS(hpc.log(hpc.run(command, "data: [set]").id), hpc.home() + "/set");
    }

    void aProjectsRequirementsAreBuiltOnANodeAndShared()
    {
        Hpc hpc;
        hpc.as("member",
               "python3 - <<'END'\n" + readFile(sourcePath("tests/support/scripts/make_packages.py")) + "END");
        hpc.write("requirements.txt", "beta\n");
        const QString keys =
            "environment: requirements.txt\ndeployment: master-worker\nslurm: {nodes: 2}\nenv: {UV_OFFLINE: 1, "
            "PIP_FIND_LINKS: ~/wheels, PATH: '"
            + condaPrefix("installers") + "/bin:/usr/bin:/bin'}";
        const QByteArray first = hpc.completedLog(hpc.start("beta", keys).id);
        VERIFY_CONTAINS(first, "[environment] + beta==1.0");
        QCOMPARE(first.count("beta ran"), 2);
        QVERIFY(!hpc.completedLog(hpc.start("beta", keys).id).contains("[environment]"));
    }

    /// No package channel can be reached from the cluster, so micromamba is a script that notes what it is asked.
    void anEnvironmentIsBuiltByAJobAndUnusableUntilThen()
    {
        Hpc hpc;
        Hpc::wrap("micromamba", "until [ -e ~/go ]; do sleep 0.05; done; mkdir -p \"$4/conda-meta\"; echo \"$1 $2\" "
                                ">\"$4/how\"; cat \"$6\" >>\"$4/how\"");
        hpc.add("environments", "{name: lab, kind: conda, path: " + quoted(condaPrefix()) + '}');
        VERIFY_CONTAINS(
            refusalOf(hpc.api().buildEnvironment({LibraryKind::Environment, "lab"}, "hpc", "name: x").wait()),
            "dependencies");
        const Job build = must(hpc.api()
                                   .buildEnvironment({LibraryKind::Environment, "lab"}, "hpc",
                                                     "\xef\xbb\xbf"
                                                     "dependencies:\r\n- python\r\n")
                                   .wait());
        VERIFY_CONTAINS(refusalFor(hpc, "environment: lab"), "is still being built");
        hpc.as("member", "touch go");
        hpc.waitFor(build.id, JobStatus::Completed);
        QCOMPARE(hpc.completedLog(hpc.start("cat $CONDA_PREFIX/how", "environment: lab").id),
                 "env create\ndependencies:\n- python\n");
    }

    void aRebuildIsForGpusAndReplacesTheEnvironmentOnlyOnceItHasSucceeded()
    {
        Hpc hpc;
        Hpc::wrap("nvidia-smi", "exit 9");
        Hpc::wrap(
            "micromamba",
            R"(! grep -q broken "$6" || exit 1; mkdir -p "$4/conda-meta"; echo $(cat "$6") $CONDA_OVERRIDE_CUDA >"$4/how")");
        const auto usedAfterBuilding = [&hpc](const QByteArray& package) {
            hpc.waitForEnd(
                must(hpc.api()
                         .buildEnvironment({LibraryKind::Environment, "own"}, "hpc", "dependencies: [" + package + ']')
                         .wait())
                    .id);
            return hpc.completedLog(hpc.start("cat $CONDA_PREFIX/how", "environment: own").id);
        };
        QCOMPARE(usedAfterBuilding("first"), "dependencies: [first] 12.0\n");
        QCOMPARE(usedAfterBuilding("broken"), "dependencies: [first] 12.0\n");
        QCOMPARE(usedAfterBuilding("second"), "dependencies: [second] 12.0\n");
    }

    void aBuildAddsAnEnvironmentThatTheLibraryLacks()
    {
        Hpc hpc;
        Hpc::wrap("micromamba", "mkdir -p \"$4/conda-meta\"");
        hpc.waitFor(
            must(hpc.api().buildEnvironment({LibraryKind::Environment, "new"}, "hpc", "dependencies: [python]").wait())
                .id,
            JobStatus::Completed);
        VERIFY_CONTAINS(hpc.completedLog(hpc.start("echo $CONDA_PREFIX", "environment: new").id), "/environments/new-");
    }

    /// The image is a folder, since mounting an image file needs /dev/fuse, which not every computer lets users open.
    void aContainerRunsInApptainerAndIsRefusedWithoutOne()
    {
        Hpc hpc(Hpc::noCluster);
        Hpc::wrap("podman", "exit 1"); // It is installed, and does not work.
        const QString apptainer = condaPrefix("apptainer") + "/bin";
        hpc.addCluster("hpc", "hpc-member", "setup: PATH=" + apptainer + ":$PATH");
        hpc.addCluster("bare", "hpc-member");
        hpc.status("bare");
        VERIFY_CONTAINS(refusalOf(hpc.trySubmit(
                            "{name: x, cluster: bare, command: x, environment: {image: busybox}, compute: {cpus: 1}}")),
                        "environment: bare has neither Apptainer nor podman");

        hpc.asRoot("mkdir -p ~/image/bin; cd ~/image; cp /bin/busybox bin; for p in sh cat sleep; do ln -s busybox "
                   "bin/$p; done; echo image >mark\n"
                   "PATH="
                   + apptainer
                   + ":$PATH apptainer --silent build --sandbox /run/cluster/home/member/box .; chown -R member "
                     "/run/cluster/home/member/box");
        hpc.write("code.txt", "code\n");
        const Job job =
            hpc.start("cat /mark code.txt; echo $WHO $CUDA_VISIBLE_DEVICES; sleep 600",
                      "environment: {image: busybox, locations: {hpc: ~/box}}\nenv: {WHO: me}\ncompute: {gpus: 1}");
        hpc.waitFor(job.id, JobStatus::Running);
        hpc.waitForLog(job.id, "image\ncode\nme 0\n");
        QCOMPARE(hpc.trainctl({"connect", job.id, "--", "cat", "/mark"}).output, "image\n");
        must(hpc.api().stop(job.id).wait());
        hpc.waitFor(job.id, JobStatus::Stopped);
    }

    void theManualsJobFileRuns()
    {
        Hpc hpc;
        Hpc::wrap("module", "true");
        hpc.write("train.py", "import os; print('rank {RANK} of {WORLD_SIZE}'.format(**os.environ))");
        const Job job = hpc.waitFor(hpc.submit(jobFileInManual("clusters") + inConda()).id, JobStatus::Completed);
        VERIFY_CONTAINS(hpc.log(job.id), "rank 7 of 8");
    }
};

TY_TEST(ClusterTrainingTest);

} // namespace ty::test

#include "ClusterTrainingTest.moc"
