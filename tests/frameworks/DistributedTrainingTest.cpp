#include "tests/support/Conda.h"

#include <QRegularExpression>
#include <csignal>

namespace ty::test {

/// Real PyTorch, TensorFlow and Open MPI. Each script can learn its weights only from the other ranks' data.
class DistributedTrainingTest : public QObject {
    Q_OBJECT

    static constexpr const char* masterAndTwo = "\ndeployment: {type: master-worker, workers: 2}";

    static Job start(Yard& yard, const QString& keys, const QString& environment = "torch")
    {
        for (const char* script :
             {"ddp_train.py", "lightning_train.py", "ps_train.py", "mpi_train.py", "slow_saver.py"})
            yard.addScript(script);
        return yard.submit("name: a\nenv: {OMP_NUM_THREADS: 1}\n" + keys + inConda(environment));
    }

private slots:
    void threeRanksTrainTogether_data()
    {
        QTest::addColumn<QString>("keys");
        QTest::newRow("plain") << QString("startupFile: ddp_train.py") + masterAndTwo;
        QTest::newRow("torchrun") << QString("command: torchrun ddp_train.py") + masterAndTwo;
        QTest::newRow("a typed flag wins") << "command: torchrun --nproc-per-node 3 ddp_train.py";
    }
    void threeRanksTrainTogether()
    {
        QFETCH(QString, keys);
        Yard yard;
        const QByteArray log = yard.completedLog(start(yard, keys).id);
        for (const int rank : {0, 1, 2})
            VERIFY_CONTAINS(log, QString("rank %1 learned [1.0, 2.0, 3.0]").arg(rank));
    }

    void lightningTrainsOneModelWithoutBeingToldOfTheTasks_data()
    {
        QTest::addColumn<int>("ranks");
        QTest::newRow("devices=1") << 2;
        QTest::newRow("devices=2") << 4;
    }
    void lightningTrainsOneModelWithoutBeingToldOfTheTasks()
    {
        QFETCH(int, ranks);
        Yard yard;
        const QString command = QString("command: python lightning_train.py ") + QTest::currentDataTag();
        const QString log = yard.completedLog(start(yard, command + "\ndeployment: master-worker").id);
        const QString result = QString("one of %1 has ").arg(ranks);
        QCOMPARE(log.count(result + log.section(result, 1).left(7)), ranks);
    }

    void tasksThatWouldTrainAloneFail_data()
    {
        QTest::addColumn<QString>("remedy");
        QTest::newRow("python lightning_train.py num_nodes=1") << "Give it num_nodes=2, or leave that out";
        QTest::newRow("torchrun --standalone ddp_train.py") << "Use torchrun, without --standalone";
    }
    void tasksThatWouldTrainAloneFail()
    {
        QFETCH(QString, remedy);
        Yard yard;
        yard.write("launch.sh", QTest::currentDataTag());
        const Job job = start(yard, "command: bash launch.sh\ndeployment: master-worker");
        VERIFY_CONTAINS(yard.waitFor(job.id, JobStatus::Failed).current().reason.text, remedy);
    }

    void torchrunStartsARankForEachGpuAndItsWrapperIsNotTheReason()
    {
        Yard yard(Yard::twoGpus);
        const Job job = yard.waitFor(
            start(yard, "command: torchrun ddp_train.py --fail\ncompute: {cpus: 0.01, gpus: 2}").id, JobStatus::Failed);
        VERIFY_CONTAINS(yard.log(job.id), "[rank1]: ValueError");
        QCOMPARE(job.current().reason.text, "ValueError: bad batch (exit code 1).");
    }

    void theRankThatRaisedIsNamed()
    {
        Yard yard;
        const Job job = yard.waitFor(start(yard, QString("command: torchrun ddp_train.py --fail") + masterAndTwo).id,
                                     JobStatus::Failed);
        VERIFY_CONTAINS(job.current().reason.text, "worker-1: ValueError: bad batch");
    }

