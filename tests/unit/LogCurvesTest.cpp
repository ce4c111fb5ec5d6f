#include "models/results/LogCurves.h"
#include "tests/support/Testing.h"

#include <QRandomGenerator>

namespace ty::test {

class LogCurvesTest : public QObject {
    Q_OBJECT

    /// Such as "loss 1:0.5 2:0.4; lr 1:0.1".
    static QString curvesOf(LogCurves& log)
    {
        QStringList curves;
        for (const Segment* segment : log.segments(false)) {
            curves << segment->tag;
            for (const CurvePoint& point : segment->points)
                curves.last() += QString(" %1:%2").arg(point.step).arg(point.value);
        }
        return curves.join("; ");
    }

    static LogCurves read(const QByteArray& bytes, const QList<CurvePattern>& patterns = {})
    {
        LogCurves log(patterns, {});
        log.take(bytes.toStdString(), 0);
        log.finish();
        return log;
    }

    using Examples = QList<std::tuple<const char*, QByteArray, QString>>;
    static Examples examples() { return commonForms() + rarerForms(); }

    static Examples commonForms()
    {
        return {
            {"pairs", "step 1 loss=0.5 lr=1e-3\nstep 2 loss=0.4 lr=1e-3\n", "loss 1:0.5 2:0.4; lr 1:0.001 2:0.001"},
            {"no step", "loss: 0.31\r\nloss: 0.2", "loss 1:0.31 2:0.2"},
            {"epochs", "Epoch 1/5, Train Loss: 0.9, Val Acc: 81.5%\nEpoch 2/5, Train Loss: 0.7, Val Acc: 84%\n",
             "train_loss 1:0.9 2:0.7; val_acc 1:81.5 2:84"},
            {"steps in epochs",
             "Epoch [1/2], Step [5/10], Loss: 3\nEpoch [1/2], Step [10/10], Loss: 2\nEpoch [2/2], Step [5/10], Loss: "
             "1\n",
             "loss 5:3 10:2 15:1"},
            {"colours and tensors", "\x1b[32mstep=3\x1b[0m loss=tensor(0.25, grad_fn=<Mean>)\n", "loss 3:0.25"},
            {"not finite", "iter 1 loss=nan\niter 2 loss=-inf\n", "loss 1:nan 2:-inf"},
            {"Hugging Face",
             "{'loss': 0.7, 'grad_norm': 1.5, 'epoch': 0.5}\n{'loss': '0.6', 'grad_norm': '1.25', 'epoch': '1'}\n",
             "grad_norm 1:1.5 2:1.25; loss 1:0.7 2:0.6"},
            {"Hugging Face with its bar",
             "\r 50%|##   | 5/10 [00:01<00:01, 5it/s]\r   \r{'loss': 0.7, 'epoch': 0.5}\n\r 50%|##   | 5/10 "
             "[00:01<00:01, 5it/s]"
             "\r 90%|#### | 9/10 [00:02<00:00, 5it/s]\r   \r{'loss': 0.6, 'epoch': 1.0}\n\r100%|#####| 10/10 "
             "[00:02<00:00, 5it/s]\n",
             "loss 5:0.7 10:0.6"},
            {"a warning on the bar's line",
             "\r  0%|   | 0/8 [00:00<?, ?it/s]dataloader.py:7: Warning\n\r  \r{'loss': 0.7, 'epoch': 0.5}\n\r 50%|#  | "
             "4/8 [00:01<00:01, 5it/s]",
             "loss 4:0.7"},
            {"a figure before the first step", "initial loss=9\nstep 1 loss=3\nstep 2 loss=2\n", "loss 1:3 2:2"},
            {"Keras 2",
             "Epoch 1/2\n4/4 [====] - 1s 2ms/step - loss: 0.9 - val_loss: 0.8\nEpoch 2/2\n4/4 [====] - 1s 2ms/step - "
             "loss: 0.5 - val_loss: 0.6\n"
             "2/2 [====] - 0s 1ms/step - loss: 0.1\n",
             "loss 4:0.9 8:0.5; val_loss 4:0.8 8:0.6"},
            {"Keras 3",
             "Epoch 1/1\n\r\x1b[1m1/4\x1b[0m ━━━━ 1s 2ms/step - loss: 0.9\b\b\b\r\x1b[1m4/4\x1b[0m ━━━━ 1s 2ms/step - "
             "loss: 0.7\n",
             "loss 1:0.9 4:0.7"},
            {"tqdm",
             "\rEpoch 0:  50%|#  | 1/2 [00:00<00:00, 9it/s, loss=0.9]\rEpoch 0: 100%|###| 2/2 [00:00<00:00, 9it/s, "
             "loss=0.8]\n"
             "\rEpoch 1:  50%|#  | 1/2 [00:00<00:00, 9it/s, loss=0.7]",
             "loss 1:0.9 2:0.8 3:0.7"},
            {"a bar's title",
             "\rloss 1.5:  25%|#  | 1/4 [00:00<00:00, 9it/s]\rloss 1.25:  50%|#  | 2/4 [00:00<00:00, 9it/s]\n"
             "\rValidating:  50%|#  | 1/2 [00:00<00:00, 6it/s, loss=9.5]\n",
             "loss 1:1.5 2:1.25"}};
    }

