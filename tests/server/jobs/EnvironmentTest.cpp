#include "models/document/Document.h"
#include "models/domain/spec/JobFields.h"
#include "tests/support/Yard.h"

namespace ty::test {

/// Choosing an environment and a base model. RecipeTest has the real installers.
class EnvironmentTest : public QObject {
    Q_OBJECT

    static Result<JobPlan> plan(Yard& yard, const QString& keys)
    {
        yard.write("data/a.json", "[]");
        const QString file = "name: a\ntemplate: llm-finetuning\ndata: " + yard.path("data") + '\n' + keys;
        return yard.api().plan(must(readJobSpec(must(parseDocument(file.toUtf8()))))).wait();
    }

private slots:
    void aTemplateTakesTheUsersEnvironmentAndElseAReadyOne()
    {
        Yard yard;
        QCOMPARE(must(plan(yard, {})).spec.environment->name, "ready-transformers");
        shell(yard,
              "mkdir -p ~/env/conda-meta ~/env/lib/python3.12/site-packages/torch-2.5.dist-info; cd ~/env/lib/*/*\n"
              "mkdir transformers-5.0.dist-info peft-0.2.dist-info");
        yard.add("environments", "{name: mine, kind: conda, path: ~/env}");
        QCOMPARE(must(plan(yard, {})).spec.environment->name, "mine");
    }

    void aReadyRecipeIsForTheKindOfMachine_data()
    {
        QTest::addColumn<QByteArray>("gpus");
        QTest::addColumn<QString>("expected");
        QTest::newRow("CPU") << QByteArray() << "cuda= - jax==0.10.2 # [cpu]";
        QTest::newRow("CUDA") << QByteArray(Yard::oneGpu) << "cuda=12.9 - jax[cuda12]==0.10.2 # [cuda]";
    }
    /// No channel can be reached here, so micromamba is a script that notes what it is asked.
    void aReadyRecipeIsForTheKindOfMachine()
    {
        QFETCH(QByteArray, gpus);
        QFETCH(QString, expected);
        Yard yard(gpus);
        writeFile(yard.home() + "/bin/micromamba", "#!/bin/sh\nmkdir -p \"$4/conda-meta\"; { echo "
                                                   "cuda=$CONDA_OVERRIDE_CUDA; grep 'jax.*==' \"$6\"; } >\"$4/how\"");
        const QString log = yard.completedLog(
            yard.start("cat $CONDA_PREFIX/how", "environment: ready-jax\nenv: {PATH: '~/bin:/usr/bin:/bin'}").id);
        QCOMPARE(log.section("packages\n", 1).simplified(), expected);
    }

    void aMissingRecipeIsRefused()
    {
        Yard yard;
        const auto refusal = [&yard](const QString& environment) {
            return refusalOf(yard.trySubmit("name: a\ncommand: x\nenvironment: " + environment));
        };
        VERIFY_CONTAINS(refusal("requirements.txt"),
                        "environment.recipe: The job's code has no file “requirements.txt”");
        VERIFY_CONTAINS(refusal("{recipe: setup.py}"), "Give a uv.lock");
        VERIFY_CONTAINS(refusal("{recipe: 'builtin:cobol'}"), "There is no ready environment");
        VERIFY_CONTAINS(refusal("{image: python, recipe: requirements.txt}"), "pip: [-r FILE]");
    }

    void aGatedModelNeedsItsTokenBeforeItQueues()
    {
        Yard yard;
        VERIFY_CONTAINS(refusalOf(plan(yard, "baseModel: llama-2-7b")),
                        "env.HF_TOKEN: “meta-llama/Llama-2-7b-hf” is a gated model");
        yard.add("credentials", "{name: hub, secret: hf_secret}");
        must(plan(yard, "baseModel: llama-2-7b\nenv: {HF_TOKEN: {credential: hub}}"));
        QCOMPARE(must(plan(yard, "baseModel: BERT-base")).spec.baseModel, "google-bert/bert-base-uncased");
    }

    void aSevenBillionModelFitsTwoGpusByDefaultAndNotInFull()
    {
        Yard yard("0, 0, 0, 40960, NVIDIA A100-SXM4-40GB\n1, 0, 0, 40960, NVIDIA A100-SXM4-40GB\n");
        const QString keys = "baseModel: mistral-7b\ncompute: {cpus: 0.1, gpus: 2}\n";
        const JobPlan usual = must(plan(yard, keys));
        QCOMPARE(usual.warning, "");
        QVERIFY(usual.modelMemory > 7 * GiB && usual.modelMemory < 16 * GiB);
        const JobPlan full = must(plan(yard, keys + "parameters: {method: full}"));
        QVERIFY(full.modelMemory > 54 * GiB);
        VERIFY_CONTAINS(full.warning, "on each GPU, which has 40 GiB. Take the method lora");
        QVERIFY(must(plan(yard, "baseModel: someone/model-0.5B")).modelMemory > 2 * GiB);
        QVERIFY(!must(plan(yard, "baseModel: someone/model")).modelMemory);
    }
};

TY_TEST(EnvironmentTest);

} // namespace ty::test

#include "EnvironmentTest.moc"
