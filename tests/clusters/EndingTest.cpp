#include "tests/clusters/Hpc.h"

#include <csignal>

namespace ty::test {

/// What Slurm and its other users do to a job.
class EndingTest : public QObject {
    Q_OBJECT

    static QString endOf(Hpc& hpc, const Job& job)
    {
        const Job ended = hpc.waitForEnd(job.id);
        return keyOf(ended.status()) + ' ' + keyOf(ended.current().reason.code);
    }

    static Job jobNamed(Hpc& hpc, const QString& name)
    {
        QList<Job> found;
        WAIT_UNTIL(!(found = must(hpc.api().jobs({.name = name}).wait()).items).isEmpty());
        return found.first();
    }

private slots:
    void aTimeOutIsNoSuccessEvenIfTheScriptExitsCleanly()
    {
        Hpc hpc;
        const Job job = hpc.start("trap 'exit 0' TERM; echo waiting; while :; do sleep 0.05; done", "timeLimit: 90s");
        hpc.waitForLog(job.id, "waiting");
        QCOMPARE(hpc.asRoot("squeue --noheader --format=%l"), "2:00");
        hpc.asRoot("scontrol update EndTime=now+1 JobId=" + hpc.slurmIdOf(job));
        QCOMPARE(endOf(hpc, job), "failed time_limit");
    }

    void tooMuchMemoryIsNamed()
    {
        Hpc hpc;
        QCOMPARE(endOf(hpc, hpc.start("python3 -c 'import time; held = b\"x\" * 300_000_000; time.sleep(600)'",
                                      "compute: {memory: 100MiB}")),
                 "failed out_of_memory");
    }

    void anOutsideScancelStopsItForGood()
    {
        Hpc hpc;
        const Job running = hpc.startWaiting(wholeV100Node + QString("backoffLimit: 1\nmaxRestarts: 1"));
        const Job waiting = hpc.start("true", wholeV100Node);
        hpc.as("member", "scancel " + hpc.slurmIdOf(waiting));
        hpc.as("operator", "scancel " + hpc.slurmIdOf(running));
        QCOMPARE(endOf(hpc, running), "stopped cancelled");
        QCOMPARE(endOf(hpc, waiting), "stopped cancelled");
        QVERIFY(!hpc.job(waiting.id).current().startedAt);
    }

    void anOutsideScancelIsTheOnlySigterm_data()
    {
        QTest::addColumn<QString>("command");
        QTest::newRow("alone") << "python3 counting_saver.py";
        QTest::newRow("behind a shell") << "python3 counting_saver.py; echo next";
    }
    void anOutsideScancelIsTheOnlySigterm()
    {
        QFETCH(QString, command);
        Hpc hpc;
        hpc.addScript("counting_saver.py");
        const std::array jobs{hpc.start(command), hpc.start(command), hpc.start(command), hpc.start(command)};
        for (const Job& job : jobs)
            hpc.as("member", "scancel " + hpc.slurmIdOf(hpc.waitForOutput(job, "waiting")));
        for (const Job& job : jobs) {
            QCOMPARE(endOf(hpc, job), "stopped cancelled");
            VERIFY_CONTAINS(hpc.log(job.id), "saved after 1 SIGTERM");
        }
    }

    /// As Slurm does it with proctrack/cgroup.
    void aSigtermToTheStepsTaskAloneIsPassedOn()
    {
        Hpc hpc;
        hpc.addScript("counting_saver.py");
        const Job job = hpc.start("python3 counting_saver.py & " + Yard::farGate()
                                  + "; kill $(cut -d ' ' -f 4 /proc/$PPID/stat); wait");
        WAIT_UNTIL(hpc.log(job.id).count("waiting") == 2);
        Yard::releaseFar(job);
        hpc.waitForEnd(job.id);
        VERIFY_CONTAINS(hpc.log(job.id), "saved after 1 SIGTERM, worker alive");
    }

    void theTimeLimitComesBeforeSlurmsOwn()
    {
        Hpc hpc;
        hpc.addScript("counting_saver.py");
        const QString asIfLate = "slurm: {setup: 'SLURM_JOB_END_TIME=$((SLURM_JOB_END_TIME - 3560))'}";
        const Job job = hpc.start("python3 counting_saver.py", "timeLimit: 1h\n" + asIfLate);
        QCOMPARE(endOf(hpc, job), "failed time_limit");
        VERIFY_CONTAINS(hpc.log(job.id), "saved after 1 SIGTERM, worker alive");
    }

    void mpiRanksOnEveryNodeSave()
    {
        Hpc hpc;
        hpc.addScript("loader_saver.py");
        const Job job = hpc.start("mpirun python loader_saver.py fork",
                                  "slurm: {nodes: 2}\ndeployment: {type: mpi, workers: 2}" + inConda());
        WAIT_UNTIL(hpc.log(job.id).count("training\n") == 2);
        must(hpc.api().stop(job.id).wait());
        QCOMPARE(hpc.waitFor(job.id, JobStatus::Stopped).current().reason.text, "Stopped on request.");
        QVERIFY2(hpc.log(job.id).count("saved after 1 SIGTERM") == 2, hpc.log(job.id));
    }

