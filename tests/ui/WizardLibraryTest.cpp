#include "models/wire/Wire.h"
#include "tests/console/Console.h"
#include "tests/support/Service.h"

#include "models/viewmodels/draft/JobDraft.h"
#include <QCheckBox>
#include <QComboBox>
#include <QPlainTextEdit>
#include <QProgressBar>
#include <QTreeView>

namespace ty::test {

/// What the wizard and the list of trainings do with the library.
class WizardLibraryTest : public QObject {
    Q_OBJECT

    static void startNew(Console& console, const QString& step, const QString& noun, const QString& name)
    {
        console.goToStep(step);
        console.click("New " + noun + "…");
        console.waitForText("New " + noun);
        console.type("Name", name);
    }

    static void createAndFindChosen(Console& console, const QString& name)
    {
        console.finishDialog("Create");
        WAIT_UNTIL(console.find<QAbstractButton>(name).isChecked());
    }

private slots:
    void theEnvironmentFollowsWhatTheScriptImportsUntilOneIsPicked()
    {
        Yard yard;
        yard.write(
            "train.py",
            "\"\"\"\nimport jax\n\"\"\"\nimport os, numpy as np\nfrom net.model import Net\ntry:\n    import mlflow\n");
        yard.write("net/model.py", "import torch.nn as nn\nfrom . import rich\nimport wandb\n");
        yard.write("net/rich.py");
        Console console(yard);
        console.click("New job");
        console.goToStep("Name");
        console.type("Code folder", yard.path());
        console.type("Startup file", "train.py");
        console.goToStep("Environment");
        WAIT_UNTIL(console.find<QAbstractButton>("PyTorch").isChecked());
        QCOMPARE(console.find<QLineEdit>("Packages to add").text(), "wandb");
        console.waitForText("Ready environments");

        yard.write("requirements.txt", "torch\n");
        console.goToStep("Name");
        console.type("Name", "unpinned");
        console.goToStep("Environment");
        WAIT_UNTIL(console.find<QLineEdit>("Packages to add").text() == "wandb, -r requirements.txt");

        yard.write("requirements.txt", "Torch==2.1\nnumpy\nwandb\n");
        console.goToStep("Name");
        console.type("Name", "again");
        console.goToStep("Environment");
        WAIT_UNTIL(console.find<QAbstractButton>("requirements.txt").isChecked());

        console.click("Show the makers' container images instead");
        console.click("PyTorch image");
        console.type("Packages to add", "a>=1,<2, b[x,y] -r more.txt");
        QCOMPARE(console.window().findChild<JobDraft*>()->spec().environment->pip,
                 QStringList({"a>=1,<2", "b[x,y]", "-r more.txt"}));
        console.goToStep("Name");
        console.type("Name", "picked");
        console.goToStep("Environment");
        QVERIFY(console.find<QAbstractButton>("PyTorch image").isChecked());
    }

    void anEndedJobOpensInAWorkspace()
    {
        Yard yard;
        const Job job = yard.run("true");
        Console console(yard);
        console.clickCell(job.spec.name);
        console.chooseFromMenu("More", "Open in a workspace");
        const Job workspace = newestJob(yard, 2);
        QCOMPARE(workspace.spec.workdir, yard.path());
        console.waitForStatus(workspace.spec.name, "Running");
    }