    static Examples rarerForms()
    {
        return {
            {"the best epoch",
             "Epoch 1/2 val_loss: 3\nEpoch 2/2 val_loss: 4\nBest epoch: 1, val_loss: 3\nLoading epoch 1 with val_loss: "
             "3\n",
             "val_loss 1:3 2:4"},
            {"PyTorch's quickstart",
             "loss: 2.0  [   64/600]\nloss: 1.5  [  128/600]\n Avg loss: 9.5\nloss: 1.0  [   64/600]\n Avg loss: 8.5\n",
             "avg_loss 1:9.5 2:8.5; loss 64:2 128:1.5 664:1"},
            {"large steps", "step 500/10,000 loss=3\nstep 1,500/10,000 loss=2\nstep 2.5k/10k loss=1\n",
             "loss 500:3 1500:2 2500:1"},
            {"lines printed over", "Epoch 1 loss=9\rEpoch 1 loss=3\rEpoch 2 loss=2\rEpoch 3 loss=1\r",
             "loss 1:3 2:2 3:1"},
            {"whole numbers", "step 1 loss 0.9\nstep 2 loss 0\n", "loss 1:0.9 2:0"},
            {"ranks", "[rank0] step 0 loss 2.5\n[rank1] step 0 loss 3.5\n", "loss 0:2.5"},
            {"mmengine",
             "12/25 10:00:00 - INFO - Epoch(train)  [1][ 50/150]  loss: 2.5\n12/25 10:00:01 - INFO - Epoch(train)  "
             "[2][ 50/150]  loss: 1.5\n",
             "train_loss 50:2.5 200:1.5"},
            {"fairseq", "epoch 001:    100 / 300 loss=2.5, num_updates=100\n", "loss 100:2.5"},
            {"epoch and batch", "[1,  2000] loss: 2.5\n[1,  4000] loss: 2\n[2,  2000] loss: 1.5\n",
             "loss 2000:2.5 4000:2 6000:1.5"},
            {"a GAN", "[Epoch 0/3] [Batch 1/3] [D loss: 2.5] [G loss: 4.5]\n", "d_loss 1:2.5; g_loss 1:4.5"},
            {"Paddle", "epoch: 0, batch_id: 10, loss is: [2.5], acc is: [0.5]\n", "acc 10:0.5; loss 10:2.5"},
            {"an evaluation between steps",
             "step 3 loss=2\nvalidation loss: 2.5\nstep 6 loss=1\nvalidation loss: 1.5\n",
             "loss 3:2 6:1; val_loss 3:2.5 6:1.5"},
            {"file and test names",
             "ckpt/epoch=1-step=100-val_loss=1.67.ckpt\na.py::t[loss=0.1]\na.py::t[loss=0.2]\npacket loss: "
             "0.1%\npacket loss: 0.2%\n",
             ""},
            {"settings",
             "Namespace(lr=0.1, loss=1.0, epochs=3)\nlr=0.1 seed=4\nloss_scale=128\nloss_scale=64\nloss: mse\n", ""},
            {"prose", "error: 404\nerror: 500\nthe loss was 3 dollars\nloss=0,31\nloss=0,2\nloss: 1.2.3\nloss=info\n",
             ""},
            {"a single figure", "loss=0.5\n", ""},
            {"a traceback", "  File \"a.py\", line 3\n    loss = 0.0\n  File \"a.py\", line 4\n    loss = 1.0\n", ""},
            {"a download",
             "model.bin:  50%|#  | 1/2 [00:00<00:00, 9MB/s, acc=1]\rmodel.bin: 100%|#  | 2/2 [00:00<00:00, 9MB/s, "
             "acc=2]\n",
             ""}};
    }

private slots:
    void itReadsWhatTrainingsPrint_data()
    {
        QTest::addColumn<QByteArray>("log");
        QTest::addColumn<QString>("curves");
        for (const auto& [name, log, curves] : examples())
            QTest::newRow(name) << log << curves;
    }