    void aPreemptedJobReturnsUnlessItCannotResume()
    {
        Hpc hpc;
        const QString oneGpu = "compute: {cpus: 8, gpus: 1, gpuType: v100}\n";
        const Job returns = hpc.startWaiting(oneGpu);
        const Job fragile = hpc.startWaiting(oneGpu + "preemptible: false");
        hpc.as("colleague", "sbatch --partition=rush --cpus-per-task=16 --gres=gpu:2 --wrap=true");
        QCOMPARE(endOf(hpc, fragile), "failed preempted");
        WAIT_UNTIL(hpc.job(returns.id).attempts.size() == 2);
        Yard::releaseFar(returns);
        QCOMPARE(keyOf(hpc.waitFor(returns.id, JobStatus::Completed).attempts.first().reason.code), "preempted");
    }

    void aNodeFailureIsNamedAndRetried()
    {
        Hpc hpc;
        const Job job = hpc.startWaiting("compute: {nodeNames: [n3]}");
        const Job retried = hpc.startWaiting("compute: {gpus: 1, gpuType: v100}\nbackoffLimit: 1");
        Hpc::signal("n3.pid", SIGKILL, true);
        hpc.asRoot("scontrol update NodeName=n3 State=DOWN Reason='It caught fire'");
        QCOMPARE(endOf(hpc, job), "failed node_failed");
        QCOMPARE(hpc.log(job.id), "waiting\n");
        WAIT_UNTIL(must(hpc.api().nodes("hpc").wait()).items.last().reason == "It caught fire");
        WAIT_UNTIL(hpc.job(retried.id).current().reason.text
                   == "The nodes that it needs are down, drained or reserved.");

        Yard::releaseFar(retried);
        hpc.restart("node 3");
        hpc.asRoot("scontrol update NodeName=n3 State=RESUME || true"); // It may have come back by itself.
        QCOMPARE(hpc.waitFor(retried.id, JobStatus::Completed).attempts.size(), 2);
    }

    void aSuspendedJobShowsAsPaused()
    {
        Hpc hpc;
        const Job job = hpc.startWaiting();
        hpc.asRoot("scontrol suspend " + hpc.slurmIdOf(job));
        VERIFY_CONTAINS(hpc.waitFor(job.id, JobStatus::Paused).current().reason.text, "Slurm has suspended it");
        VERIFY_CONTAINS(refusalOf(hpc.api().activate(job.id).wait()), "decides when it goes on");
        hpc.asRoot("scontrol resume " + hpc.slurmIdOf(job));
        hpc.waitFor(job.id, JobStatus::Running);
    }

    /// The node says that it has an Arm processor, and a script stands in for that runner.
    void aNodeRunsTheRunnerForItsProcessor()
    {
        Hpc hpc;
        hpc.completedLog(hpc.start("true").id);
        const QString folder = hpc.status().workFolder;
        hpc.as("member",
               "cd " + folder
                   + "; mkdir arm; printf '#!/bin/sh\\necho aarch64' >arm/uname; for r in bin/trainyard-runner-*; do "
                     "printf '#!/bin/sh\\ntouch ~/on-arm; exec \"${0%%.aarch64}\" \"$@\"' >$r.aarch64; done; "
                     "chmod +x arm/uname bin/*.aarch64");
        hpc.completedLog(hpc.start("test ! -e ~/on-arm").id);
        hpc.completedLog(hpc.start("test -e ~/on-arm", "slurm: {setup: 'PATH=" + folder + "/arm:$PATH'}").id);
        hpc.as("member", "cd " + folder + "; rm -r arm bin/*.aarch64 ~/on-arm");
    }