    void everyKindIsCreatedInPlaceAndComesBackChosen()
    {
        Yard yard;
        const FileServer web(yard);
        writeFile(web.path("words.txt"), "downloaded\n");
        yard.write("env/conda-meta/history");
        Console console(yard);
        console.click("New job");
        console.goToStep("Name");
        console.type("Name", "typed first");
        startNew(console, "Project", "project", "vision");
        createAndFindChosen(console, "vision");

        startNew(console, "Template", "template", "reader");
        console.type("Or a command", "cat data/words.txt; echo $CONDA_PREFIX $HF_TOKEN ${#HF_TOKEN} \"$@\"");
        console.click("Add parameter");
        console.type("Parameter name", "lr");
        console.choose("Type", "Float");
        console.type("Default", "1e-4");
        createAndFindChosen(console, "reader");

        startNew(console, "Environment", "environment", "mine");
        console.type("Environment folder", yard.path("env"));
        WAIT_UNTIL(console.find<QComboBox>("Kind").currentText() == "conda");
        createAndFindChosen(console, "mine");
        console.click("Add variable from a credential");
        console.type("Secret variable", "HF_TOKEN");
        console.choose("Filled from", "New credential…");
        console.type("Name", "hf");
        console.type("Token", "hf_abcdef");
        console.finishDialog("Create");

        startNew(console, "Compute", "compute resource", "half");
        console.type("CPUs", "0,5");
        createAndFindChosen(console, "half");

        startNew(console, "Data sources", "data source", "words");
        console.type("Folder or file", "http://");
        console.type("URL", web.url("none.txt"));
        console.click("Test connection");
        console.waitForText("404");
        console.type("URL", web.url("words.txt"));
        console.type("Where the script expects it", "data");
        console.click("Test connection");
        console.waitForText("The file has 11");
        createAndFindChosen(console, "words");
        console.click("Add export");
        console.type("Output name", "logs");
        console.choose("Export to", "New data source…");
        console.type("Name", "results");
        console.type("Folder or file", yard.path());
        console.finishDialog("Create");
        console.click("Create job");

        const Job job = yard.waitFor(newestJob(yard).id, JobStatus::Completed);
        const QString expected = "downloaded\n" + yard.path("env") + " ******** 9 --lr=0.0001\n";
        QCOMPARE(QString(yard.log(job.id)), expected);
        QCOMPARE(QString(readFile(exportPlaceOf(job, job.spec.outputs.at(0)) + "/attempt-1-worker-0.log")), expected);
        QCOMPARE(QStringList({job.spec.name, job.spec.project, job.spec.templateName, job.spec.compute->name}),
                 QStringList({"typed first", "vision", "reader", "half"}));
        QCOMPARE(job.spec.resources().milliCpus, 500);
    }

    void theFormFollowsTheTemplatesDeclarations()
    {
        Yard yard;
        yard.add(
            "templates",
            "{name: typed, command: 'echo $TRAINYARD_BASE_MODEL', baseModel: a, models: [a, {name: b, title: Bee}], "
            "parameters: ["
            "{name: n, label: Count, type: integer, min: 1, max: 9, required: yes}, {name: version, default: '3.10'},"
            "{name: opt, type: choice, choices: [adam, sgd], default: adam}, {name: amp, type: boolean, flag: yes},"
            "{name: seed, default: 7, editable: no}, {name: key, sensitive: yes}]}");
        Console console(yard);
        console.click("Templates");
        console.click("Train with it");
        console.type("Name", "a");
        console.waitForText("other users of the computer can see it");
        QVERIFY(!console.find<QLineEdit>("seed").isEnabled() && !console.visible<QAbstractButton>("Add parameter"));
        console.click("Create job");
        WAIT_UNTIL(console.noteAt("Count").contains("needs a value"));
        console.type("Count", "10");
        WAIT_UNTIL(console.noteAt("Count").contains("1 to 9"));
        console.type("Count", "03");
        console.type("key", "open sesame");
        console.choose("opt", "sgd");
        console.choose("amp", "Yes");
        console.choose("Model", "Bee");
        console.waitForText("--n=3 --version=3.10 --opt=sgd --amp --seed=7 '--key=********'");
        console.click("Create job");
        const Job job = yard.waitFor(newestJob(yard).id, JobStatus::Completed);
        QCOMPARE(yard.log(job.id), "b --n=3 --version=3.10 --opt=sgd --amp --seed=7 --key=********\n");
        QCOMPARE(job.spec.templateName, "typed");

        console.click("Copy & edit");
        WAIT_UNTIL(console.noteAt("key").contains("Enter it again"));
        QCOMPARE(console.find<QComboBox>("amp").currentText(), "Yes");
        console.goToStep("Template");
        console.click("Image classification");
        console.waitForText(
            "train.py --image-size=224 --pretrained=true --learning-rate=0.001 --batch-size=32 --epochs=10 "
            "--optimizer=adam --scheduler=cosine --validation-split=0.2 --precision=auto\n");
        console.click("typed");
        console.waitForText("--n=3 --version=3.10 --opt=sgd --amp");
    }

    void aStarterGivesWayToOwnCodeWhoseParametersCanBeSensitive()
    {
        Yard yard;
        yard.write("own.sh", "echo \"$@\"");
        Console console(yard);
        console.click("New job");
        console.goToStep("Name");
        console.type("Startup file", "~/code/own.sh");
        console.click("Run a snapshot");
        console.click("Add sensitive parameter");
        console.type("Sensitive parameter", "key");
        console.type("Hidden value", "open sesame");
        console.goToStep("Template");
        console.click("MXNet starter");
        console.waitForText("bash own.sh '--key=********'");
        console.click("Create job");
        const Job job = yard.waitForEnd(newestJob(yard).id);
        QCOMPARE(yard.log(job.id), "--key=********\n");
        QVERIFY(job.spec.framework == Framework::MxNet && job.spec.dataSources().isEmpty());
    }

