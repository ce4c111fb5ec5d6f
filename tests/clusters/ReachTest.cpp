#include "tests/clusters/Hpc.h"

#include <QDir>
#include <QElapsedTimer>

#include <csignal>

namespace ty::test {

class ReachTest : public QObject {
    Q_OBJECT

    static ClusterStatus test(Hpc& hpc, const QString& cluster = "hpc")
    {
        return must(hpc.api().testCluster(cluster).wait());
    }

    static ClusterStatus answer(Hpc& hpc, const ClusterStatus& asking, const QString& text)
    {
        return must(hpc.api().answerPrompt("hpc", {asking.prompt.value().id, text}).wait());
    }

    /// The step that failed, and why.
    static QString failureIn(const ClusterStatus& status)
    {
        const ClusterStep last = status.steps.value(status.steps.size() - 1);
        return last.ok ? "none" : last.name + ": " + last.message;
    }

    static qsizetype signIns() { return readFile(Hpc::path("log/sshd.log")).count("Accepted "); }

private slots:
    void anEditSendsOnlyTheFilesThatTheClusterLacks()
    {
        Hpc hpc;
        shell(hpc, "head -c 3M /dev/urandom > model.pt");
        Hpc::wrap("tar", "stat -c %s \"$2\" >> ~/received; exec /usr/bin/tar \"$@\"");
        for (const char* edit : {"first", "second"}) {
            hpc.write("train.sh", "wc -c < model.pt; echo " + QByteArray(edit));
            QCOMPARE(hpc.completedLog(hpc.start("sh train.sh").id), "3145728\n" + QByteArray(edit) + '\n');
        }
        const QStringList received = hpc.as("member", "cat received").split('\n');
        QCOMPARE(received.size(), 2);
        QVERIFY(received[0].toLongLong() > 3 * MiB && received[1].toLongLong() < 100 * KiB);
        QCOMPARE(hpc.as("member", "du -smc .trainyard/snapshots .trainyard/jobs | tail -1 | cut -f1"), "4");
    }

    void whatTheClusterHasBecomesComputeCards()
    {
        Hpc hpc;
        const ClusterStatus status = test(hpc);
        QCOMPARE(failureIn(status), "none");
        QCOMPARE(status.steps.size(), 7);
        QCOMPARE(status.inventory(), "3 nodes · 8 × a100, 2 × v100");
        QVERIFY(!status.isOperator);
        QVERIFY(must(hpc.api().sshHosts().wait()).items.contains("hpc-member"));

        const Job job = hpc.waitFor(hpc.Yard::start("echo $SLURM_JOB_PARTITION $CUDA_VISIBLE_DEVICES",
                                                    "compute: hpc-rush-v100-2\nworkdir: none")
                                        .id,
                                    JobStatus::Completed);
        QCOMPARE(hpc.log(job.id), "rush 0,1\n");
        must(hpc.api().removeItem({LibraryKind::Cluster, "hpc"}).wait());
        for (const LibraryItem& size : must(hpc.api().library(LibraryKind::Compute).wait()).items)
            QCOMPARE(size.spec.cluster, "");
        QCOMPARE(hpc.log(job.id), "rush 0,1\n");
    }

    void theTestNamesTheStepThatFails_data()
    {
        QTest::addColumn<QString>("host");
        QTest::addColumn<QString>("keys");
        QTest::addColumn<QString>("command");
        QTest::addColumn<QByteArray>("script");
        QTest::addColumn<QString>("failure");
        QTest::newRow("port") << "ssh://127.0.0.1:9" << "" << "" << QByteArray()
                              << "connection: ssh://127.0.0.1:9 cannot be reached";
        QTest::newRow("processor") << "hpc-member" << "" << "uname" << QByteArray("echo Linux riscv64")
                                   << "architecture: This installation of Trainyard has no runner for Linux riscv64";
        QTest::newRow("folder") << "hpc-member" << "workFolder: /usr/{user}" << "" << QByteArray()
                                << "workFolder: /usr/member cannot be written";
        QTest::newRow("old") << "hpc-member" << "" << "sinfo" << QByteArray("echo slurm 20.11.9")
                             << "slurm: Slurm 20.11.9 is too old";
        QTest::newRow("partition") << "hpc-member" << "partition: absent" << "" << QByteArray()
                                   << "submission: Slurm would refuse";
    }
    void theTestNamesTheStepThatFails()
    {
        QFETCH(QString, host);
        QFETCH(QString, keys);
        QFETCH(QString, command);
        QFETCH(QByteArray, script);
        QFETCH(QString, failure);
        Hpc hpc(Hpc::noCluster);
        if (!command.isEmpty())
            Hpc::wrap(command, script);
        hpc.addCluster("hpc", host, keys);
        VERIFY_CONTAINS(failureIn(test(hpc)), failure);
        QCOMPARE(hpc.trainctl({"cluster", "test", "hpc"}).exitCode, 1);
    }

