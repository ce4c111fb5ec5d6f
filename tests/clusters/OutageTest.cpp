#include "tests/clusters/Hpc.h"

#include <csignal>

namespace ty::test {

class OutageTest : public QObject {
    Q_OBJECT

    static qsizetype submissionsOf(const Hpc& hpc, const Job& job)
    {
        return hpc.asRoot("squeue --noheader --states=all --format=%k").count(job.id);
    }

    static void expectOneRun(Hpc& hpc, const Job& job)
    {
        QCOMPARE(hpc.waitFor(job.id, JobStatus::Completed).attempts.size(), 1);
        QCOMPARE(hpc.log(job.id), "once\n");
        QCOMPARE(submissionsOf(hpc, job), 1);
    }

private slots:
    void aBackupHasTheResultsThatTheClusterLoses()
    {
        Hpc hpc;
        const Job job = hpc.waitFor(
            hpc.start("mkdir -p a/b; echo one >a/b/c; cd $TRAINYARD_CHECKPOINT_DIR; seq 3000000 >7.pt; chmod 750 7.pt; "
                      "ln -s $PWD/7.pt ../output/best.pt; for i in $(seq 1200); do echo $i >../output/$i; done")
                .id,
            JobStatus::Completed);
        const auto digest = [&hpc](const QString& folder) {
            return hpc.asRoot("cd " + folder
                              + "; find -L work output checkpoints -type f -printf '%p %m %Ts ' "
                                "-exec md5sum {} + | tr ' ' '\\n' | sort | md5sum");
        };
        const QString before = digest(job.clusterFolder);
        must(hpc.trainctl({"server", "backup", "whole"}));
        must(hpc.trainctl({"server", "backup", "light", "--without-clusters"}));
        QCOMPARE(hpc.asRoot("find light -name 7.pt"), "");
        hpc.asRoot("rm -r " + job.clusterFolder);
        QCOMPARE(digest("whole/jobs/" + job.id + "/cluster-1/" + job.id), before);

        must(hpc.trainctl({"server", "restore", "whole"}));
        QCOMPARE(must(hpc.file(job.id, "code/a/b/c")), "one\n");
        QVERIFY(must(hpc.file(job.id, "output/best.pt")).endsWith("\n3000000\n"));
        must(hpc.trainctl({"server", "backup", "again"}));
        QCOMPARE(digest("again/jobs/" + job.id + "/cluster-1/" + job.id), before);
    }

    void aBackupSaysWhichClusterWasAway()
    {
        Hpc hpc;
        hpc.waitFor(hpc.start("echo one >model").id, JobStatus::Completed);
        const Job local = hpc.waitFor(hpc.Yard::start("echo here").id, JobStatus::Completed);
        hpc.killServer();
        writeFile(hpc.home() + "/.ssh/config", "Host *\nHostName 127.0.0.1\nPort 1\n");
        VERIFY_CONTAINS(hpc.say({"server", "backup", "copy"}), "the results on hpc (it does not answer). (failed)");
        QVERIFY(QFileInfo::exists(hpc.Yard::path("copy/jobs/" + local.id)));
    }

    void aJobWhoseReplyIsLostIsFoundByItsTag()
    {
        Hpc hpc;
        const Job first = hpc.startWaiting(wholeV100Node); // So that only the tag can tell of the next.
        Hpc::wrap(
            "sbatch",
            "/usr/bin/sbatch \"$@\" >/dev/null; echo >>~/calls\n"
            "echo 'sbatch: error: Batch job submission failed: Socket timed out on send/recv operation' >&2; exit 1");
        const Job job = hpc.start("echo once", wholeV100Node);
        hpc.slurmIdOf(job);
        Yard::releaseFar(first);
        expectOneRun(hpc, job);
        QCOMPARE(readFile(Hpc::path("home/member/calls")), "\n");
    }

    void aJobThatNeverArrivedIsSentAgain()
    {
        Hpc hpc;
        Hpc::wrap("sbatch", "rm \"$0\"; echo 'sbatch: error: Batch job submission failed: Socket timed out on "
                            "send/recv operation' >&2; exit 1");
        expectOneRun(hpc, hpc.start("echo once"));
    }

    void aControllerThatAnswersTooLateGetsItOnce()
    {
        Hpc hpc;
        hpc.status();
        Hpc::wrap("sbatch", "touch ~/called; until [ -e ~/frozen ]; do sleep 0.05; done; /usr/bin/sbatch \"$@\"; "
                            "code=$?; touch ~/returned; exit $code");
        const Job job = hpc.start("echo once");
        WAIT_UNTIL(QFile::exists(Hpc::path("home/member/called")));
        Hpc::signal("state/controller.pid", SIGSTOP);
        writeFile(Hpc::path("home/member/frozen"), {});
        WAIT_UNTIL(QFile::exists(Hpc::path("home/member/returned")));
        Hpc::signal("state/controller.pid", SIGCONT);
        expectOneRun(hpc, job);
    }

