#include "models/core/Text.h"
#include "tests/support/Ready.h"
#include "tests/support/Web.h"

namespace ty::test {

/// Every framework, in the environment that Trainyard builds for it.
class ReadyFrameworkTest : public QObject {
    Q_OBJECT

    std::optional<Yard> m_yard;

    Job start(const QString& keys) { return m_yard->submit("name: a" + offlineHub() + '\n' + keys); }
    QStringList curvesOf(const Job& job)
    {
        return textsOf(must(m_yard->api().curves(job.id).wait()).curves, &Curve::tag);
    }

private slots:
    void init() { lendReadyEnvironments(m_yard.emplace()); }
    void cleanup() { m_yard.reset(); }

    void eachEnvironmentHasWhatItsCardSays()
    {
        int count = 0;
        for (const LibraryItem& item : must(m_yard->api().library(LibraryKind::Environment, {}).wait()).items) {
            if (!item.spec.hasRecipe())
                continue;
            const Job job = m_yard->start("cd $CONDA_PREFIX; python -V; ls lib/python3.*/site-packages conda-meta",
                                          "environment: " + item.name);
            const QString installed =
                '\n' + QString(m_yard->completedLog(job.id)).toLower().replace('-', '_').replace(' ', '_');
            for (const QString& software : item.software)
                QVERIFY2(installed.contains('\n' + software.toLower().replace(' ', '_')),
                         qUtf8Printable(item.name + ": " + software));
            ++count;
        }
        QCOMPARE(count, 9);
    }

    void aStarterTrainsAloneAndGoesOnExactly_data()
    {
        QTest::addColumn<QString>("name");
        for (const char* name : {"mxnet", "paddlepaddle"})
            QTest::newRow(name) << name;
    }
    void aStarterTrainsAloneAndGoesOnExactly()
    {
        QFETCH(QString, name);
        const QString keys = QString("template: %1\nparameters: {epochs: 2}\n").arg(name);
        const Job whole = start(keys);
        const QString log = trainedLog(*m_yard, whole);
        VERIFY_CONTAINS(log, "epoch 2/2  loss=0.3");
        QVERIFY(curvesOf(whole).contains("loss/train"));
        const Job rest = m_yard->submit("name: b" + offlineHub() + '\n' + keys
                                        + "checkpoints: {from: " + whole.checkpointFolder + "/step-000000001}");
        const QString later = trainedLog(*m_yard, rest);
        QVERIFY(!later.contains("epoch 1/2"));
        VERIFY_CONTAINS(later, log.sliced(log.indexOf("Rank 0 of 1")).section('\n', 0, 0));
    }

    void twoRanksTrainOneModel_data()
    {
        QTest::addColumn<QString>("keys");
        QTest::newRow("MXNet") << "template: mxnet\ndeployment: server-worker";
        QTest::newRow("PaddlePaddle") << "template: paddlepaddle\ndeployment: collective";
    }
    void twoRanksTrainOneModel()
    {
        QFETCH(QString, keys);
        verifyRanksEndAlike(trainedLog(*m_yard, start(keys + "\nparameters: {epochs: 1}")));
    }

    void paddlesOwnLauncherJoinsTheTasks()
    {
        shell(*m_yard,
              "cd " + sourcePath("resources/templates") + "; cp shared/*.py paddlepaddle/train.py " + m_yard->path());
        verifyRanksEndAlike(trainedLog(*m_yard, start("command: python -m paddle.distributed.launch train.py --epochs "
                                                      "1\nenvironment: ready-paddlepaddle\ndeployment: collective")));
    }

    void visualDlShowsTheCurveThatTrainyardReads()
    {
        const Job job = start("template: paddlepaddle\nparameters: {epochs: 1}");
        trainedLog(*m_yard, job);
        const QList<Curve> curves = must(m_yard->api().curves(job.id).wait()).curves;
        const auto loss = std::ranges::find(curves, CurveSource::VisualDl, &Curve::source);
        QVERIFY(loss != curves.end());
        const Viewer viewer = must(m_yard->api().openViewer({.tool = "visualdl", .jobs = {job.id}}).wait());
        QCOMPARE(viewer.message, "Running.");
        VERIFY_CONTAINS(bodyOf(fetchRaw(viewer.url)), "<title>VisualDL");
        WAIT_UNTIL(bodyOf(fetchRaw(viewer.url.section("/app/", 0, 0) + "/app/api/scalar/tags")).contains("loss/train"));
        QCOMPARE(loss->points.size(), 469);
    }