    void aNewHostKeyAndAPasswordAreAskedFor()
    {
        Hpc hpc(Hpc::noCluster);
        QFile::remove(hpc.home() + "/.ssh/known_hosts");
        hpc.addCluster("hpc", "hpc-guest");
        ClusterStatus status = test(hpc);
        QVERIFY(status.prompt && status.prompt->confirms);
        VERIFY_CONTAINS(status.prompt->text, hpc.asRoot("ssh-keygen -lf /run/cluster/host_key.pub").section(' ', 1, 1));
        VERIFY_CONTAINS(failureIn(answer(hpc, status, "no")), "The host key of hpc-guest was not accepted");

        status = answer(hpc, test(hpc), "yes");
        QVERIFY(status.prompt && !status.prompt->confirms);
        VERIFY_CONTAINS(refusalOf(hpc.trySubmit("{name: x, cluster: hpc, command: x, compute: {cpus: 1}}")),
                        "trainctl cluster test hpc");
        QCOMPARE(failureIn(answer(hpc, answer(hpc, status, "wrong"), "open sesame")), "none");
        QCOMPARE(hpc.completedLog(hpc.start("id -un").id), "guest\n");
        QVERIFY(!test(hpc).prompt);
        QCOMPARE(hpc.execute("grep", {"-r", "open sesame", hpc.home()}).exitCode, 1);

        // Nobody may be there to answer, and a try that fails counts against the account.
        Hpc::signal("sshd.pid", SIGKILL, true);
        hpc.restart("sshd");
        WAIT_UNTIL(hpc.status().state == ClusterState::Disconnected);
    }

    void aChangedHostKeyIsRefused()
    {
        Hpc hpc(Hpc::noCluster);
        writeFile(hpc.home() + "/.ssh/known_hosts", "login " + readFile(Hpc::path("user_key.pub")));
        hpc.addCluster("hpc", "hpc-member");
        const ClusterStatus status = test(hpc);
        VERIFY_CONTAINS(failureIn(status), "is not the one that ssh knows");
        QCOMPARE(keyOf(status.state), "disconnected");
    }

    void aJumpHostAndAnAgentAreUsed()
    {
        Hpc hpc(Hpc::noCluster);
        QProcess agent;
        agent.start("ssh-agent", {"-D", "-a", hpc.home() + "/agent"});
        const auto endAgent = qScopeGuard([&agent] {
            agent.kill();
            agent.waitForFinished();
        });
        qputenv("SSH_AUTH_SOCK", (hpc.home() + "/agent").toUtf8());
        WAIT_UNTIL(hpc.execute("ssh-add", {Hpc::path("user_key")}).exitCode == 0);
        writeFile(hpc.home() + "/.ssh/config", "Host hpc-member\n  ProxyJump hpc-colleague\n"
                                                   + Hpc::sshConfig("none", hpc.home() + "/.ssh/known_hosts"));
        hpc.addCluster("hpc", "hpc-member");
        QCOMPARE(hpc.completedLog(hpc.start("id -un").id), "member\n");
        VERIFY_CONTAINS(readFile(Hpc::path("log/sshd.log")), "Accepted publickey for colleague");
    }

    void slurmsCommandsOnTheServersOwnComputerNeedNoSsh()
    {
        Hpc hpc(Hpc::noCluster);
        const qsizetype before = signIns();
        hpc.addCluster("hpc", "", "workFolder: " + Hpc::path("home/member/shared"));
        const Job job =
            hpc.waitFor(hpc.start("hostname", "workdir: none\ncompute: {nodeNames: [n2]}").id, JobStatus::Completed);
        QCOMPARE(hpc.log(job.id), "n2\n");
        QCOMPARE(signIns(), before);
    }

    void manyJobsShareOneConnectionOneQueryAndOneCopyOfTheirCode()
    {
        const qsizetype before = signIns();
        Hpc::wrap("squeue", "echo >>~/queries; exec /usr/bin/squeue \"$@\"");
        QElapsedTimer clock;
        clock.start();
        Hpc hpc;
        hpc.write("train.sh", "sleep 3");
        QList<Job> jobs;
        while (jobs.size() < 12)
            jobs << hpc.start("sh train.sh");
        for (const Job& job : std::as_const(jobs))
            hpc.waitFor(job.id, JobStatus::Completed);
        const qsizetype queries = readFile(Hpc::path("home/member/queries")).size();
        QVERIFY2(queries > 0 && queries <= clock.elapsed() / 1000 + 1, QByteArray::number(queries));
        QCOMPARE(signIns(), before + 1);
        QCOMPARE(QDir(Hpc::path("home/member/.trainyard/snapshots")).entryList({"code-*"}).size(), 1);

        hpc.killServer();
        QCOMPARE(hpc.status().steps.value(3).message, "This version is there already.");
    }
};

TY_TEST(ReachTest);

} // namespace ty::test

#include "ReachTest.moc"
