#include "tests/support/Ready.h"

namespace ty::test {

/// The built-in trainings, from real pretrained weights, in the environments that they get by default.
class ReadyTrainingTest : public QObject {
    Q_OBJECT

    std::optional<Yard> m_yard;
    int m_count = 0;
    QString m_output; ///< Of the last job that was not stopped.

    Job start(const QString& name, const QString& data, const QString& keys)
    {
        return m_yard->submit(
            QString("name: t%1\ntemplate: %2\ndata: %3\n").arg(++m_count).arg(name, m_yard->path(data)) + keys
            + offlineHub());
    }

    static QList<double> figuresIn(const QString& log, const QString& name)
    {
        QList<double> figures;
        for (const QRegularExpressionMatch& match : QRegularExpression(' ' + name + "=([\\d.]+)").globalMatch(log))
            figures << match.captured(1).toDouble();
        qInfo() << name << figures;
        return figures;
    }

    QString python(const QString& code) const
    {
        m_yard->write("check.py", code.toUtf8());
        return shell(*m_yard, readyPrefix("transformers") + "/bin/python check.py 2>errors || cat errors");
    }

    /// Stops a second job on its way. Its result must be the first one's, byte for byte. Gives the first one's log.
    QString verifyItResumesExactly(const std::function<Job()>& submit, const QString& result)
    {
        const Job whole = submit();
        const QString log = trainedLog(*m_yard, whole);
        const Job job = submit();
        // The log of several tasks has only whole lines.
        const QByteArray sign = job.spec.isDistributed() ? "epoch 0/" : "%  loss=";
        m_yard->waitForLog(job.id, sign);
        must(m_yard->api().stop(job.id).wait());
        m_yard->waitFor(job.id, JobStatus::Stopped);
        must(m_yard->api().activate(job.id).wait());
        if (!trainedLog(*m_yard, job).contains("Resuming from step"))
            throw std::runtime_error("It has not resumed");
        shell(*m_yard, "cmp " + whole.outputFolder + result + ' ' + job.outputFolder + result);
        m_output = whole.outputFolder;
        return log;
    }

private slots:
    void initTestCase()
    {
        lendReadyEnvironments(m_yard.emplace());
        shell(*m_yard,
              readyPrefix("transformers") + "/bin/python " + sourcePath("tests/support/scripts/make_real_data.py"));
    }
    void cleanupTestCase() { m_yard.reset(); }

    void aLanguageModelLearnsWithLoraOnTwoShards()
    {
        const QString keys = "baseModel: distilgpt2\nparameters: {epochs: 1, batchSize: 8, gradientCheckpointing: "
                             "on}\ndeployment: master-worker";
        const QString log = verifyItResumesExactly([&] { return start("llm-finetuning", "functions.json", keys); },
                                                   "/model/model.safetensors");
        const QList<double> losses = figuresIn(log, "val_loss");
        QVERIFY(losses.last() < losses.first() - 0.2);
        QCOMPARE(python("import peft, torch, transformers as t\nfolder = '" + m_output
                        + "'\nwords = torch.tensor([[1, 2, 3]])\n"
                          "merged = t.AutoModelForCausalLM.from_pretrained(folder + '/model')\n"
                          "base = t.AutoModelForCausalLM.from_pretrained('distilbert/distilgpt2', "
                          "local_files_only=True, cache_dir='"
                        + qEnvironmentVariable("TRAINYARD_TEST_CONDA")
                        + "/hub')\nbefore = base(words).logits\n"
                          "adapted = peft.PeftModel.from_pretrained(base, folder + '/adapter')\n"
                          "print([torch.allclose(merged(words).logits, other, atol=1e-3) for other in "
                          "(adapted(words).logits, before)])"),
                 "[True, False]");
    }

    void pretrainedWeightsBeatTrainingFromScratch()
    {
        const QString keys = "baseModel: resnet18\nparameters: {epochs: 1, imageSize: 64";
        const QString log =
            verifyItResumesExactly([&] { return start("image-classification", "clothes", keys + '}'); }, "/model.pt");
        const QString scratch =
            trainedLog(*m_yard, start("image-classification", "clothes", keys + ", pretrained: no}"));
        QVERIFY(figuresIn(log, "val_accuracy").last() > figuresIn(scratch, "val_accuracy").last() + 0.05);
        QCOMPARE(
            python("import torch, torchvision\nsaved = torch.load('" + m_output
                   + "/model.pt')\n"
                     "model = torchvision.models.get_model(saved['architecture'], num_classes=len(saved['classes']))\n"
                     "print(model.load_state_dict(saved['weights']))"),
            "<All keys matched successfully>");
    }

    void aDetectorLearnsToFindThings()
    {
        const QString keys = "parameters: {epochs: 1, imageSize: 160, batchSize: 4}";
        const QString log =
            verifyItResumesExactly([&] { return start("object-detection", "coco", keys); }, "/model/model.safetensors");
        QVERIFY(figuresIn(log, "val_mAP50").last() > 0.05);
        QCOMPARE(python("import transformers\nfind = transformers.pipeline('object-detection', '" + m_output
                        + "/model')\n"
                          "print(sorted(find.model.config.label2id), len(find('coco/val2017/0.jpg', threshold=0)))"),
                 "['bag', 'sneaker', 'trouser'] 100");
    }
};

TY_TEST(ReadyTrainingTest);

} // namespace ty::test

#include "ReadyTrainingTest.moc"
