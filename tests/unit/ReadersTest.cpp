#include "models/readers/Extraction.h"
#include "models/readers/Records.h"
#include "models/readers/Store.h"
#include "models/results/FolderRuns.h"
#include "models/results/LogCurves.h"
#include "models/results/LossCurve.h"
#include "models/results/StoredResults.h"
#include "tests/support/EventRecords.h"
#include "tests/support/Testing.h"

#include <QRandomGenerator>
#include <QTemporaryDir>

namespace ty::test {

/// What every reader must do alike. TrackerTest holds them against the real libraries.
class ReadersTest : public QObject {
    Q_OBJECT

    /// Follows files as a runner does, and reads its store as the server does.
    struct Follower {
        readers::Extraction extraction;
        StoredResults results;
        qsizetype givenPoints = 0;

        void take(const readers::Findings& findings)
        {
            for (const auto& [tag, points] : findings.curves)
                givenPoints += std::ssize(points);
            const std::string records = readers::storeRecordsOf(findings);
            results.take(readers::findingsInRecord(std::string_view(records).substr(12, records.size() - 16)));
        }
        void update() { extraction.update(std::bind_front(&Follower::take, this)); }

        /// Such as "loss 1:0.5 2:0.4; acc = 0.9; lr: 0.1".
        QString finish(const QList<CurveMerger::Part>& others = {})
        {
            extraction.finish(std::bind_front(&Follower::take, this));
            CurveMerger merger;
            merger.update(results.parts() + others);
            QStringList texts;
            for (const Curve& curve : merger.since({}).curves) {
                texts << curve.tag;
                for (const CurvePoint& point : curve.points)
                    texts.last() += QString(" %1:%2").arg(point.step).arg(point.value);
            }
            for (const auto& [name, value] : results.finalValues().asKeyValueRange())
                texts << QString("%1 = %2").arg(name).arg(value);
            for (const auto& [name, value] : results.parameters().asKeyValueRange())
                texts << name + ": " + value;
            return texts.join("; ");
        }
    };

    static QByteArray trainerState(int steps)
    {
        QByteArrayList rows;
        for (int step = 1; step <= steps; ++step)
            rows << "{\"loss\": " + QByteArray::number(9 - step) + ", \"step\": " + QByteArray::number(step * 10) + '}';
        return "{\n \"best_metric\": null,\n \"log_history\": [\n" + rows.join(",\n") + "]\n}";
    }

