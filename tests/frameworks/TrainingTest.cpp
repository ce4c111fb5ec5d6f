#include "tests/support/Cloud.h"
#include "tests/support/Conda.h"

namespace ty::test {

/// The built-in templates, with real PyTorch, transformers and TensorFlow.
class TrainingTest : public QObject {
    Q_OBJECT

    std::optional<Yard> m_yard;
    int m_count = 0;

    Job start(const QString& keys, const QString& environment = "torch")
    {
        return m_yard->submit(QString("name: t%1\nenv: {OMP_NUM_THREADS: 1}\n").arg(++m_count) + keys
                              + inConda(environment));
    }

    /// What TensorBoard's own reader finds under a tag, as "STEP VALUE".
    QStringList curve(const Job& job, const QString& tag) const
    {
        return shell(*m_yard, condaPrefix()
                                  + "/bin/python -c 'import sys; from "
                                    "tensorboard.backend.event_processing.event_accumulator import "
                                    "EventAccumulator as E; [print(e.step, e.value) for e in "
                                    "E(sys.argv[1]).Reload().Scalars(sys.argv[2])]' "
                                  + job.outputFolder + "/tensorboard " + tag)
            .split('\n');
    }

    void verifyLossFalls(const Job& job)
    {
        m_yard->waitFor(job.id, JobStatus::Completed);
        const QStringList losses = curve(job, "loss/train");
        const auto mean = [](const QStringList& points) {
            return std::accumulate(points.begin(), points.end(), 0.0,
                                   [](double sum, const QString& p) { return sum + p.section(' ', 1).toDouble(); })
                   / 3;
        };
        QVERIFY2(mean(losses.last(3)) < 0.75 * mean(losses.first(3)), qUtf8Printable(losses.join('\n')));
    }

private slots:
    void initTestCase()
    {
        m_yard.emplace();
        shell(*m_yard, condaPrefix() + "/bin/python " + sourcePath("tests/support/scripts/make_training_data.py"));
    }

    void cleanupTestCase() { m_yard.reset(); }

    void imagesAreLearnedFromEachFormat_data()
    {
        QTest::addColumn<QString>("keys");
        QTest::newRow("images") << "baseModel: ResNet-18\nparameters: {numClasses: 3";
        QTest::newRow("images.csv")
            << "baseModel: resnet18\nparameters: {optimizer: sgd, learningRate: 0.01, scheduler: linear";
        QTest::newRow("images.json")
            << "baseModel: resnet18\nparameters: {optimizer: rmsprop, learningRate: 1e-4, scheduler: exponential";
        QTest::newRow("images.parquet") << "baseModel: resnet18\nparameters: {optimizer: AdamW, validationSplit: 0";
        QTest::newRow("images.h5") << "baseModel: resnet18\nparameters: {numClasses: 5";
    }

    void imagesAreLearnedFromEachFormat()
    {
        QFETCH(QString, keys);
        const Job job = start("template: image-classification\ndata: " + m_yard->path(QTest::currentDataTag()) + '\n'
                              + keys + ", pretrained: no, imageSize: 32, batchSize: 16, epochs: 6}");
        verifyLossFalls(job);
        VERIFY_CONTAINS(m_yard->log(job.id), "60 images in 3 classes");
        QVERIFY(QFileInfo::exists(job.outputFolder + "/model.pt"));
    }

    void theOfferedImageModelsRunAndASavedOneIsABase()
    {
        const QString keys = "template: image-classification\ndata: " + m_yard->path("images")
                             + "\nparameters: {imageSize: 32, epochs: 1";
        Job job;
        for (const char* model : {"EfficientNet-B3", "resnet50"})
            job = m_yard->waitFor(start(keys + ", pretrained: no}\nbaseModel: " + model).id, JobStatus::Completed);
        m_yard->waitFor(start(keys + ", numClasses: 4}\nbaseModel: " + job.outputFolder + "/model.pt").id,
                        JobStatus::Completed);
        VERIFY_CONTAINS(m_yard->waitForEnd(start(keys + ", numClasses: 2}").id).current().reason.text,
                        "The data has 3 classes");
    }

    void languageIsLearnedFromEachFormat_data()
    {
        QTest::addColumn<QString>("model");
        QTest::addColumn<QString>("task");
        QTest::newRow("alpaca.json") << "llama" << "instruction-following";
        QTest::newRow("alpaca.jsonl") << "llama" << "text-generation";
        QTest::newRow("alpaca.csv") << "llama" << "classification";
        QTest::newRow("alpaca.parquet") << "bert" << "masked-lm";
        QTest::newRow("alpaca.h5") << "bert" << "instruction-following";
    }

    void languageIsLearnedFromEachFormat()
    {
        QFETCH(QString, model);
        QFETCH(QString, task);
        const Job job =
            start("template: llm-finetuning\ndata: " + m_yard->path(QTest::currentDataTag())
                  + "\nbaseModel: " + m_yard->path(model)
                  + "\nparameters: {method: full, learningRate: 0.01, batchSize: 8, taskType: " + task + '}');
        verifyLossFalls(job);
        QVERIFY(QFileInfo::exists(job.outputFolder + "/model/config.json"));
        QCOMPARE(QDir(job.checkpointFolder).entryList({"step-*"}).size(), 5);
    }

