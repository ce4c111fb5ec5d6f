#include "models/wire/Wire.h"
#include "tests/console/Console.h"

#include <QClipboard>
#include <QComboBox>
#include <QLineEdit>
#include <QPlainTextEdit>
#include <QTextEdit>

namespace ty::test {

class WizardTest : public QObject {
    Q_OBJECT

private slots:
    void ownCodeIsSetUpByBrowsing()
    {
        Yard yard(Yard::twoGpus);
        yard.write("train.py", "import os, sys\nprint(sys.argv[1:], os.environ['MODE'], "
                               "os.environ['CUDA_VISIBLE_DEVICES'], os.path.basename(sys.prefix))");
        yard.write("images/a");
        const QString venv = yard.path("tools/env");
        QCOMPARE(yard.execute("/usr/bin/python3", {"-m", "venv", "--without-pip", venv}).exitCode, 0);
        Console console(yard);
        console.click("Use my own code");
        console.goToStep("Name");
        console.click("Choose the startup file");
        console.choosePath(yard.path("train.py"));
        WAIT_UNTIL(console.find<QLineEdit>("Name").text() == "train");
        QCOMPARE(console.find<QLineEdit>("Code folder").text(), yard.path());
        console.type("Description", "<i>first</i> try");
        console.click("Run a snapshot");
        console.click("Add parameter");
        console.type("Parameter name", "data");
        console.type("Value, or empty for a flag", "{data.images}");

        console.goToStep("Environment");
        console.click("A folder or image, just this once");
        console.type("Environment folder", "~/code/tools/env");
        console.click("Add variable");
        console.type("Variable name", "MODE");
        console.type("Value", "$fast");
        console.goToStep("Compute");
        QVERIFY(console.find<QAbstractButton>("1 × A100-SXM4-40GB").isChecked());
        console.click("1 × T4");
        console.goToStep("Data sources");
        console.click("A folder, just this once");
        console.choosePath(yard.path("images"));
        console.waitForText("python3 train.py --data=" + yard.path("images"));
        console.click("Create job");

        const Job job = yard.waitFor(newestJob(yard).id, JobStatus::Completed);
        QCOMPARE(QString(yard.log(job.id)), "['--data=" + yard.path("images") + "'] $fast 1 env\n");
        QCOMPARE(job.spec.description, "<i>first</i> try");
        QVERIFY(!job.spec.snapshot.isEmpty());
    }

    void faultsStandAtTheirFieldsAndNothingIsStored()
    {
        Yard yard;
        yard.run("true", "name: taken");
        Console console(yard);
        console.press(Qt::Key_N, Qt::ControlModifier);
        console.goToStep("Name");
        QCOMPARE(console.noteAt("Name"), "");
        console.type("Code folder", yard.path());
        console.type("Startup file", "gone.py");
        console.type("Name", "taken");
        WAIT_UNTIL(console.noteAt("Name").contains("already has a job")
                   && console.noteAt("Startup file").contains("does not exist"));
        console.goToStep("Compute");
        console.type("GPUs", "1");
        console.type("Memory", "lots");
        WAIT_UNTIL(console.noteAt("GPUs").contains("the computer has none")
                   && console.noteAt("Memory").contains("not a size"));
        console.waitForText("4 fields need a fix");

        console.click("One CPU");
        console.waitForText("2 fields need a fix");
        console.click("Create job");
        QCOMPARE(console.find<QLineEdit>("Name").text(), "taken");
        QCOMPARE(yard.jobs().size(), 1);

        console.type("Name", "free");
        console.click("Command");
        console.type("Command", "echo done");
        console.click("Create job");
        console.waitForStatus("free", "Completed");
    }

    void galleriesAreSearchedByTitleAndByFieldValue()
    {
        Yard yard;
        Console console(yard);
        console.click("New job");
        console.goToStep("Template");
        for (const char* query : {"fashion", "TRAIN.PY", "0.002"}) {
            console.type("Search templates", query);
            QVERIFY2(console.visible<QAbstractButton>("Fashion-MNIST")
                         && !console.visible<QAbstractButton>("Your own code"),
                     query);
        }
        console.type("Search templates", "zzz");
        console.waitForText("Nothing here matches");
    }

    void anotherTemplateTakesBackWhatTheFirstFilledIn()
    {
        Yard yard;
        Console console(yard);
        console.click("New job");
        console.goToStep("Name");
        console.type("Name", "mine");
        console.type("Description", "my note");
        console.type("Code folder", yard.path());
        console.type("Startup file", "own.py");
        for (const char* name : {"lr", "amp"}) {
            console.click("Add parameter");
            console.type("Parameter name", name);
        }
        console.goToStep("Template");
        console.click("Fashion-MNIST");
        console.waitForText("--epochs=15");
        QVERIFY(!console.text().contains("--amp"));
        console.click("Your own code");
        console.waitForText("python3 own.py --lr --amp\n");
        QCOMPARE(console.text().count("system-python"), 0);
        console.goToStep("Name");
        QCOMPARE(console.find<QLineEdit>("Name").text(), "mine");
        QCOMPARE(console.find<QLineEdit>("Description").text(), "my note");
        QCOMPARE(console.find<QLineEdit>("Code folder").text(), yard.path());
    }

    void aTemplatesParameterCanBeRemoved()
    {
        Yard yard;
        yard.add("templates", "{name: plain, command: echo, spec: {name: job, parameters: {a: 1, b: 2}}}");
        Console console(yard);
        console.click("New job");
        console.goToStep("Template");
        console.click("plain");
        console.goToStep("Name");
        WAIT_UNTIL(console.find<QLineEdit>("Name").text() == "job");
        console.click("Remove");
        console.click("Create job");
        QCOMPARE(newestJob(yard).commandLine, "echo --b=2");
    }

