#include "tests/support/Conda.h"

#include <QJsonDocument>
#include <QJsonObject>

namespace ty::test {

/// Real W&B and MLflow from PyPI, with no login and no network, and real Lightning.
class TrackerTest : public QObject {
    Q_OBJECT

    static QString inTrackers()
    {
        return "\nenvironment: {kind: venv, path: " + quoted(qEnvironmentVariable("TRAINYARD_TEST_CONDA") + "/trackers")
               + '}';
    }

    static QJsonObject curvesOf(Yard& yard, const QString& id)
    {
        QJsonObject curves;
        for (const Curve& curve : must(yard.api().curves(id).wait()).curves) {
            QStringList points;
            for (const CurvePoint& point : curve.points)
                points << QString("%1:%2").arg(point.step).arg(point.value);
            curves[curve.tag] = points.join(' ');
        }
        return curves;
    }

    static QJsonObject expectedOf(const Job& job)
    {
        return QJsonDocument::fromJson(readFile(job.outputFolder + "/expected.json")).object();
    }

private slots:
    void aJobAndAnImportHaveWhatTheLibraryLogged_data()
    {
        QTest::addColumn<QString>("command");
        QTest::newRow("W&B") << "python track.py wandb";
        QTest::newRow("MLflow's database") << "python track.py mlflow";
        QTest::newRow("MLflow's files")
            << "MLFLOW_ALLOW_FILE_STORE=true MLFLOW_TRACKING_URI=./mlruns python track.py mlflow";
    }

    void aJobAndAnImportHaveWhatTheLibraryLogged()
    {
        QFETCH(const QString, command);
        Yard yard;
        yard.addScript("track.py");
        const Job job = yard.waitFor(yard.start(command, inTrackers()).id, JobStatus::Completed);
        VERIFY_CONTAINS(yard.say({"import", "."}), "Imported 1 run.");
        const QString imported = must(yard.api().jobs({.name = "first"}).wait()).items.value(0).id;
        // The next job finds the first one's run in the same folder.
        const Job next = yard.waitFor(yard.start(command, inTrackers()).id, JobStatus::Completed);
        for (const QString& id : {job.id, imported, next.id}) {
            QCOMPARE(curvesOf(yard, id), expectedOf(job));
            QCOMPARE(must(yard.api().curves(id).wait()).curves.size(), 2);
            VERIFY_CONTAINS(yard.say({"results", id}), "lr 0.5 net.depth 3");
        }
        QCOMPARE(yard.say({"results", job.id}).contains("best 0.75"), command.contains("wandb"));
    }

    void addHparamsGivesParametersAndLeavesThePrintedLoss()
    {
        Yard yard;
        yard.addScript("track.py");
        const Job job = yard.waitFor(yard.start("python track.py hparams", inTrackers()).id, JobStatus::Completed);
        QCOMPARE(curvesOf(yard, job.id), expectedOf(job));
        VERIFY_CONTAINS(yard.say({"results", job.id}), "lr 0.5 net.depth 3");
    }

    void lightningShowsItsRichBarAndGoesOnFromItsCheckpoint()
    {
        Yard yard;
        yard.addScript("lightning_resume.py");
        const QString id = yard.start("python lightning_resume.py",
                                      "code: " + yard.path() + "\nresume: [--ckpt_path, '{checkpoint}']" + inTrackers())
                               .id;
        yard.waitFor(id, JobStatus::Failed);
        VERIFY_CONTAINS(yard.log(id), "\rEpoch 1/2 ");
        const Checkpoint saved = must(yard.api().checkpoints(id).wait()).items.value(0);
        QCOMPARE(saved.name, "lightning_logs/version_0/checkpoints/epoch=1-step=10.ckpt");
        QCOMPARE(saved.metrics.value(0).name, "train_loss");
        must(yard.api().activate(id).wait());
        yard.waitFor(id, JobStatus::Completed);
        const Curve resumed = must(yard.api().curves(id).wait()).curves.last();
        QCOMPARE(resumed.run + ' ' + resumed.tag, "lightning_logs/version_1 train_loss");
        QCOMPARE(resumed.points.first().step, 10);
        VERIFY_CONTAINS(yard.say({"results", id}), "width 4");
    }
};

TY_TEST(TrackerTest);

} // namespace ty::test

#include "TrackerTest.moc"
