#include "tests/kubernetes/Lab.h"
#include "tests/support/Ready.h"

namespace ty::test {

class ReadyPodTest : public QObject {
    Q_OBJECT

private slots:
    void aStarterTrainsAcrossPods_data()
    {
        QTest::addColumn<QString>("type");
        QTest::newRow("mxnet") << "server-worker";
        QTest::newRow("paddlepaddle") << "collective";
    }
    /// The environment comes from a claim, in place of an image of several gigabytes.
    void aStarterTrainsAcrossPods()
    {
        QFETCH(QString, type);
        const QString name = QTest::currentDataTag();
        const QString prefix = readyPrefix(name);
        const QString inClaim =
            QDir(QFileInfo(qEnvironmentVariable("TRAINYARD_TEST_CONDA")).canonicalFilePath()).relativeFilePath(prefix);
        Lab lab;
        const Job job = lab.submit(
            Lab::venue
            + QString("name: a\ntemplate: %1\ndeployment: %2\nparameters: {epochs: 1}\ncompute: {cpus: 0.4}\n"
                      "data: [fashion-mnist, {name: env, url: 'pvc://conda/%3', mountAt: '%4'}]\n"
                      "env: {OMP_NUM_THREADS: 1, PATH: '%4/bin:/bin', LD_LIBRARY_PATH: '%4/lib'}")
                  .arg(name, type, inClaim, prefix));
        verifyRanksEndAlike(trainedLog(lab, job));
    }
};

TY_TEST(ReadyPodTest);

} // namespace ty::test

#include "ReadyPodTest.moc"