    void aScriptRunsInACopyOfItsProjectAndRunAgainWarnsOfEdits()
    {
        Yard yard;
        QVERIFY(QFile::resize(yard.write("data/a"), GiB));
        QVERIFY(QFile::resize(yard.write("weights/base.pt"), 200 * MiB));
        yard.write("wandb/b");
        yard.write("src/run.sh", "ls ..; test -L ../data -a -L ../weights && echo trained > model.txt");
        withGit(yard, "git init -q");
        Console console(yard);
        console.click("Use my own code");
        console.goToStep("Name");
        console.click("Choose the startup file");
        console.choosePath(yard.path("src/run.sh"));
        QVERIFY(console.find<QCheckBox>("data").isChecked() && !console.isEnabled("data"));
        QCOMPARE(console.find<QLineEdit>("Code folder").text(), yard.path());
        QCOMPARE(console.find<QLineEdit>("Start in").text(), "src");
        console.click("weights");
        WAIT_UNTIL(console.find<QLineEdit>("Name").text() == "run");
        console.click("Create job");
        QCOMPARE(yard.completedLog(newestJob(yard).id), "data\nsrc\nweights\n");
        QVERIFY(!QFile::exists(yard.path("src/model.txt")));

        console.openTab("Files");
        console.pickFile("code/src/model.txt");
        WAIT_UNTIL(console.find<QPlainTextEdit>("Preview").toPlainText() == "trained\n");
        const QTreeView& tree = console.find<QTreeView>("Files");
        QCOMPARE(tree.model()->rowCount(tree.currentIndex().parent()), 1);
        QCOMPARE(tree.model()->rowCount(tree.currentIndex().parent().parent()), 1);
        console.click("All files");
        console.pickFile("code/src/run.sh");
        WAIT_UNTIL(console.find<QPlainTextEdit>("Preview").toPlainText().contains("test -L"));

        yard.write("src/run.sh", "false");
        console.click("Run again");
        console.waitForText("has changed since the snapshot");
        QCOMPARE(yard.waitForEnd(newestJob(yard, 2).id).status(), JobStatus::Completed);
    }

    void aJobIsExportedDroppedAndSavedAsATemplate()
    {
        Yard yard;
        yard.add("credentials", "{name: hf, secret: hf_abcdef}");
        JobSpec spec =
            yard.run("echo",
                     "name: a\nparameters: {v: 3.10, no: no}\nenv: {T: {credential: hf}}\ndata: [fashion-mnist]")
                .spec;
        Console console(yard);
        for (qsizetype count = 2; const QString& file : {yard.path("é 1.yaml"), yard.path("job.JSON")}) {
            console.clickCell("a");
            console.press(Qt::Key_S, Qt::ControlModifier);
            console.choosePath(file);
            console.waitForText("saved as " + file);
            QCOMPARE(readFile(file).startsWith('{'), count == 3);
            console.drop(file);
            spec.name = QString("a-%1").arg(count);
            WAIT_UNTIL(console.find<QLineEdit>("Name").text() == spec.name);
            console.click("Create job");
            QCOMPARE(toJson(newestJob(yard, count++).spec), toJson(spec));
        }
        console.clickCell("a");
        console.press(Qt::Key_S, Qt::ControlModifier | Qt::ShiftModifier);
        console.finishDialog("Create");
        console.waitForText("The template “a” is in the library");
        QCOMPARE(must(yard.api().plan({.name = "b", .templateName = "a"}).wait()).commandLine, "echo --v=3.10 --no=no");

        const LibraryItem* saved = console.server().library().find(LibraryKind::Template, "a", "default");
        QVERIFY(saved->form.parameters.size() == 2 && saved->spec.dataSources().first().isReference());

        console.drop(yard.write("bad.yaml", "name: x\ncomand: y"));
        console.waitForText("line 2: comand");
    }

    void anEditedItemStaysChosenInAnOpenDraft()
    {
        Yard yard;
        yard.add("compute", "{name: part, cpus: 0.25}");
        Console console(yard);
        console.click("New job");
        console.goToStep("Compute");
        console.click("part");
        console.click("More settings");
        console.type("Node affinity", "elsewhere");
        WAIT_UNTIL(console.noteAt("Node affinity").contains("elsewhere"));
        console.type("Node affinity", "");
        QCOMPARE(yard.trainctl({"compute", "edit", "part", "--cpus", "0.75"}).exitCode, 0);
        WAIT_UNTIL(console.find<QLineEdit>("CPUs").text() == "0.75");
        QVERIFY(console.find<QAbstractButton>("part").isChecked());
    }
};

TY_TEST(WizardLibraryTest);

} // namespace ty::test

#include "WizardLibraryTest.moc"
