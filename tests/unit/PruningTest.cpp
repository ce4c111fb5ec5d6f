#include "app/common/protocol/Checkpoints.h"
#include "tests/support/Testing.h"

#include <QRandomGenerator>

namespace ty::test {

class PruningTest : public QObject {
    Q_OBJECT

    static QStringList surplusAmong(const QStringList& newestFirst, int keep)
    {
        std::vector<run::CheckpointEntry> entries;
        for (const QString& name : newestFirst)
            entries.push_back({.name = name.toStdString(), .modifiedNs = -std::ssize(entries)});
        QStringList names;
        for (const std::string& name : run::surplusOf(entries, keep, 0))
            names << QString::fromStdString(name);
        names.sort();
        return names;
    }

private slots:
    void onlyOlderMembersOfAFamilyGo_data()
    {
        QTest::addColumn<QString>("removed");
        QTest::newRow("c3.pt c2.pt c1.pt") << "c1.pt c2.pt";
        QTest::newRow("checkpoint-1000 checkpoint-900") << "checkpoint-900";
        QTest::newRow("200 100") << "100";
        QTest::newRow("new old") << "";
        QTest::newRow("c2.pt.tmp c1.pt") << "";
        QTest::newRow("e2.h5 e1.h5 best.h5 config.json") << "e1.h5";
        QTest::newRow("checkpoint c-2.index c-2.data-0-of-1 c-1.index c-1.data-0-of-1") << "c-1.data-0-of-1 c-1.index";
        QTest::newRow("resnet50_epoch2.pt resnet50_epoch1.pt resnet50_best.pt") << "resnet50_epoch1.pt";
        QTest::newRow("resnet50_best.pt resnet18_best.pt") << "";
        QTest::newRow("config.json model.safetensors") << "";
        QTest::newRow("model-00002-of-00002.safetensors model-00001-of-00002.safetensors") << "";
        QTest::newRow("ckpt-2-of-2.bin ckpt-1-of-2.bin") << "";
        QTest::newRow("model.bin.index.json model-2.bin model-1.bin") << "";
        QTest::newRow("optimizer_2.pt model_2.pt optimizer_1.pt model_1.pt") << "model_1.pt optimizer_1.pt";
        QTest::newRow("model_3.pt optimizer_2.pt model_2.pt model_1.pt") << "model_1.pt";
        QTest::newRow("metrics_3.json model_3.pt metrics_2.json model_2.pt") << "model_2.pt";
        QTest::newRow("events.out.tfevents.2 events.out.tfevents.1 model_1.pt") << "";
        QTest::newRow("epoch=1-step=20-loss=0.25.ckpt epoch=1-step=10-loss=0.5.ckpt")
            << "epoch=1-step=10-loss=0.5.ckpt";
        QTest::newRow("weights.02-0.31.h5 weights.01-0.45.h5") << "weights.01-0.45.h5";
        QTest::newRow("step2_rank1.pt step2_rank0.pt step1_rank1.pt step1_rank0.pt") << "step1_rank0.pt step1_rank1.pt";
        QTest::newRow("lr1e-4_epoch9.pt lr1e-3_epoch5.pt") << "";
        QTest::newRow("epoch9_lr0.1.pt epoch5_lr0.01.pt") << "";
        QTest::newRow("fold_2.pt fold_1.pt seed_2 seed_1 rank_1.pt rank_0.pt llama_13b llama_7b") << "";
        QTest::newRow("consolidated.01.pth consolidated.00.pth __1_0.distcp __0_0.distcp") << "";
        QTest::newRow("agent_1.pt agent_0.pt lora_16.pt lora_8.pt sae_8192.pt sae_4096.pt") << "";
        QTest::newRow("model_128.pt model_64.pt") << "";
        QTest::newRow("model_2024.pt model_123.pt model_42.pt") << "";
        QTest::newRow("model_3407.pt model_1337.pt") << "";
        QTest::newRow("best_model_2.pt best_model_1.pt best_model_0.pt") << "";
        QTest::newRow("model_999.pt model_499.pt") << "model_499.pt";
        QTest::newRow("2025-01-02 2025-01-01") << "";
        QTest::newRow("epoch1.pt epoch9.pt epoch8.pt") << "epoch8.pt";
    }
    void onlyOlderMembersOfAFamilyGo()
    {
        QFETCH(QString, removed);
        QCOMPARE(surplusAmong(QString(QTest::currentDataTag()).split(' '), 1).join(' '), removed);
    }

    void whateverLiesBesideItAFamilyKeepsItsNewest()
    {
        const QStringList families{"model_%1.pt", "optimizer_%1.pt", "checkpoint-%1", "vit16_epoch%1_rank0.pt"};
        const QStringList others{"best.pt", "metrics_%1.json", "fold%1.pt", "model-%1-of-9.safetensors",
                                 "net%1_best.pt"};
        QRandomGenerator random(7);
        for (int round = 0; round < 500; ++round) {
            const int keep = random.bounded(1, 4);
            QStringList names;
            QStringList needed;
            QStringList stale;
            for (const QString& pattern : families + others) {
                const int count = random.bounded(8);
                for (int age = 0; age < count; ++age) {
                    names << QString(pattern).replace("%1", QString::number(count - age));
                    if (age < keep || others.contains(pattern))
                        needed << names.last();
                    else if (age > keep)
                        stale << names.last();
                }
            }
            const QStringList removed = surplusAmong(names, keep);
            for (const QString& name : needed)
                QVERIFY2(!removed.contains(name), qPrintable(name));
            for (const QString& name : stale)
                QVERIFY2(removed.contains(name), qPrintable(name));
        }
    }

    void aStalledSaveReplacesNothing()
    {
        const auto surplusBeside = [](std::int64_t bytes, std::int64_t files) {
            return std::ssize(run::surplusOf(
                {{.name = "c2", .bytes = bytes, .files = files}, {.name = "c1", .bytes = 1000, .files = 2}}, 1, 0));
        };
        QCOMPARE(surplusBeside(0, 0), 0);
        QCOMPARE(surplusBeside(500, 2), 0);
        QCOMPARE(surplusBeside(1000, 1), 0);
        QCOMPARE(surplusBeside(990, 2), 1);
    }

    void anyNameCanBeRead()
    {
        const QStringList parts{"e", "1", "99999999999999999999", ".", "-", "-of-", "_", "epoch", "+", "#", "é"};
        QRandomGenerator random(11);
        for (int round = 0; round < 5000; ++round) {
            QString name;
            for (int length = random.bounded(1, 7); length > 0; --length)
                name += parts[random.bounded(parts.size())];
            QCOMPARE(surplusAmong({name, name}, 1), QStringList());
        }
    }
};

TY_TEST(PruningTest);

} // namespace ty::test

#include "PruningTest.moc"
