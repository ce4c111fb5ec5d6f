#include "models/wire/Wire.h"
#include "tests/support/Yard.h"

namespace ty::test {

class LibraryTest : public QObject {
    Q_OBJECT

private slots:
    void whatIsSharedOrNeededIsNotLostByAccident()
    {
        Yard yard;
        yard.add("projects", "name: vision");
        yard.add("compute", "name: shared");
        VERIFY_CONTAINS(yard.say({"compute", "delete", "shared", "--project", "vision"}), "is shared by all projects");
        VERIFY_CONTAINS(refusalOf(yard.api().removeItem({LibraryKind::Compute, "shared", "vision"}).wait()),
                        "is shared");
        VERIFY_CONTAINS(yard.say({"environment", "delete", "host"}), "needs this one");
        const Job job = yard.run("true");
        yard.add("data", "{name: trained, path: " + job.outputFolder + '}');
        VERIFY_CONTAINS(refusalOf(yard.api().remove(job.id).wait()),
                        "The data source “trained” uses files of this job");
    }

    void aDryRunShowsWhatTheJobRunsWith()
    {
        Yard yard;
        yard.write("models/tiny/config.json");
        yard.write(
            "job.yaml",
            "{template: llm-finetuning, environment: host, baseModel: models/tiny, data: [./models], parameters: "
            "{task-type: Text Generation}}");
        const Outcome plan = yard.trainctl({"submit", "job.yaml", "--dry-run"});
        for (const QString& part :
             {yard.path("models/tiny"), "models: " + yard.path("models"), QString("--task-type=text-generation")})
            VERIFY_CONTAINS(plan.output, part);
        VERIFY_CONTAINS(plan.errors, "torch, transformers, peft was not found in the environment “host”");
        VERIFY_CONTAINS(refusalOf(yard.trySubmit("template: fashion-mnist\nparameters: {epochs: 10.000}")),
                        "could mark thousands");
    }

    void eachKindIsCreatedEditedDuplicatedAndDeleted_data()
    {
        QTest::addColumn<QStringList>("options");
        QTest::addColumn<QString>("shown");
        QTest::newRow("project") << QStringList{"--description", "Cats"} << "Cats";
        QTest::newRow("template") << QStringList{"--command", "train", "--compute", "small"} << "Runs train";
        QTest::newRow("environment") << QStringList{"--image",     "lab/torch:2", "--pull-policy", "always",
                                                    "--framework", "PyTorch",     "--version",     "2.10"}
                                     << "Pull policy Always Software PyTorch 2.10";
        QTest::newRow("compute") << QStringList{"--cpus",    "0,5",   "--memory",         "16g",
                                                "--storage", "1 GiB", "--price-per-hour", "1.5"}
                                 << "0.5 CPUs 16 GiB 1 GiB disk 1.50 an hour";
        QTest::newRow("data") << QStringList{"--path", "~/code", "--format", "CSV"} << "/code Format csv";
        QTest::newRow("credential") << QStringList{"--username", "robot"} << "Password · robot Secret ********";
    }

    void eachKindIsCreatedEditedDuplicatedAndDeleted()
    {
        QFETCH(QStringList, options);
        QFETCH(QString, shown);
        const QString kind = QTest::currentDataTag();
        const QString name = "Café 100% a?b#c";
        Yard yard;
        QCOMPARE(yard.say(QStringList{kind, "create", name} + options, "a-secret\n"), name + ": created");
        VERIFY_CONTAINS(yard.say(QStringList{kind, "create", name.toUpper()} + options, "a-secret"), "exists already");
        QCOMPARE(yard.say({kind, "edit", name, "--name", "renamed", "--title", "Nice"}), "renamed: saved");
        QCOMPARE(yard.say({kind, "duplicate", "renamed"}), "renamed-copy: created");
        QCOMPARE(yard.say({kind, "delete", "renamed"}), "renamed: deleted");

        yard.killServer();
        VERIFY_CONTAINS(yard.say({kind, "show", "renamed-copy"}), shown);
        VERIFY_CONTAINS(yard.say({kind, "list"}), "renamed-copy");
        VERIFY_CONTAINS(yard.say({kind, "show", "renamed-cop"}), "Did you mean “renamed-copy”?");
    }

