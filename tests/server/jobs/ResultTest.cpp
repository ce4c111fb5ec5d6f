#include "tests/support/EventRecords.h"
#include "tests/support/Yard.h"

#include <QDir>

namespace ty::test {

class ResultTest : public QObject {
    Q_OBJECT

    static QStringList checkpointsOf(Yard& yard, const QString& id)
    {
        QStringList names;
        for (const Checkpoint& checkpoint : must(yard.api().checkpoints(id).wait()).items)
            names << checkpoint.name + (checkpoint.complete ? "" : " cut");
        names.sort();
        return names;
    }

    static qsizetype pointsOf(Yard& yard, const QString& id)
    {
        return must(yard.api().curves(id).wait()).curves.value(0).points.size();
    }

    static QString inCopy(const Yard& yard) { return "code: " + yard.path() + '\n'; }

private slots:
    void checkpointsAreFoundWhereverTheJobWritesThem()
    {
        Yard yard;
        yard.write("pretrained.pt", "came with the code");
        yard.write("save.sh", R"sh(
            save() { for file; do mkdir -p "`dirname "$file"`"; echo weights >"$file"; done; }
            save a/model_3.pt a/optimizer_3.pt tf/ckpt-1.index tf/ckpt-1.data-00000-of-00001
            save "$TRAINYARD_OUTPUT_DIR/m.keras" hf/checkpoint-10/{optimizer.pt,training_args.bin,trainer_state.json}
            save hf/checkpoint-20/{optimizer.pt,training_args.bin} orbax/5/{_CHECKPOINT_METADATA,default/d/x}
            save orbax/6.orbax-checkpoint-tmp-1/_CHECKPOINT_METADATA dcp/{__0_0.distcp,.metadata}
            save shards/model-00001-of-00002.bin data/train.pt ./features.pt ./notes.zip
            printf 'PK\3\4half' >half.pth)sh");
        const Job job = yard.run("bash save.sh", inCopy(yard));
        QCOMPARE(checkpointsOf(yard, job.id),
                 (QStringList{"a/model_3.pt", "dcp", "half.pth cut", "hf/checkpoint-10", "hf/checkpoint-20 cut",
                              "orbax/5", "output/m.keras", "shards/model-00001-of-00002.bin cut", "tf/ckpt-1.index"}));
    }

    void inPlaceOnlyTheJobsOwnCheckpointsCount()
    {
        Yard yard;
        yard.write("old.pt", "old");
        yard.write("model.pt", "old");
        const Job job = yard.run("echo new >model.pt; mkdir out; echo new >out/last.ckpt");
        yard.write("later.pt", "another run's");
        QCOMPARE(checkpointsOf(yard, job.id), (QStringList{"model.pt", "out/last.ckpt"}));
    }

    void pythonsThatShareAFolderKeepTheirOwnFiles()
    {
        Yard yard;
        yard.write(
            "t.py",
            "import os, sys, time\nprint('waiting')\nwhile not os.path.exists('go'): time.sleep(0.02)\n"
            "open(sys.argv[1] + '.pt', 'w').write('w')\nopen(sys.argv[1] + '.csv', 'w').write('step,loss\\n1,2\\n')\n");
        const Job a = yard.waitForOutput(yard.start("python3 t.py a"), "waiting");
        const Job b = yard.waitForOutput(yard.start("python3 t.py b"), "waiting");
        yard.write("downloaded.pt", "by hand");
        yard.release();
        for (const auto& [id, name] : {std::pair(a.id, "a"), {b.id, "b"}}) {
            yard.waitFor(id, JobStatus::Completed);
            QCOMPARE(checkpointsOf(yard, id), QStringList(name + QString(".pt")));
            QCOMPARE(must(yard.api().curves(id).wait()).curves.value(0).run, name);
        }
    }

    void aScriptThatTidiesUpBeforeItResumesIsLeftAlone()
    {
        Yard yard;
        yard.write("train.sh", "echo i >init.pt; [ -z \"$1\" ] || { mv \"$1\" prev.pt; sleep 0.3; exec cat prev.pt; }\n"
                               "echo state >last.pt; sleep 0.05; echo e >ema_weights.pt; exit 1");
        const Job job = yard.start("sh train.sh", inCopy(yard) + "resume: [{checkpoint}]\nmaxRestarts: 1");
        QCOMPARE(yard.completedLog(job.id), "state\n");
    }

    void aCopyThatIgnoresItsCheckpointFails()
    {
        Yard yard;
        yard.run("echo w >step_8.pt", inCopy(yard) + "name: a");
        const Job job =
            yard.run("sh -c 'echo w >step_1.pt'", inCopy(yard) + "resume: [x]\ncheckpoints: {from: 'job:a'}");
        VERIFY_CONTAINS(job.current().reason.text, "It was to resume from “step_8.pt”");
    }