    static QList<std::tuple<const char*, QByteArray, QString>> files()
    {
        const QByteArray run = "1/" + QByteArray(32, 'a');
        static const QByteArray metric = run + "/metrics/val/acc";
        static const QByteArray parameter = run + "/params/lr";
        return {
            {"metrics.csv", "epoch,step,train_loss,val_acc\n0,49,0.5,\n0,49,,0.7\n1,99,0.25,\n",
             "epoch 49:0 99:1; train_loss 49:0.5 99:0.25; val_acc 49:0.7"},
            {"results.csv",
             "   epoch,   time,  train/box_loss, metrics/mAP50(B)\n   1,  5.5,   1.5,  0.25\n   2, 9.5,  nan,  0.5\n",
             "metrics/mAP50(B) 1:0.25 2:0.5; train/box_loss 1:1.5 2:nan"},
            {"excel.csv", "\xEF\xBB\xBF\"Epoch\";\"Loss\"\r\n1;0,5\r\n\r\n2;0,25", "Loss 1:0.5 2:0.25"},
            {"again.tsv", "epoch\tstep\tloss\n1\t1\t4\n1\t2\t3\n2\t1\t2\n", "epoch 1:1 2:1 3:2; loss 1:4 2:3 3:2"},
            {"rows.csv", "epoch,loss\n1,4\n2,3\n2,tensor(2.5)\n", "loss 0:4 1:3 2:2.5"},
            {"splits.csv", "epoch,split,loss\n1,train,4\n1,val,5\n", "train/loss 1:4; val/loss 1:5"},
            {"modes.csv", "mode,epoch,iter,acc\ntrain,1,100,1%\nval,1,20,2%\ntrain,2,100,3%\nval,2,20,4%\n",
             "train/acc 100:1 200:3; train/epoch 100:1 200:2; val/acc 100:2 200:4; val/epoch 100:1 200:2"},
            {"long.csv", "step,metric,value\n1,loss,4\n1,acc,0.5\n", "acc 1:0.5; loss 1:4"},
            {"history.csv", ",loss,val_loss\n0,4,5\n1,3,4\n", "loss 0:4 1:3; val_loss 0:5 1:4"},
            {"one/results.csv", "accuracy,f1\n0.5,0.25\n", "accuracy = 0.5; f1 = 0.25"},
            {"models/results.csv", "lr,depth,val_acc\n0.1,2,0.5\n0.2,3,0.6\n", ""},
            {"predictions.csv", "epoch,id,label,pred,loss\n1,7,0,1,0.5\n1,8,1,1,0.25\n", ""},
            {"transactions.csv", "step,type,amount,score\n1,PAYMENT,9.5,3\n2,DEBIT,8,4\n", ""},
            {"samples.jsonl", "{\"step\": 1, \"prompt\": \"a\", \"reward\": 1}\n", ""},
            {"metrics.json",
             "{\"iteration\": 19, \"total_loss\": 4}\n{\"iteration\": 39, \"total_loss\": NaN, \"bbox\": {\"AP\": "
             "7}}\n",
             "bbox.AP 39:7; total_loss 19:4 39:nan"},
            {"log.txt", "{\"train_loss\": 6, \"epoch\": 0}\n{\"train_loss\": -Infinity, \"epoch\": 1}\n",
             "train_loss 0:6 1:-inf"},
            {"plain/log.txt", "epoch 1 loss 3\n", ""},
            {"history.json", R"({"loss": [4, 3], "acc": [0.5, 0.75]})", "acc 1:0.5 2:0.75; loss 1:4 2:3"},
            {"eval_results.json", "{\n \"epoch\": 3.0,\n \"eval_accuracy\": 0.5,\n \"eval_runtime\": 9\n}",
             "eval_accuracy = 0.5"},
            {"trainer_state.json", trainerState(2), "loss 10:8 20:7"},
            {"hparams.yaml", "lr: 0.1\nnet: !!python/object:a.Net\n  widths: [8, 4]\n", "lr: 0.1; net.widths: [8, 4]"},
            {".hydra/config.yaml", "a: {n: 3, m: '${.n}'}\nb: x${a.m}\nc: ${now:%H}\nd: ${d}",
             "a.m: 3; a.n: 3; b: x3; c: ${now:%H}; d: ${d}"},
            {metric, "1700000000000 0.5 0\n1700000000001 0.75 0\n", "val/acc 0:0.5 1:0.75"},
            {parameter, "0.1", "lr: 0.1"},
            {"a.tfevents", scalarRecord("loss", 1, 4) + scalarRecord("hp_metric", 0, -1) + scalarRecord("loss", 2, 3),
             "loss 1:4 2:3"}};
    }

private slots:
    void aFileGivesTheSameHoweverItGrows_data()
    {
        QTest::addColumn<QByteArray>("bytes");
        QTest::addColumn<QString>("found");
        for (const auto& [name, bytes, found] : files())
            QTest::newRow(name) << bytes << found;
    }

    void aFileGivesTheSameHoweverItGrows()
    {
        QFETCH(const QByteArray, bytes);
        const QString name = QTest::currentDataTag();
        for (quint32 seed = 0; seed < (name.endsWith(".yaml") ? 1 : 20); ++seed) {
            const QTemporaryDir folder;
            QRandomGenerator random(seed);
            QFile file(writeFile(folder.filePath(name), {}));
            QVERIFY(file.open(QIODevice::Append | QIODevice::Unbuffered));
            Follower follower;
            follower.extraction.add({file.fileName().toStdString(), "."});
            while (file.size() < bytes.size()) {
                file.write(bytes.mid(file.size(), seed == 0 ? -1 : 1 + random.bounded(30)));
                follower.update();
            }
            QTEST(follower.finish(), "found");
        }
    }

    void nonsenseGivesOnlyRisingCurves()
    {
        const QTemporaryDir folder;
        const QByteArrayList noise{"9e999", "-", "\n", "\"", "[[[", "&a *a", "\\", "\xff", ",", "${", QByteArray(1, 0)};
        qsizetype points = 0;
        for (quint32 seed = 0; seed < 1500; ++seed) {
            QRandomGenerator random(seed);
            auto [name, bytes, found] = files().at(random.bounded(files().size()));
            for (int i = 0; i < 2; ++i)
                bytes.replace(random.bounded(bytes.size()), random.bounded(3), noise[random.bounded(noise.size())]);
            Follower follower;
            follower.extraction.add({writeFile(folder.filePath(name), bytes).toStdString(), "."});
            follower.finish();
            for (const CurveMerger::Part& part : follower.results.parts()) {
                const QList<CurvePoint>& curve = part.segment->points;
                QVERIFY(std::ranges::adjacent_find(curve, std::greater_equal(), &CurvePoint::step) == curve.end());
                points += curve.size();
            }
        }
        QVERIFY(points > 300);
    }