    void eachRankLearnsFromTheOthersData_data()
    {
        QTest::addColumn<QString>("keys");
        const QString tasks = "\ndeployment: master-worker\nenvironment: ";
        const auto built = [](const char* name) { return "{kind: conda, path: " + readyPrefix(name) + '}'; };
        QTest::newRow("accelerate") << "command: torchrun shards_train.py accelerate" + tasks + "ready-transformers";
        QTest::newRow("DeepSpeed") << "command: torchrun shards_train.py deepspeed" + tasks + built("deepspeed");
        QTest::newRow("JAX") << "command: python shards_train.py jax" + tasks + "ready-jax";
        QTest::newRow("Horovod") << "command: mpirun python shards_train.py horovod\ndeployment: mpi\nenvironment: "
                                        + built("horovod");
        QTest::newRow("Horovod by its startup file")
            << "startupFile: horovod_train.py\ndeployment: mpi\nenvironment: " + built("horovod");
    }
    void eachRankLearnsFromTheOthersData()
    {
        QFETCH(QString, keys);
        m_yard->addScript("shards_train.py");
        m_yard->write("horovod_train.py", "import sys; sys.argv.append('horovod'); import shards_train");
        const QString log = trainedLog(*m_yard, start(keys));
        for (const int rank : {0, 1})
            VERIFY_CONTAINS(log, QString("rank %1 learned [1.0, 2.0]").arg(rank));
    }

    void lightningTrainsOverTwoTasks()
    {
        m_yard->addScript("lightning_train.py");
        const QString log = trainedLog(*m_yard, start("command: python lightning_train.py devices=1\ndeployment: "
                                                      "master-worker\nenvironment: ready-lightning"));
        const QString result = "one of 2 has ";
        QCOMPARE(log.count(result + log.section(result, 1).left(7)), 2);
    }

    void theTensorFlowStarterTrains()
    {
        VERIFY_CONTAINS(trainedLog(*m_yard, start("template: tensorflow\nparameters: {epochs: 1}")),
                        "val_accuracy: 0.8");
    }

    void theCaffeStarterTrains()
    {
        const QString convert = "for part in train:train t10k:test; do for kind in images-idx3 labels-idx1; do\n"
                                "zcat /usr/share/datasets/fashion-mnist/${part%:*}-$kind-ubyte.gz >$kind; done\n"
                                "convert_mnist_data images-idx3 labels-idx1 lmdb/${part#*:}_lmdb; done";
        trainedLog(*m_yard, m_yard->start("mkdir lmdb; " + convert, "environment: ready-caffe"));
        const Job job = start("template: caffe\ndata: " + m_yard->path("lmdb"));
        VERIFY_CONTAINS(trainedLog(*m_yard, job), "accuracy = 0.8");
        QVERIFY(!curvesOf(job).filter("accuracy").isEmpty());
        QVERIFY(!must(m_yard->api().checkpoints(job.id).wait()).items.isEmpty());
    }

    void aWorkspaceHasJupyterLabWhoseUseKeepsItAwake()
    {
        const Job job = start("template: workspace\nenvironment: ready-numpy\nidleTimeout: 20s");
        m_yard->waitForOutput(job, "The workspace is ready");
        const Viewer viewer = must(m_yard->api().openViewer({.tool = "jupyterlab", .jobs = {job.id}}).wait());
        QCOMPARE(viewer.message, "Running.");
        const QString activity = fromUtf8(m_yard->runFolder(job.id).activity());
        const QByteArray before = readFile(activity);
        WAIT_UNTIL(bodyOf(fetchRaw(viewer.url)).contains("JupyterLab") && readFile(activity) != before);
        QCOMPARE(keyOf(m_yard->waitFor(job.id, JobStatus::Stopped).current().reason.code), "idle");
    }
};

TY_TEST(ReadyFrameworkTest);

} // namespace ty::test

#include "ReadyFrameworkTest.moc"