    void aCheckpointHasTheMetricsOfItsStep()
    {
        Yard yard;
        const Job job = yard.run(
            "for x in 10:0.5 20:0.25 30:0.75; do echo step ${x%:*} val_loss=${x#*:}; echo w >step_${x%:*}.pt; done");
        const Checkpoint middle = must(yard.api().checkpoints(job.id).wait()).items.value(1);
        QCOMPARE(middle.step, 20);
        QVERIFY(middle.best);
        VERIFY_CONTAINS(yard.say({"checkpoints", job.id}), "step_20.pt 20 best · val_loss 0.25");
    }

    void aRestartSkipsACheckpointThatWasCutOff()
    {
        Yard yard;
        yard.write("train.sh",
                   R"([ -z "$1" ] || exec cat "$1"; echo whole >1.pt; sleep 0.05; printf 'PK\3\4' >2.pt; exit 1)");
        const Job job = yard.start("sh train.sh", inCopy(yard) + "resume: [{checkpoint}]\nmaxRestarts: 1");
        QCOMPARE(yard.completedLog(job.id), "whole\n");
    }

    void aScriptThatStartsOverIsEndedBeforeItOverwrites_data()
    {
        QTest::addColumn<QString>("save");
        QTest::newRow("in place") << "echo $TRAINYARD_ATTEMPT >ckpt.pt";
        QTest::newRow("by renaming") << "echo $TRAINYARD_ATTEMPT >draft; mv draft ckpt.pt";
    }

    void aScriptThatStartsOverIsEndedBeforeItOverwrites()
    {
        QFETCH(const QString, save);
        Yard yard;
        yard.write("train.sh", save.toUtf8() + "\n[ $TRAINYARD_ATTEMPT = 1 ] && exit 1; sleep 600");
        const QString id = yard.run("sh train.sh", inCopy(yard) + "resume: [--resume]").id;
        must(yard.api().activate(id).wait());
        VERIFY_CONTAINS(yard.waitFor(id, JobStatus::Failed).current().reason.text, "It was to resume from “ckpt.pt”");
        QCOMPARE(must(yard.file(id, "code/ckpt.pt")), "1\n");
    }

    void aScriptThatIsToldNoPathFindsAnotherJobsCheckpointInItsPlace()
    {
        Yard yard;
        yard.write(
            "train.sh",
            R"([ -z "$1" ] || cat out/model_1.pt out/optimizer_1.pt; mkdir -p out; echo m >out/model_1.pt; echo o >out/optimizer_1.pt)");
        yard.run("sh train.sh", inCopy(yard) + "name: a");
        const QString from = inCopy(yard) + "resume: [--resume]\ncheckpoints: {from: 'job:";
        QCOMPARE(yard.completedLog(yard.start("sh train.sh", from + "a'}").id), "m\no\n");
        VERIFY_CONTAINS(refusalOf(yard.trySubmit(yard.jobFileOf("true", from + "b'}"))), "There is no job “b”");
        VERIFY_CONTAINS(refusalOf(yard.trySubmit(yard.jobFileOf("true", from + "a/out/model_2.pt'}"))),
                        "out/model_1.pt");
    }

    void aPlanSuggestsHowTheScriptResumes_data()
    {
        QTest::addColumn<QByteArray>("script");
        QTest::addColumn<QString>("resume");
        QTest::newRow("a path") << QByteArray("p.add_argument('--resume', default='', type=str)")
                                << "--resume {checkpoint}";
        QTest::newRow("a flag") << QByteArray("p.add_argument('--resume', '-r', action='store_true')") << "--resume";
        QTest::newRow("a number") << QByteArray("p.add_argument('--resume', type=int)") << "";
        QTest::newRow("Lightning") << QByteArray("LightningCLI(Model)") << "--ckpt_path {checkpoint}";
        QTest::newRow("Lightning, fitted by hand") << QByteArray("LightningCLI(Model, run=False)") << "";
    }

    void aPlanSuggestsHowTheScriptResumes()
    {
        QFETCH(const QByteArray, script);
        Yard yard;
        yard.write("train.py", script);
        const JobSpec spec{.name = "a", .code = yard.path(), .startupFile = "train.py"};
        QTEST(must(yard.api().plan(spec).wait()).resume.join(' '), "resume");
    }

