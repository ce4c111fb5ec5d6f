#include "app/server/scheduler/Scheduler.h"
#include "models/domain/launch/CommandLine.h"
#include "models/domain/launch/Rendezvous.h"
#include "models/domain/spec/JobFields.h"
#include "tests/support/Testing.h"
#include "tests/unit/Specs.h"

#include <QJsonArray>
#include <QJsonDocument>

namespace ty::test {

/// The expected names and forms are those of each framework's own documentation or launcher.
class DeploymentTest : public QObject {
    Q_OBJECT

    /// Each task on a host of its own: h0, h1 and so on.
    static Rendezvous spread(const QByteArray& text)
    {
        const JobSpec spec = specOf(text);
        Rendezvous job{.jobId = "j",
                       .type = spec.deployment.value_or(Deployment{}).type,
                       .masterPort = 7000,
                       .hostFileFolder = "/run"};
        for (int i = 0; const PlannedTask& task : spec.tasks()) {
            job.tasks << Placement{task, QString("h%1").arg(i), 7001 + i};
            ++i;
        }
        return job;
    }
    static QString valuesOf(const Rendezvous& job, qsizetype task, const QString& names)
    {
        const QList<Variable> variables = job.variablesOf(task);
        QStringList values;
        for (const QString& name : names.split(' ')) {
            const auto found = std::ranges::find(variables, name, &Variable::name);
            values << (found == variables.end() ? "-" : found->value);
        }
        return values.join(' ');
    }

private slots:
    void eachTypeHasItsTasks_data()
    {
        QTest::addColumn<QString>("names");
        QTest::newRow("single") << "worker-0";
        QTest::newRow("{type: master-worker, workers: 2}") << "master-0 worker-0 worker-1";
        QTest::newRow("{type: Master/Worker, workers: 0}") << "master-0";
        QTest::newRow("{type: ps-worker, servers: 2, workers: 1, chief: yes}") << "chief-0 worker-0 ps-0 ps-1";
        QTest::newRow("server-worker") << "worker-0 worker-1 server-0 scheduler-0";
        QTest::newRow("{type: collective, workers: 3}") << "worker-0 worker-1 worker-2";
        QTest::newRow("MPI") << "launcher-0 worker-0 worker-1";
    }
    void eachTypeHasItsTasks()
    {
        QFETCH(QString, names);
        QCOMPARE(specOf(QByteArray("deployment: ") + QTest::currentDataTag()).taskNames().join(' '), names);
    }

    void impossibleLayoutsAreRefusedAtTheirKey()
    {
        for (const auto& [text, field] : {std::pair("{workers: 2}", "workers"),
                                          {"{type: mpi, workers: 0}", "workers"},
                                          {"{type: collective, servers: 1}", "servers"},
                                          {"{type: master-worker, workers: 1024}", "workers"},
                                          {"{type: master-worker, masterPort: 80}", "masterPort"},
                                          {"{type: mpi, compute: {ps: {cpus: 1}}}", "compute.ps"}})
            QCOMPARE(checkDeployment(specOf(QByteArray("deployment: ") + text).deployment.value()).value(0).field,
                     QString("deployment.") + field);
    }

    void pyTorchGetsRanksAndTorchrunItsDefaults()
    {
        const Rendezvous job =
            spread("compute: {gpus: 4}\ndeployment: {type: master-worker, workers: 2, compute: {master: {cpus: 2}}}");
        QCOMPARE(valuesOf(job, 2, "MASTER_ADDR MASTER_PORT RANK WORLD_SIZE LOCAL_RANK"), "h0 7000 2 3 0");
        QCOMPARE(valuesOf(job, 2, "PET_MASTER_ADDR PET_MASTER_PORT PET_NNODES PET_NODE_RANK PET_NPROC_PER_NODE"),
                 "h0 7000 3 2 4");
        QCOMPARE(valuesOf(job, 0, "RANK PET_NPROC_PER_NODE"), "0 1");
        // A script that finds RANK would wait for peers that a single job does not have.
        QCOMPARE(valuesOf(spread("compute: {gpus: 2}"), 0, "PET_NPROC_PER_NODE PET_MASTER_PORT RANK"), "2 7000 -");
    }

