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
        for (const CurveMerger::Part& part : log.parts({})) {
            const Segment* segment = part.segment;
            curves << segment->tag;
            for (const CurvePoint& point : segment->points)
                curves.last() += QString(" %1:%2").arg(point.step).arg(point.value);
        }
        const QMap<QString, double> finalValues = log.finalValues();
        for (const auto& [name, value] : finalValues.asKeyValueRange())
            curves << QString("%1 = %2").arg(name).arg(value);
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
    static Examples examples() { return commonForms() + rarerForms() + bars() + evaluations() + otherTools(); }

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
             "loss 1:1.5 2:1.25; val_loss 2:9.5"}};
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
            {"a single figure", "iou: 0.5\na\nb\nc\nd\ne\n", ""},
            {"a traceback", "  File \"a.py\", line 3\n    loss = 0.0\n  File \"a.py\", line 4\n    loss = 1.0\n", ""},
            {"a download",
             "model.bin:  50%|#  | 1/2 [00:00<00:00, 9MB/s, acc=1]\rmodel.bin: 100%|#  | 2/2 [00:00<00:00, 9MB/s, "
             "acc=2]\n",
             ""}};
    }

    static QByteArray bar(const QByteArray& title, int step, int steps, const QByteArray& loss)
    {
        return '\r' + title + " 50%|#  | " + QByteArray::number(step) + '/' + QByteArray::number(steps)
               + " [00:01<00:01, 5it/s, loss=" + loss + ']';
    }

    static QByteArray twoEpochs(const QByteArray& first, const QByteArray& second, int secondSteps)
    {
        QByteArray log;
        for (const QByteArray epoch : {"1", "2"}) {
            for (int step = 1; step <= 2; ++step)
                log += bar(QByteArray(first).replace("#", epoch), step, 2, epoch + '.' + QByteArray::number(step));
            for (int step = 1; step <= secondSteps; ++step)
                log += bar(QByteArray(second).replace("#", epoch), step, secondSteps,
                           epoch + '0' + QByteArray::number(step));
        }
        return log;
    }

    static Examples bars()
    {
        const QString training = "loss 1:1.1 2:1.2 3:2.1 4:2.2; ";
        return {
            {"a validation bar", twoEpochs("Epoch #:", "Validation:", 3), training + "val_loss 2:103 4:203"},
            {"a validation bar of the same length", twoEpochs("", "val:", 2), training + "val_loss 2:102 4:202"},
            {"two bars without titles", twoEpochs("", "", 3), training + "loss (second bar) 2:103 4:203"},
            {"two bars that look alike", twoEpochs("Epoch #:", "Epoch #:", 2),
             training + "loss (second bar) 2:102 4:202"},
            {"epochs of different lengths",
             bar("Epoch 1:", 2, 2, "3") + bar("Epoch 2:", 1, 3, "2") + bar("Epoch 2:", 3, 3, "1"), "loss 2:3 3:2 5:1"},
            {"Rich",
             "\rEpoch 0/1 ━━━━╸ 2/4 0:00:01 • 0:00:01 2.00it/s v_num: 0.000 loss: 0.9 \r"
             "\rEpoch 1/1 ━━╺━━ 1/4 0:00:01 • 0:00:03 2.00it/s v_num: 0.000 loss: 0.5 \r",
             "loss 2:0.9 5:0.5"},
            {"a counter printed over its bar",
             "Epoch: 0\n [=>..]  Step: 50ms | Tot: 1s | Loss: 2.1 \b\b\b 1/2 \r [==>.]  Step: 50ms | Tot: 1s | Loss: 2 "
             "\b\b 2/2 \n"
             " [=>..]  Step: 9ms | Tot: 1s | Loss: 7 \b\b\b 3/3 \n",
             "loss 1:2.1 2:2; loss (second bar) 2:7"},
            {"a duration", "Step: 50ms | Tot: 1s | Loss: 2.1\nStep: 1s20ms | Tot: 2s | Loss: 2\n", "loss 1:2.1 2:2"},
            {"steps that start again",
             "epoch 0 step 0 loss 5\nepoch 0 step 1 loss 4\nepoch 1 step 0 loss 3\nepoch 1 step 1 loss 2\n",
             "loss 0:5 1:4 2:3 3:2"},
            {"steps that start again, with no epoch",
             "step 10 loss 5\nstep 20 loss 4\nstep 10 loss 3\nstep 20 loss 2\n", "loss 10:5 20:4 30:3 40:2"},
            {"steps that start again, in a dictionary",
             "{'epoch': 0, 'step': 0, 'loss': 5}\n{'epoch': 0, 'step': 1, 'loss': 4}\n{'epoch': 1, 'step': 0, 'loss': "
             "3}\n{'epoch': 1, 'step': 1, 'loss': 2}\n",
             "loss 0:5 1:4 2:3 3:2"},
            {"steps that start again, after an evaluation",
             "Epoch 1\nstep 1 loss 5\nstep 2 loss 4\nval loss: 9\nEpoch 2\nstep 1 loss 3\nstep 2 loss 2\nval loss: 8\n",
             "loss 1:5 2:4 3:3 4:2; val_loss 2:9 4:8"}};
    }

    static Examples evaluations()
    {
        return {{"a share",
                 "Train Epoch: 1 [10/300 (3%)]\tLoss: 2.5\n\nTest set: Average loss: 0.57, Accuracy: 240/300 (80%)\n",
                 "test_accuracy 10:80; test_loss 10:0.57; train_loss 10:2.5"},
                {"a summary under the batches",
                 "step 5/10 loss=3\nTest: [11/20] Acc@1 9.0 (8.0)\n * Acc@1 4.25 Acc@5 11.5\n",
                 "loss 5:3; test_acc@1 5:4.25; test_acc@5 5:11.5"},
                {"a bare result", "step 5 loss 3.5\nval loss 7.9\n", "loss 5:3.5; val_loss 5:7.9"},
                {"COCO's thresholds", "AP @[ IoU=0.50 | area=all ] = 0.5\nAP @[ IoU=0.75 | area=all ] = 0.3\n", ""},
                {"episodes", "Episode 10\tLast reward: 21.00\nEpisode 20\tLast reward: 30.00\n", "reward 10:21 20:30"},
                {"a last line", "step 1 loss=3\ntest_acc=0.8123\n", "loss 1:3; test_acc = 0.8123"},
                {"an only line", "accuracy: 0.5", "accuracy = 0.5"},
                {"timm",
                 "Train: 0 [   9/10 ( 90%)]  Loss: 4.5 (4.6)  Time: 0.2s,  100.0/s  (0.2s,  99.0/s)  LR: 1.000e-05  "
                 "Data: 0.01 (0.01)\n"
                 "Test: [   0/3]  Time: 0.3 (0.3)  Loss:   1.2 ( 1.2)  Acc@1:  70.0 ( 70.0)\n"
                 "Test: [   3/3]  Time: 0.1 (0.2)  Loss:   2.2 ( 1.5)  Acc@1:  50.0 ( 65.5)\n",
                 "lr 9:1e-05; test_acc@1 9:65.5; test_loss 9:1.5; train_loss 9:4.5"},
                {"an evaluation's batches", "step 5/10 loss=3\nTest: [1/2] loss: 9\nTest: [2/2] loss: 8\n", "loss 5:3"},
                {"MMEngine's evaluation",
                 "Epoch(train)  [1][150/150]  loss: 2.5\nEpoch(val) [1][10/20]    eta: 0:00:01  time: 0.05\n"
                 "Epoch(val) [1][20/20]    accuracy/top1: 45.25  coco/bbox_mAP: 0.5  data_time: 0.01  time: 0.05\n",
                 "train_loss 150:2.5; val_accuracy/top1 150:45.25; val_coco/bbox_map 150:0.5"},
                {"Megatron",
                 " iteration       10/    1000 | consumed samples:  80 | elapsed time per iteration (ms): 99.5 | "
                 "learning rate: 1.0E-04 | "
                 "global batch size:     8 | lm loss: 9.5E+00 | loss scale: 1.0 | number of skipped iterations:   0 |\n"
                 " validation loss at iteration 10 | lm loss value: 6.5E+00 | lm loss PPL: 6.65E+02 | \n",
                 "learning_rate 10:0.0001; loss 10:9.5; val_loss 10:6.5; val_ppl 10:665"},
                {"Lightning's test table",
                 "┃ Test metric ┃ DataLoader 0 ┃\n│    test/acc    │    0.75    │\n│    test/loss    │    0.5    "
                 "│\n└───┴───┘\n",
                 "test/acc = 0.75; test/loss = 0.5"}};
    }

    static Examples otherTools()
    {
        return {
            {"Ultralytics' settings", "task=detect, epochs=25, batch=16, iou=0.7, lr0=0.01\n", ""},
            {"a configuration", "    pos_iou=0.7,\n    neg_iou=0.3,\n    pos_iou=0.5,\n", ""},
            {"XGBoost", "[0]\teval-logloss:0.6\n[100]\teval-logloss:0.4\n", "eval-logloss 0:0.6 100:0.4"},
            {"LightGBM", "[10]\ttraining's l2: 0.2\tvalid_1's l2: 0.3\n", "train_l2 10:0.2; valid_1_l2 10:0.3"},
            {"CatBoost",
             "0:\tlearn: 0.6\ttest: 0.7\tbest: 0.7 (0)\ttotal: 50ms\tremaining: 5s\n5:\tlearn: 0.4\ttest: 0.5\tbest: "
             "0.5 (5)\ttotal: 1s\tremaining: 4s\n",
             "learn 0:0.6 5:0.4; test 0:0.7 5:0.5"},
            {"fairseq's JSON",
             R"([train_inner][INFO] - {"epoch": 7, "update": 6.5, "loss": "2.25", "num_updates": "800200", "loss_scale": "4"})",
             "loss 800200:2.25"},
            {"stable-baselines3",
             "------\n| rollout/           |          |\n|    ep_rew_mean     | 22.5     |\n| time/              |     "
             "     |\n"
             "|    fps             | 900      |\n|    total_timesteps | 2048     |\n| train/             |          |\n"
             "|    approx_kl       | 0.01     |\n|    clip_range      | 0.2      |\n------\n",
             "rollout/ep_rew_mean 2048:22.5; train/approx_kl 2048:0.01"},
            {"a table of settings", "| lr | 0.1 |\n| batch | 16 |\n| depth | 3 |\n", ""}};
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
            for (const CurveMerger::Part& part : whole.parts({})) {
                const Segment* segment = part.segment;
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
