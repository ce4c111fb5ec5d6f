#include "app/server/library/FirstLibrary.h"
#include "models/domain/launch/CommandLine.h"
#include "models/domain/library/ItemCheck.h"
#include "models/domain/library/ItemDocument.h"
#include "models/domain/spec/JobFields.h"
#include "models/presentation/FormFields.h"
#include "models/wire/DocumentText.h"
#include "tests/support/Testing.h"
#include "tests/unit/Specs.h"

namespace ty::test {

class TemplateTest : public QObject {
    Q_OBJECT

    static LibraryItem item(LibraryKind kind, const QByteArray& text)
    {
        return must(readLibraryItem(must(parseDocument(text)), kind));
    }

    static Library library()
    {
        return {server::builtInItems()
                + QList{item(LibraryKind::Project, "name: default"), item(LibraryKind::Cluster, "name: local"),
                        item(LibraryKind::Data, "{name: pets, path: /pets, format: Image Folder}"),
                        item(LibraryKind::Data, "{name: fashion-mnist, path: /fashion}"),
                        item(LibraryKind::Template,
                             "name: typed\ncommand: [train]\nparameters:\n"
                             "- {name: lr, type: float, min: 0, max: 1}\n- {name: batch-size, type: integer, min: 1}\n"
                             "- {name: amp, type: boolean}\n- {name: fast, type: boolean, flag: true}\n"
                             "- {name: optimizer, type: choice, choices: [adam, SGD]}\n- {name: version}\n"
                             "- {name: pin, type: integer, sensitive: true}")}};
    }

    /// The command line, or the faults.
    static QString outcomeOf(const QByteArray& jobFile, const Library& from = library())
    {
        const Result<JobSpec> spec = readJobSpec(must(parseDocument(jobFile)));
        if (!spec)
            return spec.error().message;
        QList<FieldError> errors;
        const JobSpec resolved = from.resolve(*spec, errors);
        if (errors.isEmpty() && from.resolve(resolved, errors) != resolved)
            return "resolving it again changed it";
        return errors.isEmpty() ? commandLineOf(resolved) : Error::at(errors).message;
    }

private slots:
    void valuesAreTakenAsPeopleTypeThem_data()
    {
        QTest::addColumn<QByteArray>("parameters");
        QTest::addColumn<QString>("outcome");
        const auto row = [](const char* parameters, const char* outcome) {
            QTest::newRow(parameters) << QByteArray(parameters) << outcome;
        };
        row("lr: 1e-4", "train --lr=0.0001");
        row("lr: '0,001'", "train --lr=0.001");
        row("LR: 0,001, Batch_Size: 1e2", "train --lr=0.001 --batch-size=100");
        row("batchSize: 9007199254740993", "train --batch-size=9007199254740993");
        row("amp: Yes, fast: True", "train --amp=true --fast");
        row("amp: , fast: no", "train --amp=true");
        row("optimizer: sgd", "train --optimizer=SGD");
        row("version: 3.10", "train --version=3.10");
        row("version: 007", "train --version=007");
        row("version: no", "train --version=no");
        row("batch-size: 1,000", "parameters.batch-size: The comma in “1,000” could mark thousands or decimals. Leave "
                                 "it out, or use a point.");
        row("batch-size: 2.5", "parameters.batch-size: “2.5” is not a whole number of up to 18 digits.");
        row("lr: 2", "parameters.lr: “2” is out of range. It must be 0 to 1.");
        row("lr: [1, 2]", "parameters.lr: This takes one value, not a list.");
        row("lr: 1, LR: 0", "parameters.lr: The parameter “lr” is given twice.");
        row("amp: maybe", "parameters.amp: “maybe” is neither true nor false.");
        row("optimizer: adma", "parameters.optimizer: “adma” is not a choice here. Did you mean “adam”?");
        row("verison: 1", "parameters.verison: The template has no such parameter. Did you mean “version”?");
        row("pin: hunter2", "parameters.pin: This is not a valid integer.");
    }

    void valuesAreTakenAsPeopleTypeThem()
    {
        QFETCH(QByteArray, parameters);
        QTEST(outcomeOf("template: TYPED\nparameters: {" + parameters + '}'), "outcome");
    }

