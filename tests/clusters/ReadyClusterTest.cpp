#include "tests/clusters/Hpc.h"
#include "tests/support/Ready.h"

namespace ty::test {

class ReadyClusterTest : public QObject {
    Q_OBJECT

private slots:
    void aStarterTrainsOverTwoNodes_data()
    {
        QTest::addColumn<QString>("type");
        QTest::newRow("mxnet") << "server-worker";
        QTest::newRow("paddlepaddle") << "collective";
    }
    void aStarterTrainsOverTwoNodes()
    {
        QFETCH(QString, type);
        const QString name = QTest::currentDataTag();
        Hpc hpc;
        const Job job = hpc.submit(
            QString("name: a\ncluster: hpc\ntemplate: %1\ndeployment: %2\nslurm: {nodes: 2}\nparameters: {epochs: 1}\n"
                    "environment: {kind: conda, path: %3}\ncompute: {cpus: 1}")
                .arg(name, type, readyPrefix(name))
            + offlineHub());
        verifyRanksEndAlike(trainedLog(hpc, job));
        const QList<Task> tasks = hpc.job(job.id).current().tasks;
        QVERIFY(tasks[0].node != tasks[1].node);
    }
};

TY_TEST(ReadyClusterTest);

} // namespace ty::test

#include "ReadyClusterTest.moc"