    void anItemBelongsToOneProjectOrToAll()
    {
        Yard yard;
        yard.add("projects", "name: vision");
        yard.add("compute", "{name: size, cpus: 0.25}");
        yard.add("compute", "{name: size, cpus: 0.5, project: VISION}");
        yard.add("data", "{name: own, path: /usr, project: vision}");

        QCOMPARE(yard.submit("{name: a, command: 'true', compute: size}").spec.resources().milliCpus, 250);
        QCOMPARE(yard.submit("{name: a, command: 'true', compute: size, project: vision, data: own}")
                     .spec.resources()
                     .milliCpus,
                 500);
        VERIFY_CONTAINS(refusalOf(yard.trySubmit("{name: b, command: 'true', compute: size, data: own}")),
                        "belongs to the project “vision”");
        QCOMPARE(yard.say({"compute", "list", "--project", "vision"}).count("size"), 1);
        VERIFY_CONTAINS(yard.say({"project", "delete", "vision"}),
                        "It holds the compute resource “size”, the data source “own”, the job “a”.");
        VERIFY_CONTAINS(yard.say({"project", "delete", "default"}), "(failed)");
    }

    void aJobKeepsItsCopyAndWhatIsNeededCannotGo()
    {
        Yard yard;
        yard.write("one/a", "first");
        yard.write("two/a", "second");
        yard.add("data", "{name: set, path: " + yard.path("one") + '}');
        yard.add("templates", "{name: reader, command: cat $TRAINYARD_DATA_SET/a, data: [set]}");
        const Job job = yard.waitForEnd(yard.submit("name: a\ntemplate: reader").id);

        QCOMPARE(yard.say({"data", "used-by", "set"}),
                 "KIND NAME PROJECT STATUS template reader all - job a default completed");
        VERIFY_CONTAINS(yard.say({"data", "delete", "set"}), "It is used by the template “reader”.");
        VERIFY_CONTAINS(yard.say({"data", "edit", "set", "--name", "other"}), "cannot be renamed");
        QCOMPARE(yard.say({"data", "edit", "set", "--path", "two"}), "set: saved");
        QCOMPARE(yard.log(yard.waitForEnd(yard.submit("name: b\ntemplate: reader").id).id), "second");

        QCOMPARE(yard.say({"template", "delete", "reader"}), "reader: deleted");
        QCOMPARE(yard.say({"data", "delete", "set"}), "set: deleted");
        QCOMPARE(yard.completedLog(must(yard.api().rerun(job.id, true).wait()).id), "first");
    }

    void aBuiltInTemplateIsChangedThroughACopy()
    {
        Yard yard;
        VERIFY_CONTAINS(yard.say({"template", "edit", "caffe", "--title", "x"}), "Duplicate it");
        VERIFY_CONTAINS(yard.say({"template", "delete", "caffe"}), "Duplicate it");
        yard.say({"template", "duplicate", "image-classification", "mine"});
        const QByteArray file =
            yard.trainctl({"template", "show", "mine", "--yaml"}).output.replace("default: 224", "default: 64");
        QCOMPARE(yard.say({"template", "edit", "mine", "--file", "-"}, file), "mine: saved");
        VERIFY_CONTAINS(yard.say({"submit", "-", "--dry-run"}, "{template: mine, data: .}"), "--image-size=64");
    }

    void anEditOverSomeoneElsesIsRefused()
    {
        Yard yard;
        const LibraryItem opened = yard.add("compute", "name: size");
        must(yard.api().saveItem(opened, opened.key()).wait());
        VERIFY_CONTAINS(refusalOf(yard.api().saveItem(opened, opened.key()).wait()), "changed since you opened it");
    }

    void aBadFileIsRefusedAtItsLine_data()
    {
        QTest::addColumn<QString>("kind");
        QTest::addColumn<QByteArray>("keys");
        QTest::addColumn<QString>("message");
        const auto row = [](const char* kind, const char* keys, const char* message) {
            QTest::newRow(keys) << kind << QByteArray(keys) << message;
        };
        row("compute", "memroy: 1GB", "line 2: memroy: This key is unknown. Did you mean “memory”?");
        row("compute", "cpus: 1,000", "line 2: cpus: The comma");
        row("environment", "kind: venv\npath: /usr", "line 3: path: “/usr” is not a venv");
        row("environment", "image: https://example.org/A", "line 2: image: This is not an image's name");
        row("environment", "image: a\ncredential: gone", "line 3: credential: There is no credential named “gone”.");
        row("data", "url: https://me:hunter2@example.org/a", "line 2: url: This URL has a login in it");
        row("data", "url: ftp://example.org/a", "is not a URL such as https://");
        row("data", "url: s3://b\nchecksum: 12", "line 3: checksum: “12” is not a checksum");
        row("data", "path: /usr\nmountAt: ../up", "line 3: mountAt: Give a place inside");
        row("data", "path: /usr\nproject: nope", "line 3: project: There is no project");
        row("template", "environment: gone", "line 2: environment: There is no environment named “gone”.");
    }