    void requiredAndFixedParametersAreEnforced()
    {
        Library own = library();
        own.items << item(LibraryKind::Template, "{name: strict, command: [x], parameters: [{name: a, required: yes},"
                                                 " {name: b, type: float, default: 0.5, editable: no}]}");
        QCOMPARE(outcomeOf("{template: strict}", own), "parameters.a: The template needs a value for this.");
        QCOMPARE(outcomeOf("{template: strict, parameters: {a: 1, b: 1}}", own),
                 "parameters.b: The template fixes this at “0.5”.");
        QCOMPARE(outcomeOf("{template: strict, parameters: {b: 5e-1, a: 1}}", own), "x --a=1 --b=0.5");
    }

    void theTrainingTemplatesHaveTheirUsualDefaults()
    {
        const QString common = " --optimizer=adam --scheduler=cosine --validation-split=0.2";
        QCOMPARE(outcomeOf("{template: image-classification, data: pets}"),
                 "python3 train.py --image-size=224 --pretrained=true --learning-rate=0.001 --batch-size=32 --epochs=10"
                     + common + " --precision=auto");
        QCOMPARE(outcomeOf("{template: llm-finetuning, data: /alpaca.json}"),
                 "python3 train.py --task-type=instruction-following --max-length=512 --method=lora --lora-rank=16 "
                 "--batch-size=32 "
                 "--micro-batch-size=4 --epochs=10 --precision=auto --gradient-checkpointing=auto --shard=true"
                     + common);
        VERIFY_CONTAINS(outcomeOf("template: llm-finetuning"), "needs a data source for “dataset”");
        VERIFY_CONTAINS(outcomeOf("{template: llm-finetuning, data: pets}"), "“pets” is labelled image-folder");
    }

    void aStarterGivesWayToTheJobsOwnCode()
    {
        QCOMPARE(outcomeOf("{template: caffe, data: /lmdb}"), "caffe train --solver=solver.prototxt");
        QCOMPARE(outcomeOf("{template: caffe, startupFile: a b.prototxt, compute: {gpus: 1}}"),
                 "caffe train '--solver=a b.prototxt' --gpu=all");
        QList<FieldError> errors;
        const JobSpec own = library().resolve({.templateName = "custom-pytorch", .command = {"serve"}}, errors);
        QVERIFY(own.isInContainer() && own.code.isEmpty() && !own.data);
    }

    void aTemplateThatContradictsItselfIsRefused()
    {
        for (const auto& [parameter, field] : {std::pair("{name: a, type: integer, default: x}", "default"),
                                               {"{name: a, type: choice}", "choices"},
                                               {"{name: a, type: float, min: 2, max: 1}", "max"},
                                               {"{name: a, sensitive: yes, default: x}", "default"},
                                               {"{name: a, editable: no}", "default"}}) {
            const LibraryItem declared =
                item(LibraryKind::Template, QByteArray("{name: t, parameters: [") + parameter + "]}");
            QCOMPARE(checkItem(declared, library()).value(0).field, QString("parameters[0].") + field);
        }
    }

    void everyItemSurvivesBothOfItsDocuments()
    {
        for (LibraryItem original : library().items) {
            QCOMPARE(must(readLibraryItem(writeLibraryItem(original))), original);
            original.builtIn = false;
            original.id.clear();
            original.software.clear();
            QCOMPARE(item(original.kind, toYaml(writeFlatItem(original))), original);
        }
    }

    void everyEntryOfAFormIsAKeyOfItsKind()
    {
        for (const LibraryKind kind : libraryKinds) {
            for (const FormEntry& entry : formEntries(kind))
                QCOMPARE(refusalOf(readLibraryItem(must(parseDocument(entry.key.toUtf8() + ':')), kind)), "accepted");
        }
    }

    void anyTextSurvivesYaml()
    {
        JobSpec spec;
        for (const char* text : {"",  " a ", "null",   "~",      "3.10", "no", "a: b", "# c",  "- d", "{e}", "[f]",
                                 "'", "\"",  "g\nh\n", "\t\x1b", "é😀",  "*i", "&j",   "!k",   "%l",  "@m",  "`n",
                                 "|", ">",   "?",      "-",      ":",    "o:", "---",  "a #b", "\\",  ",",   "<<"}) {
            spec.parameters << Parameter{QString("p%1").arg(spec.parameters.size()), {text}};
            if (*text != 0)
                spec.env << Variable{text, text};
        }
        spec.parameters << Parameter{"flag"} << Parameter{"none", {}, true};
        for (const bool asJson : {false, true})
            QCOMPARE(jobFileText(specOf(jobFileText(spec, asJson)), true), jobFileText(spec, true));
    }
};

TY_TEST(TemplateTest);

} // namespace ty::test

#include "TemplateTest.moc"