    void aServerThatDiesDuringSbatchDoesNotSubmitAgain()
    {
        Hpc hpc;
        Hpc::wrap("sbatch", "echo >>~/calls; until [ -e ~/go ]; do sleep 0.05; done; exec /usr/bin/sbatch \"$@\"");
        const Job job = hpc.start("echo once");
        WAIT_UNTIL(QFile::exists(Hpc::path("home/member/calls")));
        hpc.killServer();
        WAIT_UNTIL(hpc.job(job.id).current().reason.text.contains("reply was lost"));
        writeFile(Hpc::path("home/member/go"), {});
        expectOneRun(hpc, job);
        QCOMPARE(readFile(Hpc::path("home/member/calls")), "\n");
    }

    void aFullQueueIsOfferedTheJobLater()
    {
        Hpc hpc;
        Hpc::wrap("sbatch", "rm \"$0\"; echo 'sbatch: error: QOSMaxSubmitJobPerUserLimit' >&2; exit 1");
        const Job job = hpc.start("echo once");
        WAIT_UNTIL(hpc.job(job.id).current().reason.code == ReasonCode::Quota);
        expectOneRun(hpc, job);
    }

    void withSshDownJobsAreStaleAndThenCatchUp()
    {
        Hpc hpc;
        const Job ending = hpc.startWaiting({}, R"(seq 500000; touch "$TRAINYARD_OUTPUT_DIR/done")");
        const Job stopped = hpc.startWaiting();
        const Job deleted = hpc.startWaiting();
        Hpc::signal("sshd.pid", SIGKILL, true);
        WAIT_UNTIL(hpc.job(ending.id).stale && hpc.status().state == ClusterState::Unreachable);
        QCOMPARE(hpc.job(ending.id).status(), JobStatus::Running);
        QCOMPARE(hpc.log(ending.id), "waiting\n");
        VERIFY_CONTAINS(refusalOf(hpc.trySubmit("{name: x, cluster: hpc, command: x, compute: {cpus: 1}}")),
                        "hpc is not connected");
        VERIFY_CONTAINS(refusalOf(hpc.api().files(ending.id, "output").wait()), "hpc is not connected");
        must(hpc.api().stop(stopped.id).wait());
        must(hpc.api().purge(deleted.id).wait());
        Yard::releaseFar(ending);
        WAIT_UNTIL(QFile::exists(ending.outputFolder + "/done"));

        hpc.restart("sshd");
        QVERIFY(!hpc.waitFor(ending.id, JobStatus::Completed).stale);
        QVERIFY(hpc.log(ending.id) == "waiting\n" + hpc.execute("seq", {"500000"}).output);
        hpc.waitFor(stopped.id, JobStatus::Stopped);
        WAIT_UNTIL(hpc.asRoot("squeue --noheader").isEmpty() && !QFile::exists(deleted.clusterFolder));
    }

    void withTheControllerDownLogsStillArriveAndNewJobsWait()
    {
        Hpc hpc;
        const Job job = hpc.startWaiting({}, "echo later; sleep 600");
        Hpc::signal("state/controller.pid", SIGTERM);
        WAIT_UNTIL(hpc.job(job.id).stale);
        QCOMPARE(keyOf(hpc.status().state), "degraded");
        Yard::releaseFar(job);
        hpc.waitForLog(job.id, "later");
        const Job next = hpc.start("echo once");
        hpc.restart("controller");
        expectOneRun(hpc, next);
        QVERIFY(!hpc.job(job.id).stale);
        QCOMPARE(hpc.job(job.id).status(), JobStatus::Running);
    }

    void jobsThatSlurmHasForgottenEndAsTheyDid()
    {
        Hpc hpc;
        const Job completed = hpc.startWaiting({}, "echo last words");
        const Job failed = hpc.startWaiting({}, "exit 3");
        const Job cancelled = hpc.startWaiting(wholeV100Node);
        const Job neverRan = hpc.start("true", wholeV100Node);
        const QString waiting = hpc.slurmIdOf(neverRan);
        hpc.killServer();
        hpc.as("member", "scancel " + waiting + ' ' + cancelled.current().schedulerId);
        Yard::releaseFar(completed);
        Yard::releaseFar(failed);
        WAIT_UNTIL(hpc.asRoot("squeue --noheader").isEmpty());
        Hpc::signal("state/controller.pid", SIGTERM);
        hpc.restart("controller -c");
        QCOMPARE(hpc.asRoot("squeue --noheader --states=all"), "");

        hpc.waitFor(completed.id, JobStatus::Completed);
        QCOMPARE(hpc.log(completed.id), "waiting\nlast words\n");
        QCOMPARE(hpc.waitFor(failed.id, JobStatus::Failed).current().exitCode(), 3);
        VERIFY_CONTAINS(hpc.waitFor(cancelled.id, JobStatus::Stopped).current().reason.text,
                        "cancelled outside Trainyard");
        VERIFY_CONTAINS(hpc.waitFor(neverRan.id, JobStatus::Stopped).current().reason.text, "without having run");
    }
};

TY_TEST(OutageTest);

} // namespace ty::test

#include "OutageTest.moc"