    void aBadFileIsRefusedAtItsLine()
    {
        QFETCH(QString, kind);
        QFETCH(QByteArray, keys);
        QFETCH(QString, message);
        const Yard yard;
        VERIFY_CONTAINS(yard.say({kind, "create", "--file", yard.write("item.yaml", "name: new\n" + keys)}), message);
        QVERIFY(!yard.say({kind, "list"}).contains("new"));
    }

    void environmentsAreFoundWithTheirFrameworksAndATemplateTakesOneThatFits()
    {
        Yard yard;
        yard.api();
        const QString prefix = yard.home() + "/miniforge3/envs/vision";
        for (const char* file :
             {"conda-meta/history", "lib/python3.12/site-packages/torch-2.5.1+cu124.dist-info/METADATA",
              "lib/python3.12/site-packages/torchvision-0.20.1.dist-info/METADATA"})
            writeFile(prefix + '/' + file, {});
        VERIFY_CONTAINS(yard.say({"environment", "discover"}),
                        "vision all torch 2.5.1 · torchvision 0.20.1 · Python 3.12 · conda");
        QCOMPARE(yard.say({"environment", "discover", "--json"}), "[]");
        VERIFY_CONTAINS(yard.say({"submit", "-", "--dry-run"}, "{template: image-classification, data: .}"),
                        "Environment vision");
    }

    void sizesSayWhetherTheyStartAndJobsHeedTheirNodesAndStorage()
    {
        Yard yard;
        yard.add("compute", "{name: elsewhere, nodeNames: 'n1, n2'}");
        yard.add("compute", "{name: vast, storage: 900TB}");
        const double cpus = must(yard.api().serverInfo().wait()).machine.total.cpus();
        VERIFY_CONTAINS(yard.say({"compute", "list"}),
                        "on n1, n2 · can never fit vast all 1 CPU · 900 TiB disk · can never fit");
        VERIFY_CONTAINS(refusalOf(yard.trySubmit("{name: a, command: x, compute: elsewhere}")),
                        "compute.nodeNames: The job must run on n1, n2");
        QVERIFY(!yard.say({"compute", "list"}).contains("waits"));
        yard.start(Yard::gate(), QString("compute: {name: elsewhere, cpus: %1, nodeNames: localhost}").arg(cpus));
        QVERIFY(!yard.say({"compute", "list"}).contains("starts now"));

        yard.say({"cluster", "edit", "local", "--location", "Room 12"});
        VERIFY_CONTAINS(yard.say({"cluster", "list"}), "Room 12");
    }

    void anExportedJobIsTheSameJobAndAnyJobCanBeATemplate_data()
    {
        QTest::addColumn<QString>("file");
        QTest::newRow("YAML") << "out/job.yaml";
        QTest::newRow("JSON") << "out/job.json";
    }

    void anExportedJobIsTheSameJobAndAnyJobCanBeATemplate()
    {
        QFETCH(QString, file);
        Yard yard;
        yard.write("src/run.sh", "echo \"$@\"");
        yard.write("src/big/a");
        QDir().mkpath(yard.path("out"));
        yard.add("credentials", "{name: hub, secret: hf_abcdef}");
        yard.add("templates", "{name: base, otherParameters: yes, parameters: [{name: lr, type: float, default: 1}]}");
        yard.write("a.yaml", "name: a\ntemplate: base\ncode: src\nlink: [big]\nstartupFile: run.sh\nparameters: {lr: "
                             "'0,5', v: 3.10, n: no, f: }\n"
                             "env: {A: 007, T: {credential: hub}}\ncompute: {cpus: 0.1, sharedMemory: 1g}\ndata: "
                             "[{path: ., mountAt: d}]\n"
                             "outputs: [{name: logs, to: ./out, every: 90m}]\ntimeLimit: 01:30:00");
        const Job original = yard.waitForEnd(yard.trainctl({"submit", "a.yaml"}).output.trimmed());
        QCOMPARE(yard.log(original.id), "--lr=0.5 --v=3.10 --n=no --f\n");

        yard.say({"template", "create", "saved", "--from-job", "a"});
        must(yard.trainctl({"template", "edit", "base", "--file", "-"}, "parameters: [{name: new, default: 1}]"));
        QCOMPARE(yard.say({"export", "a", "-o", file}), "");
        const QString imported = yard.trainctl({"submit", file, "--name", "b"}).output.trimmed();
        for (JobSpec copy : {yard.job(imported).spec, yard.submit("{name: c, template: saved, compute: }").spec}) {
            std::tie(copy.name, copy.snapshot, copy.templateName, copy.shell) =
                std::tie(original.spec.name, original.spec.snapshot, original.spec.templateName, original.spec.shell);
            QCOMPARE(toJson(copy), toJson(original.spec));
        }
    }
};

TY_TEST(LibraryTest);

} // namespace ty::test

#include "LibraryTest.moc"

#include <QDir>