    void loraTrainsEachKindOfTaskInMixedPrecision_data()
    {
        QTest::addColumn<QString>("keys");
        QTest::newRow("classification") << "llama\nparameters: {precision: bf16, gradientCheckpointing: on";
        QTest::newRow("masked-lm") << "bert\nparameters: {precision: fp16, microBatchSize: 3";
    }
    void loraTrainsEachKindOfTaskInMixedPrecision()
    {
        QFETCH(QString, keys);
        const Job job =
            start("template: llm-finetuning\ndata: " + m_yard->path("alpaca.json") + "\nbaseModel: " + m_yard->path()
                  + '/' + keys + ", learningRate: 0.01, batchSize: 8, taskType: " + QTest::currentDataTag() + '}');
        m_yard->waitFor(job.id, JobStatus::Completed);
        const QStringList losses = curve(job, "loss/validation");
        QVERIFY2(losses.last().section(' ', 1).toDouble() < losses.first().section(' ', 1).toDouble(),
                 qUtf8Printable(losses.join('\n')));
        QVERIFY(QFileInfo::exists(job.outputFolder + "/adapter/adapter_model.safetensors"));
    }

    void aTensorOneJobTrainsTheBuiltInModelAndLogsAsOftenAsAsked()
    {
        m_yard->add("environments", "{name: torch, kind: conda, path: " + quoted(condaPrefix()) + '}');
        shell(*m_yard, "cp alpaca.csv download");
        Cloud cloud = Cloud::tensorOne(*m_yard);
        const QString id = cloud.expect(
            201, "POST /jobs",
            "{'name': 'tuned', 'framework': 'huggingface', 'modelConfig': {'modelType': 'language_model', 'baseModel': "
            "'" + m_yard->path("llama")
                + "'}, 'datasetConfig': {'format': 'csv', 'datasetUrl': 'file://" + m_yard->path("download")
                + "'}, 'hyperparameters': {'batchSize': 8, 'epochs': 3}, 'monitoring': {'logFrequency': 4}}")["jobId"];
        const QStringList points = curve(m_yard->waitFor(id, JobStatus::Completed), "loss/train");
        QCOMPARE(points.value(0).section(' ', 0, 0) + ' ' + points.value(1).section(' ', 0, 0), "4 8");
        const CloudReply done = cloud.expect(200, "GET /jobs/" + id);
        QVERIFY2(done.at("metrics.loss").toDouble() > 0 && done.at("metrics.validationLoss").toDouble() > 0, done.body);
        QCOMPARE(done.at("checkpoints").toArray().size(), 3);
        QCOMPARE(done["progress.currentStep"], points.last().section(' ', 0, 0));
    }

    void aStoppedTrainingGoesOnWithItsVeryNextBatch()
    {
        Yard& yard = *m_yard;
        const QString keys = "template: llm-finetuning\ndata: " + yard.path("alpaca.json")
                             + "\nbaseModel: " + yard.path("llama") + "\nparameters: {batchSize: 1, epochs: 30}";
        const Job whole = start(keys);
        const Job job = start(keys);
        yard.waitForLog(job.id, "epoch 2/");
        must(yard.api().stop(job.id).wait());
        yard.waitFor(job.id, JobStatus::Stopped);
        const QString step = QRegularExpression("saved at step (\\d+)").match(QString(yard.log(job.id))).captured(1);
        must(yard.api().activate(job.id).wait());
        yard.waitFor(job.id, JobStatus::Completed);
        VERIFY_CONTAINS(yard.log(job.id), "Resuming from step " + step + '\n');
        QCOMPARE(curve(job, "loss/train"), curve(yard.waitFor(whole.id, JobStatus::Completed), "loss/train"));
    }

    void theTensorFlowStarterTrainsAndResumes()
    {
        const Job job = m_yard->waitFor(start("template: tensorflow\nparameters: {epochs: 1}", "tensorflow").id,
                                        JobStatus::Completed);
        VERIFY_CONTAINS(m_yard->log(job.id), "val_accuracy: 0.8");
        QVERIFY(!QDir(job.outputFolder + "/tensorboard/train").isEmpty());
        const Checkpoint last = must(m_yard->api().checkpoints(job.id).wait()).items.value(0);
        const Job next =
            start("template: tensorflow\nparameters: {epochs: 1}\ncheckpoints: {from: " + quoted(last.path) + '}',
                  "tensorflow");
        VERIFY_CONTAINS(m_yard->completedLog(next.id), "Resuming after epoch 1");
    }
};

TY_TEST(TrainingTest);

} // namespace ty::test

#include "TrainingTest.moc"

#include <QDir>
#include <QRegularExpression>