    void itReadsWhatTrainingsPrint()
    {
        QFETCH(const QByteArray, log);
        LogCurves curves = read(log);
        QTEST(curvesOf(curves), "curves");
    }

    void caffesLogGivesLossRateAndTime()
    {
        LogCurves log = read(readFile(sourcePath("tests/support/samples/caffe-train.log")));
        QCOMPARE(curvesOf(log), "loss 0:0.693147 20:0.242832 40:0.127861 60:0.0880313 80:0.0659812 100:0.0524242; "
                                "lr 0:0.1 20:0.1 40:0.1 60:0.1 80:0.1; time 0:0.001 20:0 40:0 60:0 80:0");
        QCOMPARE(log.progress().positionText(), "Step 100/100");
    }

    void aPatternNamesItsCurves()
    {
        LogCurves log = read("round 4: E = -1.5\nround 8: E = oops\nround 9: E = 2e3\n",
                             {must(CurvePattern::parse("round (?P<step>\\d+): E = (?P<energy>\\S+)"))});
        QCOMPARE(curvesOf(log), "energy 4:-1.5 9:2000");
        QVERIFY(!CurvePattern::parse("no group (\\d+)"));
        QVERIFY(!CurvePattern::parse("(?P<a>"));
    }

    void thePaceGivesTheTimeLeft()
    {
        LogCurves log({}, {});
        log.take("Epoch 1/10 loss=3\n", 1000);
        log.take("Epoch 4/10 loss=2\n", 1180);
        const TrainingProgress progress = log.progress();
        QCOMPARE(progress.positionText(), "Epoch 4/10");
        QCOMPARE(progress.fraction, 0.4);
        QCOMPARE(progress.timeLeftText(fromEpochMs(1180'000)), "6 min left");
    }

    void anyBytesInAnyPiecesGiveTheSameRisingCurves()
    {
        const auto known = examples();
        qsizetype points = 0;
        for (quint32 seed = 0; seed < 400; ++seed) {
            QRandomGenerator random(seed);
            QByteArray bytes;
            for (int i = 0; i < 5; ++i)
                bytes += std::get<1>(known[random.bounded(known.size())]);
            const QByteArrayList noise{"99999999999999999999", "-", "\r", "\x1b", "/0", "1e308", "\xff", "\n",
                                       QByteArray(1, 0)};
            for (int i = random.bounded(8); i > 0; --i)
                bytes.replace(random.bounded(bytes.size()), random.bounded(3), noise[random.bounded(noise.size())]);
            LogCurves whole = read(bytes);
            LogCurves pieces({}, {});
            for (qsizetype at = 0, length = 0; at < bytes.size(); at += length) {
                length = 1 + random.bounded(30);
                pieces.take(bytes.mid(at, length).toStdString(), 0);
            }
            pieces.finish();
            QCOMPARE(curvesOf(pieces), curvesOf(whole));
            for (const Segment* segment : whole.segments(false)) {
                QVERIFY(std::ranges::adjacent_find(segment->points, std::greater_equal(), &CurvePoint::step)
                        == segment->points.end());
                points += segment->points.size();
            }
            const double fraction = whole.progress().fraction.value_or(0);
            QVERIFY2(fraction >= 0 && fraction <= 1, bytes);
        }
        QVERIFY(points > 1000);
    }
};

TY_TEST(LogCurvesTest);

} // namespace ty::test

#include "LogCurvesTest.moc"