    void aJobRecordsWhatItRanWith()
    {
        Yard yard(Yard::twoGpus);
        yard.write("train.py",
                   "import argparse, os\np = argparse.ArgumentParser()\np.add_argument('--depth', default=3)\n"
                   "p.add_argument('--lr')\np.parse_args()\nprint(os.popen('stty size').read())\n");
        yard.write(".env", "TOKEN=first\n");
        const QString commit = withGit(yard, "git init -q; git add .; git commit -qm a; git rev-parse HEAD").trimmed();
        const Job first = yard.run("python3 train.py --lr 1", inCopy(yard) + "compute: {cpus: 0.1, gpus: 1}");
        shell(yard,
              "echo '# edited' >>train.py; echo TOKEN=second >.env; mkdir -p ~/site-packages/my_lib-1.5.dist-info");
        const Job second =
            yard.run("python3 train.py", inCopy(yard) + "env: {PYTHONPATH: " + yard.home() + "/site-packages}");
        const Job inPlace = yard.run("stty size");

        VERIFY_CONTAINS(yard.log(first.id), "24 120");
        QCOMPARE(yard.log(inPlace.id), "24 120\n");
        const JobResults results = must(yard.api().results(first.id).wait());
        QCOMPARE(results.parameters, (QList<NamedText>{{"lr", "1"}, {"depth", "3"}}));
        QCOMPARE(results.provenance.commit, commit);
        QCOMPARE(results.provenance.gpu + ' ' + results.provenance.driver, "NVIDIA A100-SXM4-40GB 550.54");
        for (const QString& said :
             {yard.say({"results", second.id, "--diff"}), yard.say({"results", inPlace.id, "--diff"}),
              yard.say({"diff", first.id, second.id})}) {
            VERIFY_CONTAINS(said, "+# edited");
            QVERIFY2(!said.contains("TOKEN"), qUtf8Printable(said));
        }
        VERIFY_CONTAINS(yard.say({"diff", first.id, second.id}), "my-lib: none → 1.5");
        VERIFY_CONTAINS(yard.say({"compare", first.id, second.id}), "my-lib 1.5");
    }

    void loggedParametersAreComparedAndTheirSecretsMasked()
    {
        Yard yard;
        const QString log =
            "printf 'depth: %1\\napi_key: abcd1234efgh\\nnote: %s\\n' $HF_TOKEN >hparams.yaml; echo test_acc=0.%1";
        const Job job = yard.run(log.arg(7), "name: a\nenv: {HF_TOKEN: hf_very_hidden}");
        yard.run(log.arg(8), "name: b");
        const QString said = yard.say({"results", "a"});
        VERIFY_CONTAINS(said, "depth 7");
        QVERIFY2(!said.contains("hidden") && !said.contains("abcd1234"), qUtf8Printable(said));
        const QString table = yard.trainctl({"compare", "a", "b", "--csv"}).output;
        VERIFY_CONTAINS(table, ",depth,");
        VERIFY_CONTAINS(table, ",0.8,0.8\n");
        WAIT_UNTIL(yard.job(job.id).summary().progressOrReason() == "test_acc 0.7");
    }

    void theCurvesOfAJobWithoutAStoreOutliveTheirFiles()
    {
        Yard yard;
        yard.addScript("write_events.py");
        const QString id = yard.run("python3 write_events.py runs loss 3 2").id;
        yard.killServer();
        QVERIFY(QFile::remove(QString::fromStdString(yard.runFolder(id).store())));
        QCOMPARE(pointsOf(yard, id), 2);
        yard.killServer();
        shell(yard, "rm -r runs " + QString::fromStdString(yard.runFolder(id).path) + "/kept");
        QCOMPARE(pointsOf(yard, id), 2);
    }

    void aSecondImportAddsOnlyWhatIsNew()
    {
        Yard yard;
        yard.write("logs/version_0/metrics.csv", "step,val_acc\n1,0.25\n2,0.5\n");
        yard.write("logs/version_0/hparams.yaml", "lr: 0.1");
        yard.write("logs/tb/a.tfevents", scalarRecord("loss", 1, 4));
        const QString listing = "find logs -printf '%p %s %T@\\n'";
        const QString before = shell(yard, listing);
        VERIFY_CONTAINS(yard.say({"import", "logs"}), "Imported 2 runs.");
        QCOMPARE(shell(yard, listing), before);
        VERIFY_CONTAINS(yard.say({"results", "version_0"}), "val_acc 0.5 0.5 PARAMETER VALUE lr 0.1");
        VERIFY_CONTAINS(yard.say({"rerun", "tb"}), "was imported");

        yard.write("logs/tb/a.tfevents", scalarRecord("loss", 1, 4) + scalarRecord("loss", 2, 3));
        yard.write("logs/version_1/metrics.csv", "step,val_acc\n1,0.75\n");
        VERIFY_CONTAINS(yard.say({"import", "."}), "Imported 1 run. Added new points to 1 run. Skipped 1 run");
        yard.killServer();
        QCOMPARE(yard.jobs().size(), 3);
        QCOMPARE(pointsOf(yard, yard.jobs().last().id), 2);
        VERIFY_CONTAINS(yard.say({"delete", "--purge", "tb"}), "tb");
        VERIFY_CONTAINS(yard.say({"import", "absent"}), "is not a folder");
        VERIFY_CONTAINS(refusalOf(yard.api().importRun({"a", "b", "c", "no store"}, {}).wait()), "not a store");
    }
};

TY_TEST(ResultTest);

} // namespace ty::test

#include "ResultTest.moc"