    void setUpLinesRunFirstAndTheirFailureIsTheReason()
    {
        Hpc hpc(Hpc::noCluster);
        hpc.addCluster("hpc", "hpc-member", "setup: export FIRST=cluster");
        QCOMPARE(hpc.completedLog(hpc.start("echo $SECOND", "slurm: {setup: ['export SECOND=$FIRST-job']}").id),
                 "cluster-job\n");

        const Job secret = hpc.start("echo $HF_TOKEN $FIRST | rev", "slurm: {setup: export HF_TOKEN=typed-by-hand}");
        QCOMPARE(hpc.completedLog(secret.id), "retsulc dnah-yb-depyt\n");
        const QByteArray script = readFile(hpc.job(secret.id).clusterFolder + "/attempts/1/job.sh");
        VERIFY_CONTAINS(script, "#SBATCH");
        QVERIFY(!script.contains("typed"));

        hpc.addCluster("sealed", "hpc-member", "setup: export HF_TOKEN=of-the-cluster");
        const Job sealed = hpc.Yard::start("echo $HF_TOKEN; echo $HF_TOKEN | rev", "cluster: sealed");
        QCOMPARE(hpc.completedLog(sealed.id), "********\nretsulc-eht-fo\n");
        QCOMPARE(shell(hpc, "grep -rl of-the-cluster ~/data " + hpc.job(sealed.id).clusterFolder + " || true"), "");

        const Job open = hpc.waitForOutput(hpc.Yard::start(Yard::farGate(), "cluster: sealed"), "waiting");
        QCOMPARE(hpc.trainctl({"connect", open.id, "--", "sh", "-c", "echo $HF_TOKEN | rev"}).output,
                 "retsulc-eht-fo\n");
        Yard::releaseFar(open);

        const Job failed = hpc.waitFor(hpc.start("true", "slurm: {setup: module load cuda}").id, JobStatus::Failed);
        VERIFY_CONTAINS(failed.current().reason.text, "module: command not found");
        VERIFY_CONTAINS(hpc.log(failed.id), "module: command not found");

        QCOMPARE(hpc.waitFor(hpc.start("true", "slurm: {setup: test -d /absent}").id, JobStatus::Failed)
                     .current()
                     .reason.text,
                 "The batch script failed before the job started: The set-up line “test -d /absent” gave exit code 1.");
        hpc.addCluster("modules", "hpc-member", "setup: module load cuda");
        VERIFY_CONTAINS(hpc.trainctl({"cluster", "test", "modules"}).errors, "module: command not found");

        const Job stuck = hpc.start("true", "slurm: {setup: sleep 600}");
        hpc.waitFor(stuck.id, JobStatus::Preparing);
        must(hpc.api().stop(stuck.id).wait());
        QCOMPARE(endOf(hpc, stuck), "stopped stopped");
    }

    void aRefusalAndAHoldAreToldInWords()
    {
        Hpc hpc;
        VERIFY_CONTAINS(hpc.waitFor(hpc.start("true", "slurm: {options: --reservation=absent}").id, JobStatus::Failed)
                            .current()
                            .reason.text,
                        "Slurm refused it: Requested reservation is invalid.");
        VERIFY_CONTAINS(
            hpc.waitFor(hpc.start("true", "slurm: {options: --bogus}").id, JobStatus::Failed).current().reason.text,
            "unrecognized option '--bogus'");
        VERIFY_CONTAINS(refusalOf(hpc.trySubmit("name: none\ncluster: hpc\ncommand: x\nslurm: {nodes: 0}")),
                        "at least one node");
        const Job held = hpc.start("true", "slurm: {options: --hold}");
        WAIT_UNTIL(hpc.job(held.id).current().reason.code == ReasonCode::Held);
        must(hpc.api().remove(held.id).wait());
        WAIT_UNTIL(hpc.asRoot("squeue --noheader").isEmpty());
    }

    void plainSbatchJobsAreListedWithStatusLogAndStop()
    {
        Hpc hpc(Hpc::noCluster);
        const auto sbatch = [&hpc](const QString& options) { return hpc.as("member", "sbatch --parsable " + options); };
        const QString running =
            sbatch("--job-name=$'odd|name\\n' --error=%x.err --wrap='echo out; echo err >&2; sleep 600'");
        const QString failing = sbatch("--job-name=bad --wrap='echo why; exit 4'");
        const QString array = sbatch("--job-name=many --array=1-3%1 --wrap='echo task $SLURM_ARRAY_TASK_ID; until [ -e "
                                     "go ]; do sleep 0.05; done'");
        hpc.as("colleague", "sbatch --job-name=theirs --wrap=true");
        hpc.addCluster("hpc", "hpc-member");
        hpc.addCluster("twin", "hpc-member");

        const Job job = hpc.waitFor(jobNamed(hpc, "odd|name-" + running).id, JobStatus::Running);
        QVERIFY(job.external);
        WAIT_UNTIL(hpc.log(job.id).contains("out\n") && hpc.log(job.id).contains("err\n"));
        VERIFY_CONTAINS(refusalOf(hpc.api().pause(job.id).wait()), "can only watch and stop it");
        must(hpc.api().stop(job.id).wait());
        hpc.waitFor(job.id, JobStatus::Stopped);

        const Job failed = hpc.waitFor(jobNamed(hpc, "bad-" + failing).id, JobStatus::Failed);
        QCOMPARE(failed.current().exitCode(), 4);
        QCOMPARE(hpc.log(failed.id), "why\n");
        must(hpc.api().remove(failed.id).wait());

        QCOMPARE(jobNamed(hpc, "many-" + array).status(), JobStatus::Queued);
        hpc.as("member", "touch go");
        QCOMPARE(hpc.completedLog(jobNamed(hpc, "many-" + array + "_3").id), "task 3\n");
        WAIT_UNTIL(hpc.jobs().size() == 4); // The row of the waiting tasks goes at its own cluster's next look.
        QVERIFY(QFile::exists(Hpc::path("home/member/slurm-" + failing + ".out")));
    }
};

TY_TEST(EndingTest);

} // namespace ty::test

#include "EndingTest.moc"
