#include "app/server/engines/remote/SshLink.h"
#include "app/server/engines/slurm/SlurmReasons.h"
#include "tests/support/Testing.h"

namespace ty::test {

namespace slurm = server::slurm;

/// The forms of other releases than the test cluster's are those of Slurm's manual and source.
class SlurmRepliesTest : public QObject {
    Q_OBJECT

    /// What the command prints for one row.
    static QString rowFor(const QStringList& command, const QMap<QString, QString>& values)
    {
        QString row;
        for (const QString& column : command.last().section('=', 1).split(','))
            row += values.value(column.section(':', 0, 0), "N/A") + slurm::separator();
        return row + '\n';
    }
    static slurm::Record jobWith(const QMap<QString, QString>& values)
    {
        return slurm::parseJobs(rowFor(slurm::ownJobsCommand(), values)).value(0);
    }

private slots:
    void noNameOrNoticeShiftsAColumn()
    {
        const QString name = "a|b\n17|RUNNING, ~x~";
        const QList<slurm::Record> jobs = slurm::parseJobs(
            "Welcome\n" + rowFor(slurm::ownJobsCommand(), {{"JobArrayID", "7"}, {"Name", name}, {"Nice", "-4"}})
            + "Maintenance on Monday\n"
            + rowFor(slurm::ownJobsCommand(), {{"JobArrayID", "8_[1-3]"}, {"TimeLimit", "1-02:00:00"}}) + "9"
            + slurm::separator());
        QCOMPARE(jobs.size(), 2);
        QCOMPARE(jobs[0].id + ' ' + jobs[0].name + ' ' + jobs[1].id, "7 " + name + " 8_[1-3]");
        QCOMPARE(jobs[0].nice, -4);
        QVERIFY(!jobs[0].startAt && !jobs[0].timeLimit);
        QVERIFY(jobs[1].timeLimit == std::chrono::hours(26));
    }

    void gpusAreReadInEveryForm_data()
    {
        QTest::addColumn<QString>("perNode");
        QTest::addColumn<QString>("allocated");
        QTest::addColumn<QString>("gpus");
        QTest::newRow("22.05") << "gres:gpu:a100:2" << "" << "4 a100";
        QTest::newRow("later") << "gres/gpu:a100:2" << "" << "4 a100";
        QTest::newRow("no type") << "gres/gpu:3" << "" << "6 ";
        QTest::newRow("no count") << "gres/gpu" << "" << "2 ";
        QTest::newRow("a slice") << "gres/gpu:1g.10gb:1" << "" << "2 1g.10gb";
        QTest::newRow("--gpus") << "N/A" << "cpu=4,gres/gpu=3,gres/gpu:h100=3" << "3 h100";
        QTest::newRow("others") << "gres/shard:4" << "cpu=4,gres/gpumem=0" << "0 ";
    }
    void gpusAreReadInEveryForm()
    {
        QFETCH(QString, perNode);
        QFETCH(QString, allocated);
        const slurm::Record job = jobWith({{"NumNodes", "2"}, {"tres-per-node", perNode}, {"tres-alloc", allocated}});
        QTEST(QString::number(job.resources.gpus) + ' ' + job.gpuType, "gpus");
    }

    void memoryExitsAndFileNamesAreRead()
    {
        QCOMPARE(jobWith({{"tres-alloc", "cpu=2,mem=1.50G,node=1"}}).resources.memory, 1536 * MiB);
        QCOMPARE(jobWith({{"exit_code", "768"}}).exitCode, 3);
        QCOMPARE(jobWith({{"exit_code", "3:0"}}).exitCode, 3);
        QCOMPARE(jobWith({{"exit_code", "9"}}).signal, 9);
        QCOMPARE(jobWith({{"exit_code", "0:9"}}).signal, 9);
        QCOMPARE(jobWith({{"JobID", "12"}, {"Name", "%j"}, {"WorkDir", "/w"}, {"STDOUT", "%x-%4j-%%.out"}}).output,
                 "/w/%j-0012-%.out");
        QCOMPARE(slurm::parseAccounting("CANCELLED by 1000|0:15|1700000000\n").value().state, "CANCELLED");
        QVERIFY(!slurm::parseAccounting("RUNNING|0:0|Unknown\n") && !slurm::parseAccounting(""));
        QCOMPARE(slurm::expandHosts("n[08-10,7],r[1-2]c[1-2],gpu").join(' '), "n08 n09 n10 n7 r1c1 r1c2 r2c1 r2c2 gpu");
    }