    void aCopyDiffersOnlyInItsNameAndSnapshot()
    {
        Yard yard;
        yard.write("job.yaml", "name: a\ndescription: \"two\\nlines\"\ncommand: [echo, '$x y']\nparameters: {list: [1, "
                               "2], empty: '', flag: }\nenv: {A: \" b\\n\"}\n"
                               "code: .\nbaseModel: m\nframework: pytorch\ntimeLimit: 90m\ncompute: {cpus: 0.125, "
                               "memory: 100MB}\ndata: [{path: .}]");
        Console console(yard);
        console.click("New job");
        console.click("Open job file…");
        console.choosePath(yard.path("job.yaml"));
        console.waitForText("echo '$x y' --list 1 2 --empty= --flag");
        auto& command = console.find<QTextEdit>("Will run");
        command.selectAll();
        command.copy();
        QCOMPARE(QApplication::clipboard()->text(), "echo '$x y' --list 1 2 --empty= --flag");
        console.click("Create job");
        JobSpec original = newestJob(yard).spec;
        console.waitForStatus("a", "Completed");

        console.press(Qt::Key_D, Qt::ControlModifier);
        WAIT_UNTIL(console.find<QLineEdit>("Name").text() == "a-2");
        for (int step = 0; step < 3; ++step)
            console.click("Continue");
        console.click("Create job");
        original.name = "a-2";
        const JobSpec copy = newestJob(yard, 2).spec;
        QVERIFY(std::exchange(original.snapshot, copy.snapshot) != copy.snapshot);
        QCOMPARE(toJson(copy), toJson(original));
    }

    void aCopyTakesTheCurrentCodeUnlessToldOtherwiseAndAsksBeforeReplacingADraft()
    {
        Yard yard;
        yard.write("run.sh", "echo old");
        yard.run("sh run.sh", "name: a\ncode: " + yard.path());
        yard.write("run.sh", "echo new");
        Console console(yard);
        console.click("New job");
        console.goToStep("Name");
        console.type("Name", "draft");
        console.click("Jobs");
        for (const qsizetype count : {2, 3}) {
            console.clickCell("a");
            console.click("Copy & edit");
            console.click(count == 2 ? "Replace" : "Same snapshot");
            WAIT_UNTIL(console.find<QLineEdit>("Name").text() == QString("a-%1").arg(count));
            console.click("Create job");
            QCOMPARE(yard.log(yard.waitForEnd(newestJob(yard, count).id).id), count == 2 ? "new\n" : "old\n");
        }
    }

    void parametersAreTypedAsListsAndTheirErrorsStandAtTheirRows()
    {
        Yard yard;
        Console console(yard);
        console.click("New job");
        console.press(Qt::Key_Return);
        console.press(Qt::Key_Return);
        console.click("Command");
        console.type("Command", "echo");
        console.type("Name", "a");
        for (const auto& [name, value] :
             {std::pair("layers", "[8, 4]"), {"betas", "\"[0.9, 0.99]\""}, {"betas", "1"}}) {
            console.click("Add parameter");
            console.type("Parameter name", name);
            console.type("Value, or empty for a flag", value);
        }
        auto& style = console.find<QComboBox>("Parameter style");
        QWheelEvent scroll({}, {}, {}, {0, -360}, Qt::NoButton, {}, Qt::NoScrollPhase, false);
        QCoreApplication::sendEvent(&style, &scroll);
        console.waitForText("echo --layers 8 4 '--betas=[0.9, 0.99]'");

        console.waitForText("“betas” is given twice");
        console.click("Create job");
        const auto* focused = qobject_cast<QLineEdit*>(console.window().focusWidget());
        QVERIFY(focused && focused->accessibleDescription().contains("given twice"));
        QCOMPARE(console.noteAt("Parameter name"), "");
    }

    void aTemplatesSwitchesGoWithIt()
    {
        Yard yard;
        yard.add("templates", "{name: meek, command: echo, spec: {name: job, preemptible: true, stopGrace: 7s}}");
        yard.add("templates", "{name: plain, command: echo, spec: {name: job}}");
        Console console(yard);
        console.click("New job");
        console.goToStep("Template");
        console.click("meek");
        console.click("plain");
        console.goToStep("Name");
        WAIT_UNTIL(console.find<QLineEdit>("Name").text() == "job");
        console.click("Create job");
        const JobSpec spec = newestJob(yard).spec;
        QVERIFY(spec.preemptible != true && spec.stopGrace != Duration(7000));
    }

    void theNameAndTheCommandFollowTheStartupFile()
    {
        Yard yard;
        Console console(yard);
        console.click("New job");
        console.goToStep("Name");
        for (const QString name : {"trian", "train"}) {
            console.type("Startup file", name + ".py");
            console.press(Qt::Key_Tab);
            WAIT_UNTIL(console.find<QLineEdit>("Name").text() == name);
        }
        console.click("Command");
        QCOMPARE(console.find<QPlainTextEdit>("Command").toPlainText(), "python3 train.py");
    }

    void aStepScrollsToWhatOpensAndBeginsAtItsTop()
    {
        Yard yard;
        Console console(yard);
        console.click("New job");
        console.goToStep("Name");
        console.click("Where curves come from");
        WAIT_UNTIL(!console.find<QLineEdit>("Curves shown first").visibleRegion().isEmpty());
        console.goToStep("Compute");
        console.goToStep("Name");
        WAIT_UNTIL(!console.find<QLineEdit>("Name").visibleRegion().isEmpty());
    }
};

TY_TEST(WizardTest);

} // namespace ty::test

#include "WizardTest.moc"