    void tensorFlowGetsItsCluster()
    {
        const Rendezvous job = spread("deployment: {type: ps-worker, chief: true}");
        const QJsonDocument config = QJsonDocument::fromJson(valuesOf(job, 2, "TF_CONFIG").toUtf8());
        QCOMPARE(config["cluster"]["chief"], (QJsonArray{"h0:7000"}));
        QCOMPARE(config["cluster"]["worker"], (QJsonArray{"h1:7002", "h2:7003"}));
        QCOMPARE(config["cluster"]["ps"], (QJsonArray{"h3:7004"}));
        QCOMPARE(config["task"]["type"], "worker");
        QCOMPARE(config["task"]["index"], 1);
    }

    void mxNetGetsWhatItsDistributedTrainingGuideLists()
    {
        const Rendezvous job = spread("deployment: {type: server-worker, workers: 3, servers: 2}");
        const QString names =
            "DMLC_ROLE DMLC_PS_ROOT_URI DMLC_PS_ROOT_PORT DMLC_NUM_SERVER DMLC_NUM_WORKER DMLC_WORKER_ID";
        QCOMPARE(valuesOf(job, 1, names), "worker h5 7000 2 3 1");
        QCOMPARE(valuesOf(job, 4, names), "server h5 7000 2 3 -");
        QCOMPARE(valuesOf(job, 5, names), "scheduler h5 7000 2 3 -");
    }

    void paddleGetsWhatItsLauncherReads()
    {
        const Rendezvous job = spread("deployment: collective");
        QCOMPARE(valuesOf(job, 1, "PADDLE_MASTER PADDLE_NNODES PADDLE_RANK POD_IP"), "h0:7000 2 1 h1");
        QCOMPARE(
            valuesOf(job, 1, "PADDLE_TRAINER_ID PADDLE_TRAINERS_NUM PADDLE_TRAINER_ENDPOINTS PADDLE_CURRENT_ENDPOINT"),
            "1 2 h0:7001,h1:7002 h1:7002");
    }

    void mpiGetsAHostFileAndOnlyAStartupFileIsWrapped()
    {
        const QByteArray keys = "compute: {gpus: 2}\ndeployment: mpi\n";
        QCOMPARE(spread(keys).hostFiles().value("hostfile"), "h1 slots=2\nh2 slots=2\n");
        QCOMPARE(commandLineOf(specOf(keys + "startupFile: train.py")), "mpirun -np 4 python3 train.py");
        QCOMPARE(commandLineOf(specOf(keys + "command: mpirun -np 2 ./a")), "mpirun -np 2 ./a");
        VERIFY_CONTAINS(rendezvousWarning(specOf(keys + "command: python a.py")), "runs once");
    }

    void aLauncherThatWouldKeepTheTasksApartIsRefused()
    {
        const auto refusalFor = [](const QByteArray& command) {
            return checkRendezvous(specOf("deployment: master-worker\ncommand: " + command)).value(0).message;
        };
        VERIFY_CONTAINS(refusalFor("torchrun --nproc_per_node 2 --standalone a.py"), "With “--standalone”");
        VERIFY_CONTAINS(refusalFor("python -m torch.distributed.run --nnodes=1 a.py"), "With “--nnodes=1”");
        VERIFY_CONTAINS(refusalFor("cd a && deepspeed a.py"), "with torchrun");
        QCOMPARE(refusalFor("torchrun --nnodes=1:2 a.py --standalone --deepspeed ds.json"), "");
    }

    void allTasksStartOrNone()
    {
        Machine machine{.total = {8000, 32 * GiB, 3},
                        .gpus = {{0, "NVIDIA A100"}, {1, "Tesla T4"}, {2, "NVIDIA A100"}}};
        const auto request =
            server::ResourceRequest::of(specOf("compute: {gpus: 1, gpuType: a100}\ndeployment: {type: "
                                               "master-worker, workers: 2, compute: {master: {gpus: 1}}}"));
        QCOMPARE(server::schedule({machine}, {request})[0].gpus, (QList<int>{1, 0, 2}));
        VERIFY_CONTAINS(
            server::neverFits(machine, specOf("compute: {cpus: 3}\ndeployment: {type: collective, workers: 3}"))
                .value(0)
                .message,
            "Its 3 tasks start together. The job needs 9 CPUs");
        QCOMPARE(server::schedule({machine, {{{1000, 0, 1}, {1}}}}, {request})[0].kind, server::Decision::Kind::Wait);
    }
};

TY_TEST(DeploymentTest);

} // namespace ty::test

#include "DeploymentTest.moc"