    void aNodeInTwoPartitionsIsOneNode()
    {
        QMap<QString, QString> node{{"NodeList", "g1"},
                                    {"Partition", "main*"},
                                    {"CPUsState", "8/56/0/64"},
                                    {"Available", "up"},
                                    {"Time", "infinite"},
                                    {"Reason", "none"},
                                    {"Gres", "gpu:a100:2(S:0,1),gpu:t4:1,shard:8"},
                                    {"GresUsed", "gpu:a100:1(IDX:1),gpu:t4:0(IDX:N/A)"}};
        const QString first = rowFor(slurm::nodesCommand(), node);
        node.insert({{"Partition", "debug"}, {"Available", "drain"}, {"Time", "30:00"}});
        const slurm::Inventory found = slurm::parseNodes(first + rowFor(slurm::nodesCommand(), node));

        QVERIFY(found.partitions
                == QList<Partition>({{"main", true}, {"debug", false, false, std::chrono::minutes(30)}}));
        QCOMPARE(found.nodes.size(), 1);
        QCOMPARE(found.nodes[0].partitions.join(' ') + found.nodes[0].reason, "main debug");
        QStringList gpus;
        for (const Gpu& gpu : found.nodes[0].machine.gpus)
            gpus << gpu.name + (gpu.inUse ? "*" : "");
        QCOMPARE(gpus.join(' '), "a100 a100* t4");
        QCOMPARE(found.nodes[0].machine.reserved.milliCpus, 8000);
    }

    void onlyAClearAnswerOfSbatchIsBelieved()
    {
        using enum slurm::Receipt::Kind;
        const auto kindOf = [](const QString& reply) { return slurm::parseReceipt(reply).kind; };
        QCOMPARE(slurm::parseReceipt("sbatch: 3 hours of your budget are left\n41;east\nexit 0\n").id, "41");
        QVERIFY(kindOf("41\n") == UnderWay);
        QVERIFY(kindOf("exit 0\n") == Unsure);
        QVERIFY(kindOf("exit 137\n") == Unsure);
        QVERIFY(kindOf("sbatch: unrecognized option '--bogus'\nexit 255\n") == Refused);
        QVERIFY(kindOf("sbatch: error: Batch job submission failed: Zero Bytes were transmitted\nexit 1\n") == Unsure);
        QVERIFY(kindOf("sbatch: error: AssocMaxSubmitJobLimit\nexit 1\n") == Full);
        const slurm::Receipt refusal =
            slurm::parseReceipt("sbatch: error: Batch job submission failed: Invalid qos specification\nexit 1\n");
        QVERIFY(refusal.kind == Refused);
        QCOMPARE(refusal.message, "Invalid qos specification.");
    }

    void aWaitIsToldInWords_data()
    {
        QTest::addColumn<QString>("code");
        QTest::addColumn<QString>("text");
        QTest::newRow("QOSMaxGRESPerUser") << "quota" << "The limit on GPUs of its QOS";
        QTest::newRow("AssocGrpCPUMinutesLimit") << "quota" << "The limit on time of your Slurm account";
        QTest::newRow("QOSMaxWallDurationPerJobLimit") << "never_fits" << "more time than its QOS allows";
        QTest::newRow("ReqNodeNotAvail, Reserved for maintenance") << "waiting_for_resources" << "reserved";
        QTest::newRow("SomethingNew") << "waiting_in_line" << "SomethingNew";
    }
    void aWaitIsToldInWords()
    {
        QFETCH(QString, text);
        const Reason reason = slurm::whyPending({.reason = QTest::currentDataTag()});
        QTEST(keyOf(reason.code), "code");
        VERIFY_CONTAINS(reason.text, text);
    }

    void slurmsNoticesNameTheEndOfAForgottenJob()
    {
        const auto endOf = [](const QString& state, const QString& output) {
            const std::optional<Reason> reason = slurm::whyEnded(state, output);
            return reason ? keyOf(reason->code) : "own";
        };
        const QString notice = "slurmstepd: error: *** %1 ON n1 CANCELLED AT 2026-01-02T03:04:05%2 ***\n";
        QCOMPARE(endOf("", notice.arg("JOB 7", " DUE TO TIME LIMIT")), "time_limit");
        QCOMPARE(endOf("", notice.arg("STEP 7.0", " DUE TO PREEMPTION")), "preempted");
        QCOMPARE(endOf("", notice.arg("JOB 7", " DUE TO NODE FAILURE, SEE SLURMCTLD LOG FOR DETAILS")), "node_failed");
        QCOMPARE(endOf("", notice.arg("JOB 7", " DUE to SIGNAL Terminated")), "cancelled");
        QCOMPARE(endOf("FAILED", notice.arg("STEP 7.0", "")), "own");
        QCOMPARE(endOf("FAILED", "error: Detected 1 oom_kill event in StepId=7.0."), "out_of_memory");
        QCOMPARE(endOf("FAILED", "error: Detected 1 oom-kill event(s) in StepId=7.0."), "out_of_memory");
        QCOMPARE(endOf("OUT_OF_MEMORY", ""), "out_of_memory");
        QCOMPARE(endOf("COMPLETED", ""), "own");
    }

    void onlyANetworkFaultIsTriedAgain()
    {
        const auto waits = [](const char* errors) { return server::explainSshFailure("hpc", errors).needsPerson; };
        QVERIFY(!waits("ssh: Could not resolve hostname hpc: Temporary failure in name resolution"));
        QVERIFY(waits("me@hpc: Permission denied (publickey)."));
        QVERIFY(waits("Received disconnect from 10.0.0.1 port 22:2: Too many authentication failures"));
    }
};

TY_TEST(SlurmRepliesTest);

} // namespace ty::test

#include "SlurmRepliesTest.moc"
