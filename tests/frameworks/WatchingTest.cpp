#include "models/results/CurveFormats.h"
#include "tests/support/Conda.h"
#include "tests/support/Web.h"

#include <QJsonArray>
#include <QJsonDocument>
#include <QJsonObject>

namespace ty::test {

/// Curves and viewers, with real PyTorch, TensorFlow, transformers, TensorBoard and JupyterLab.
class WatchingTest : public QObject {
    Q_OBJECT

    static Job train(Yard& yard, const QString& arguments)
    {
        const QString environment = inConda(arguments.startsWith("keras") ? "tensorflow" : "torch");
        const Job job = yard.start("python " + sourcePath("tests/support/scripts/real_runs.py") + ' ' + arguments,
                                   "env: {OMP_NUM_THREADS: 1}" + environment);
        return yard.waitFor(job.id, JobStatus::Completed);
    }

    /// Every point of every series, by run and tag.
    static QJsonObject readingOf(const QString& tensorboard)
    {
        QJsonObject series;
        const QString plugin = tensorboard + "data/plugin/scalars/";
        const QJsonObject runs = QJsonDocument::fromJson(bodyOf(fetchRaw(plugin + "tags"))).object();
        for (const QString& run : runs.keys()) {
            for (const QString& tag : runs[run].toObject().keys())
                series[run + ' ' + tag] =
                    QJsonDocument::fromJson(bodyOf(fetchRaw(plugin + "scalars?run=" + run + "&tag=" + tag))).array();
        }
        return series;
    }

private slots:
    void curvesEqualTensorBoards_data()
    {
        QTest::addColumn<QString>("framework");
        QTest::addColumn<QString>("series");
        QTest::newRow("PyTorch") << "torch" << "runs/torch/bias_up bias";
        QTest::newRow("TensorFlow") << "keras" << "logs/keras/validation epoch_loss";
        QTest::newRow("Hugging Face") << "trainer" << " train/loss";
    }

    void curvesEqualTensorBoards()
    {
        QFETCH(const QString, framework);
        QFETCH(const QString, series);
        Yard yard;
        const Job job = train(yard, framework);
        QJsonObject ours;
        for (const QJsonArray curves =
                 QJsonDocument::fromJson(yard.trainctl({"curves", job.id, "--json"}).output)["curves"].toArray();
             const QJsonValue curve : curves)
            ours[curve["run"].toString() + ' ' + curve["tag"].toString()] = curve["points"];
        VERIFY_CONTAINS(ours.keys().join('\n'), series);

        // One that is started by hand on the whole folder, and the one behind the link.
        const quint16 port = Service::freePort();
        const Service own(
            condaPrefix() + "/bin/tensorboard",
            {"--logdir", yard.path(), "--load_fast=true", "--host=127.0.0.1", "--port", QString::number(port)}, port);
        const Outcome link = yard.trainctl({"tensorboard", job.id});
        QCOMPARE(link.errors, "Waiting for it to answer…\n");
        VERIFY_CONTAINS(fetchRaw(link.output.trimmed()), "<title>TensorBoard</title>");
        for (const QString& url : {"http://" + own.address() + '/', QString(link.output.trimmed())}) {
            QJsonObject theirs;
            std::ignore = QTest::qWaitFor(
                [&] {
                    theirs = readingOf(url);
                    return theirs == ours;
                },
                60'000);
            QCOMPARE(theirs.keys(), ours.keys());
            for (const QString& name : ours.keys())
                QCOMPARE(QJsonDocument(ours[name].toArray()).toJson(QJsonDocument::Compact),
                         QJsonDocument(theirs[name].toArray()).toJson(QJsonDocument::Compact));
        }
    }

    void plainOutputGivesWhatTheFrameworkRecorded_data()
    {
        QTest::addColumn<QString>("framework");
        QTest::addColumn<QString>("tag");
        QTest::newRow("Keras") << "keras" << "val_loss";
        QTest::newRow("Hugging Face") << "trainer" << "loss";
    }

    void plainOutputGivesWhatTheFrameworkRecorded()
    {
        QFETCH(const QString, framework);
        QFETCH(const QString, tag);
        Yard yard;
        const QString id = train(yard, framework + " plain").id;
        const QString log = yard.log(id);
        const QStringList truth = log.section("truth ", 1).section('\n', 0, 0).trimmed().split(' ');
        // The log alone, without the files that the framework has written too.
        const CurveSet set =
            must(yard.api().curves(yard.run("cat " + writeFile(yard.path("printed"), yard.log(id))).id).wait());
        const auto curve = std::ranges::find(set.curves, tag, &Curve::tag);
        QVERIFY2(set.source == CurveSource::Log && curve != set.curves.end(), qUtf8Printable(log));
        QCOMPARE(curve->points.size(), truth.size());
        for (qsizetype i = 0; const CurvePoint& point : curve->points) {
            QCOMPARE(point.step, truth[i].section(':', 0, 0).toLongLong());
            QVERIFY(std::abs(point.value - truth[i++].section(':', 1).toDouble()) < 2e-4);
        }
        WAIT_UNTIL(yard.job(id).progress.fraction == 1);
    }

    void tensorBoardFollowsTheCurvesOfALog()
    {
        Yard yard;
        const QString id =
            yard.start("echo step 1 loss=0.5; " + Yard::gate() + "; echo step 2 loss=0.25", inConda()).id;
        const QString url = yard.trainctl({"tensorboard", id}).output.trimmed();
        WAIT_UNTIL(readingOf(url)["printed loss"].toArray().size() == 1);
        yard.release();
        WAIT_UNTIL(readingOf(url)["printed loss"].toArray().last().toArray().last() == 0.25);
    }

    void jupyterLabOpensThroughConnect()
    {
        Yard yard;
        const QString id =
            yard.waitFor(yard.start("sleep 600", "env: {GREETING: hello}" + inConda()).id, JobStatus::Running).id;
        const Outcome link = yard.trainctl({"connect", id, "--tool", "jupyterlab"});
        QCOMPARE(link.errors, "Waiting for it to answer…\n");
        // This still connects to loopback, and names the host as a member's browser names a team server.
        VERIFY_CONTAINS(fetchRaw(link.output.trimmed().replace("127.0.0.1", "gpu1.example")),
                        "<title>JupyterLab</title>");
        QCOMPARE(shell(yard, condaPrefix() + "/bin/python " + sourcePath("tests/support/scripts/use_jupyter.py") + ' '
                                 + link.output.trimmed()
                                 + " 'import os; print(os.environ[\"GREETING\"], os.getcwd())'"),
                 "hello " + yard.path());

        const QString port = shell(
            yard, "cat ~/.local/share/jupyter/runtime/jpserver-*.json | sed -n 's/.*\"port\": \\([0-9]*\\).*/\\1/p'");
        VERIFY_CONTAINS(
            fetchRaw("http://127.0.0.1:" + port + QUrl(link.output.trimmed()).path().chopped(4) + "/api/kernels"),
            "403");
        must(yard.api().stop(id).wait());
        WAIT_UNTIL(fetchRaw("http://127.0.0.1:" + port + '/').isEmpty());
    }
};

TY_TEST(WatchingTest);

} // namespace ty::test

#include "WatchingTest.moc"
