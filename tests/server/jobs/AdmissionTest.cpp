#include "models/client/transfer/Submit.h"
#include "tests/support/Yard.h"

#include <QDir>

namespace ty::test {

class AdmissionTest : public QObject {
    Q_OBJECT

private slots:
    void aJobThatCannotRunIsRefusedAtItsFieldAndNothingIsStored_data()
    {
        QTest::addColumn<QString>("file");
        QTest::addColumn<QString>("field");
        QTest::addColumn<QString>("message");
        const QString valid = "name: new\ncommand: 'true'\n";
        QTest::newRow("CPUs") << valid + "compute: {cpus: 9999}" << "compute.cpus" << "needs 9999 CPUs";
        QTest::newRow("memory") << valid + "compute: {memory: 900TB}" << "compute.memory" << "the computer has";
        QTest::newRow("GPUs") << valid + "compute: {gpus: 3}" << "compute.gpus"
                              << "needs 3 GPUs, and the computer has 2";
        QTest::newRow("GPU type") << valid + "compute: {gpus: 1, gpuType: h100}" << "compute.gpuType"
                                  << "A100-SXM4-40GB, T4";
        QTest::newRow("name taken") << "name: taken\ncommand: 'true'\ncode: CODE" << "name"
                                    << "already has a job named “taken”";
        QTest::newRow("no name") << "command: 'true'" << "name" << "name";
        QTest::newRow("nothing to run") << "name: new" << "command" << "Say what to run";
        QTest::newRow("startup file") << "name: new\nstartupFile: trian.py" << "startupFile"
                                      << "Did you mean “train.py”?";
        QTest::newRow("startup file in code")
            << "name: new\nstartupFile: gone.py\ncode: CODE" << "startupFile" << "does not exist";
        QTest::newRow("folder") << valid + "workdir: /no/such" << "workdir" << "does not exist";
        QTest::newRow("relative folder") << valid + "workdir: here" << "workdir" << "not a full path";
        QTest::newRow("data") << valid + "data: [{name: d, path: /no/such}]" << "data[0].path" << "does not exist";
        QTest::newRow("placeholder") << valid + "parameters: {d: '{data.x}'}" << "parameters.d"
                                     << "no data source named “x”";
        QTest::newRow("not a venv") << valid + "environment: {kind: venv, path: CODE}" << "environment.path"
                                    << "pyvenv.cfg";
        QTest::newRow("PATH") << valid + "env: {PATH: '/opt:$PATH'}" << "env.PATH" << "not expanded";
        QTest::newRow("data as a path") << valid + "data: [/no/such]" << "data[0].path" << "does not exist";
        QTest::newRow("template") << valid + "template: fashion" << "template" << "fashion-mnist";
        QTest::newRow("snapshot") << valid + "snapshot: ../jobs" << "snapshot" << "no snapshot";
        QTest::newRow("others' GPUs") << valid + "env: {CUDA_VISIBLE_DEVICES: 1}" << "env.CUDA_VISIBLE_DEVICES"
                                      << "Ask for GPUs";
    }

    void aJobThatCannotRunIsRefusedAtItsFieldAndNothingIsStored()
    {
        QFETCH(QString, file);
        QFETCH(QString, field);
        QFETCH(QString, message);
        Yard yard(Yard::twoGpus);
        yard.write("train.py");
        yard.run("true", "name: taken");
        const Result<Job> job = yard.trySubmit(file.replace("CODE", yard.path()));
        VERIFY_CONTAINS(refusalOf(job), message);
        QCOMPARE(job.error().fields.size(), 1);
        QCOMPARE(job.error().fields.first().field, field);
        QCOMPARE(yard.jobs().size(), 1);
        QCOMPARE(QDir(yard.locator().data.jobs()).entryList(QDir::Dirs | QDir::NoDotAndDotDot).size(), 1);
        QVERIFY(QDir(yard.locator().data.snapshots()).isEmpty());
    }

    void aRepeatedSubmissionMakesOneJobAlsoAfterARestart()
    {
        Yard yard;
        JobSpec spec{.name = "once", .command = {"true"}};
        const QString id = must(yard.api().create(spec, {}, "key").wait()).id;
        yard.killServer();
        QCOMPARE(must(yard.api().create(spec, {}, "key").wait()).id, id);
        spec.name = "other";
        VERIFY_CONTAINS(refusalOf(yard.api().create(spec, {}, "key").wait()), "used for a different job");
    }

    void submissionsAtTheSameMomentEachGetAName()
    {
        Yard yard;
        QObject owner;
        QStringList names;
        for (int i = 0; i < 4; ++i) {
            submitUnderFreeName(yard.api(), {.name = "run", .command = {"true"}})
                .then(&owner,
                      [&names](const Result<Job>& job) { names << (job ? job->spec.name : job.error().message); });
        }
        WAIT_UNTIL(names.size() == 4);
        names.sort();
        QCOMPARE(names, (QStringList{"run", "run-2", "run-3", "run-4"}));
    }

    void theFirstLibraryHoldsWhatTheComputerHas()
    {
        Yard yard(Yard::twoGpus);
        writeFile(yard.home() + "/vision/.venv/pyvenv.cfg", {});
        writeFile(yard.home() + "/miniforge3/envs/torch/conda-meta/history", {});
        const auto names = [&yard](LibraryKind kind) {
            QStringList names;
            for (const LibraryItem& item : must(yard.api().library(kind).wait()).items)
                names << item.name;
            return names;
        };
        QCOMPARE(names(LibraryKind::Project), QStringList{"default"});
        for (const char* name : {"host", "vision", "torch"})
            QVERIFY2(names(LibraryKind::Environment).contains(name), name);
        const Machine machine = must(yard.api().serverInfo().wait()).machine;
        QStringList titles;
        for (const LibraryItem& size : must(yard.api().library(LibraryKind::Compute).wait()).items) {
            QVERIFY(machine.neverFits(size.spec.resources(), size.spec.gpuType()).isEmpty());
            titles << size.title;
        }
        QCOMPARE(titles.first(3), (QStringList{"1 × A100-SXM4-40GB", "1 × T4", "One CPU"}));
    }
};

TY_TEST(AdmissionTest);

} // namespace ty::test

#include "AdmissionTest.moc"