    void aKilledWorkerRestartsAndResumes_data()
    {
        QTest::addColumn<QString>("program");
        QTest::newRow("plain") << "python";
        QTest::newRow("torchrun") << "torchrun";
    }
    void aKilledWorkerRestartsAndResumes()
    {
        QFETCH(QString, program);
        Yard yard;
        const Job job = start(yard, "maxRestarts: 1\ncommand: " + program + " ddp_train.py --hold" + masterAndTwo);
        WAIT_UNTIL(countAlive(processesIn(yard.path("holding"))) == 1);
        ::kill(processesIn(yard.path("holding")).first().pid, SIGKILL);

        const Job ended = yard.waitFor(job.id, JobStatus::Completed);
        QCOMPARE(ended.attempts.size(), 2);
        const QString reason = ended.attempts[0].reason.text;
        QVERIFY2(reason.startsWith("worker-1: ") && reason.contains("SIGKILL"),
                 qUtf8Printable(reason + '\n' + yard.log(job.id, {}, 1)));
        QCOMPARE(yard.log(job.id).count("resumed after epoch 2"), 3);
        QCOMPARE(yard.log(job.id).count("learned [1.0, 2.0, 3.0]"), 3);
    }

    void theBuiltInTrainerSharesItsBatches()
    {
        Yard yard;
        const Job job = start(yard, "template: custom-pytorch\nparameters: {epochs: 1, batch-size: 256}\ncheckpoints: "
                                    "{frequency: step}\ndeployment: master-worker");
        const QString log = yard.completedLog(job.id);
        QStringList figures;
        for (const QRegularExpressionMatch& match : QRegularExpression("val_accuracy=(.*)").globalMatch(log))
            figures << match.captured(1);
        QVERIFY2(figures.size() == 2 && figures[0] == figures[1] && figures[0].toDouble() > 0.7, qUtf8Printable(log));
        QCOMPARE(log.count("Saved "), 1);
        QCOMPARE(must(yard.api().checkpoints(job.id).wait()).items.size(), 2);
    }

    void tensorFlowWorkersMeetOnTheirServer()
    {
        Yard yard;
        const Job job = yard.waitFor(
            start(yard, "startupFile: ps_train.py\ndeployment: {type: ps-worker, servers: 1, workers: 2}", "tensorflow")
                .id,
            JobStatus::Completed);
        for (const char* worker : {"[worker-0]", "[worker-1]"})
            VERIFY_CONTAINS(yard.log(job.id), worker + QString(" learned [1.0, 2.0]"));
        QCOMPARE(job.current().tasks.last().status, JobStatus::Stopped);
    }

    void mpiRanksTrainTogether_data()
    {
        QTest::addColumn<QString>("keys");
        QTest::newRow("wrapped") << "startupFile: mpi_train.py\ndeployment: {type: mpi, workers: 2}";
        QTest::newRow("as typed") << "command: mpirun -np 2 python mpi_train.py\ndeployment: {type: mpi, workers: 3}";
    }
    void mpiRanksTrainTogether()
    {
        QFETCH(QString, keys);
        Yard yard;
        QCOMPARE(yard.completedLog(start(yard, keys).id).count("learned [1.0, 2.0]"), 2);
    }

    void aLauncherLeavesItsRanksTheirGraceTime_data()
    {
        QTest::addColumn<QString>("keys");
        QTest::newRow("torchrun") << "command: torchrun --nproc-per-node 2 slow_saver.py";
        QTest::newRow("mpirun") << "startupFile: slow_saver.py\ndeployment: mpi";
    }
    void aLauncherLeavesItsRanksTheirGraceTime()
    {
        QFETCH(QString, keys);
        Yard yard;
        const Job job = start(yard, keys);
        WAIT_UNTIL(QFile::exists(yard.path("ready-0")) && QFile::exists(yard.path("ready-1")));
        must(yard.api().stop(job.id).wait());
        QCOMPARE(yard.waitFor(job.id, JobStatus::Stopped).current().reason.text, "Stopped on request.");
        QCOMPARE(yard.log(job.id).count("saved"), 2);
    }

    void mpirunsReportIsNotTheReason()
    {
        Yard yard;
        const Job job =
            start(yard, "startupFile: mpi_train.py\nparameters: {fail: }\ndeployment: {type: mpi, workers: 5}");
        QCOMPARE(yard.waitFor(job.id, JobStatus::Failed).current().reason.text,
                 "launcher-0: ValueError: bad batch (exit code 1).");
    }
};

TY_TEST(DistributedTrainingTest);

} // namespace ty::test

#include "DistributedTrainingTest.moc"