    void whatIsWrittenAgainIsStoredOnce()
    {
        const QTemporaryDir folder;
        Follower follower;
        const auto write = [&](const QString& name, const QByteArray& bytes) {
            follower.extraction.add(
                {writeFile(folder.filePath(name), bytes).toStdString(), name.section('/', 0, -2).toStdString()});
            follower.update();
        };
        write("a/metrics.csv", "step,mse\n1,4\n2,3\n");
        write("a/metrics.csv", "acc,mse,step\n,4,1\n");
        write("a/metrics.csv", "acc,mse,step\n,4,1\n,3,2\n0.5,2,3\n");
        write("b/checkpoint-20/trainer_state.json", trainerState(2));
        write("b/checkpoint-30/trainer_state.json", trainerState(3));
        QVERIFY(QDir(folder.path()).removeRecursively());
        QCOMPARE(follower.finish(), "acc 3:0.5; mse 1:4 2:3 3:2; loss 10:8 20:7 30:6");
        QCOMPARE(follower.givenPoints, 7);
    }

    void whatAnEarlierRunLeftInAFileIsNotTheJobs()
    {
        const QTemporaryDir folder;
        const std::string path = writeFile(folder.filePath("log.csv"), "epoch,loss\n1,9\n").toStdString();
        Follower follower;
        follower.extraction.add({.path = path, .folder = ".", .earlier = readers::FileMark::of(path)});
        writeFile(folder.filePath("log.csv"), "epoch,loss\n1,9\n2,8\n");
        QCOMPARE(follower.finish(), "loss 2:8");
    }

    void sourcesOfOneMetricAreOneCurve_data()
    {
        QTest::addColumn<QByteArray>("table");
        QTest::addColumn<QString>("joined");
        QTest::newRow("the log is ahead")
            << QByteArray("step,train/loss\n1,4.001\n2,3.002\n") << "train/loss 1:4.001 2:3.002 3:2; acc 3:0.5";
        QTest::newRow("another axis") << QByteArray("step,train/loss\n0,4\n1,3\n") << "train/loss 0:4 1:3; acc 3:0.5";
        QTest::newRow("a single point") << QByteArray("step,loss\n0,2\n") << "acc 3:0.5; loss 1:4 2:3 3:2";
        QTest::newRow("other data") << QByteArray("step,val_loss\n1,6\n2,5\n")
                                    << "val_loss 1:6 2:5; acc 3:0.5; loss 1:4 2:3 3:2";
    }

    void sourcesOfOneMetricAreOneCurve()
    {
        QFETCH(const QByteArray, table);
        const QTemporaryDir folder;
        LogCurves log({}, {});
        log.take("step 1 loss=4.00\nstep 2 loss=3.00\nstep 3 loss=2.00 acc=0.5\n", 0);
        Follower follower;
        follower.extraction.add({writeFile(folder.filePath("metrics.csv"), table).toStdString(), "."});
        QTEST(follower.finish(log.parts("worker-0")), "joined");
    }

    void theListShowsTheTotalLossAndTheTestScore()
    {
        LogCurves log({}, {});
        log.take("iter: 19  total_loss: 4.0  loss_ce: 1.0\niter: 39  total_loss: 3.0  loss_ce: 0.5\ntest_loss=1 "
                 "test_acc=0.5\n",
                 0);
        CurveMerger merger;
        merger.update(log.parts({}));
        const TrainingProgress progress = withResult(withCurves({}, merger, {}, 0), merger, log.finalValues());
        QCOMPARE(progress.lossTag, "total_loss");
        QCOMPARE(progress.resultTag, "test_acc");
    }

    void aFolderFallsIntoItsRuns()
    {
        const QTemporaryDir folder;
        for (const char* name : {"keras/train/1.tfevents", "keras/validation/1.tfevents", "logs/version_0/1.tfevents",
                                 "out/runs/x/1.tfevents"})
            writeFile(folder.filePath(name), scalarRecord("loss", 1, 4));
        writeFile(folder.filePath("out/checkpoint-20/trainer_state.json"), trainerState(2));
        writeFile(folder.filePath("logs/version_1/metrics.csv"), "step,loss\n1,2\n");
        writeFile(folder.filePath("logs/version_2/hparams.yaml"), "lr: 1");
        QStringList names;
        for (const FoundRun& run : runsInFolder(folder.path()))
            names << run.name;
        QCOMPARE(names, (QStringList{"keras", "logs/version_0", "logs/version_1", "out"}));
    }
};

TY_TEST(ReadersTest);

} // namespace ty::test

#include "ReadersTest.moc"
