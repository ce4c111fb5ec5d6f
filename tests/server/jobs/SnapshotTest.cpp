#include "models/client/transfer/Submit.h"
#include "models/snapshot/CodeFolder.h"
#include "tests/support/Yard.h"

#include <QFileInfo>
#include <QRandomGenerator>

namespace ty::test {

class SnapshotTest : public QObject {
    Q_OBJECT

    /// A link is given as "PATH@".
    static QStringList filesOf(const JobSpec& spec, CodeFolder::Use use = CodeFolder::Use::Here)
    {
        QStringList files;
        for (const CodeEntry& entry : must(listCode(CodeFolder::of(spec, use))).entries) {
            const QString path = QString::fromStdString(entry.path);
            if (entry.kind != CodeEntry::Kind::Folder && !path.startsWith(".git/"))
                files << path + (entry.kind == CodeEntry::Kind::Link ? "@" : "");
        }
        files.sort();
        return files;
    }

    /// Takes no room on the disk.
    static void writeHuge(const Yard& yard, const QString& name) { QFile::resize(yard.write(name), 200 * GiB); }

private slots:
    void whatAnIgnoreFileNamesIsLeftOutAsGitWouldIgnoreIt()
    {
        Yard yard;
        const QStringList files{"a.lg",
                                "keep.lg",
                                "top",
                                "sub/top",
                                "sub/a.lg",
                                "sub/b.tmp",
                                "build/x",
                                "sub/build",
                                "doc/a/b/c.md",
                                "doc/c.md",
                                "doc/c.txt",
                                "data/.gitkeep",
                                "data/big",
                                "#hash",
                                "!bang",
                                "x1",
                                "xa",
                                "é t.bin",
                                "any/deep/cache/f",
                                "out/keep",
                                "sub/only/f",
                                "only/f",
                                "trail",
                                "m.pyc",
                                "[odd",
                                "a+b(c)"};
        const QStringList patterns{
            "*.lg",      "!keep.lg", "/top",      "build/",  "doc/**/*.md", "data/*", "!data/.gitkeep", "\\#hash",
            "\\!bang",   "x[0-9]",   "x[!0-9]",   "? t.bin", "x?",          "é*",     "**/cache",       "out/",
            "!out/keep", "trail  ",  "*.py[cod]", "# x1",    "doc/**",      "a+b(c)", "!sub/",          "sub/*"};
        for (const QString& file : files)
            yard.write(file);
        yard.write("sub/.trainyardignore", "!a.lg\n*.tmp\n/only");
        withGit(yard, "git init");
        QRandomGenerator random(1);
        for (int round = 0; round < 40; ++round) {
            QStringList chosen = patterns;
            chosen.removeIf([&](const QString&) { return round > 0 && random.bounded(2) == 0; });
            yard.write(".trainyardignore", chosen.join(round % 2 == 0 ? "\n" : "\r\n").toUtf8());
            QStringList expected =
                withGit(yard, "git ls-files --others --exclude-per-directory=.trainyardignore").split('\n');
            expected.sort();
            QCOMPARE(filesOf({.code = yard.path()}), expected);
        }
    }

    void eachEntryIsCopiedLinkedOrLeftOut_data()
    {
        QTest::addColumn<QString>("files"); // "*" after a name makes the file 200 MiB.
        QTest::addColumn<QString>("command");
        QTest::addColumn<QString>("expected");
        const auto row = [](const char* name, const char* files, const char* expected, const char* command = "x") {
            QTest::newRow(name) << files << command << expected;
        };
        row("small", "a.py local.yaml data/x/train.bin", "a.py data/x/train.bin local.yaml");
        row("large folder", "a.py imagenet/train/a.jpg* imagenet/val/b", "a.py imagenet@");
        row("large file", "a.py corpus.txt* notes.txt", "a.py corpus.txt@ notes.txt");
        row("code among data", "data/x/prepare.py data/x/train.bin* data/x/meta.pkl",
            "data/x/meta.pkl data/x/prepare.py data/x/train.bin@");
        row("code beside assets", "src/assets/a.wav* src/pkg/m.py", "src/assets@ src/pkg/m.py");
        row("models", "out/ckpt.pt* zoo/resnet.pth* model.h5* samples_out/a.npy*",
            "model.h5 out/ckpt.pt samples_out/a.npy zoo/resnet.pth");
        row("unnamed models", "ppo_cartpole.zip* rf.joblib* exp1/state.msgpack* agent* samples/a.png* logs/ppo.zip",
            "agent exp1/state.msgpack logs/ppo.zip ppo_cartpole.zip rf.joblib samples/a.png");
        row("tensors", "data/x.pt* train.h5* train_feats.pt*", "data@ train.h5@ train_feats.pt@");
        row("model among data", "data/images/a* data/checkpoints/1.pt", "data/checkpoints/1.pt data/images@");
        row("named output", "exp7/a.csv* exp8/a.csv*", "exp7/a.csv exp8@", "x --out-dir exp7");
        row("earlier runs", "wandb/run-1/a mlruns/0/a logs/a.txt tb2/events.out.tfevents.1* train.log nohup.out a.py",
            "a.py");
        row("what they need",
            "wandb/settings lightning_logs/v0/hparams.yaml lightning_logs/v0/metrics.csv "
            "lightning_logs/v0/checkpoints/a.ckpt",
            "lightning_logs/v0/checkpoints/a.ckpt lightning_logs/v0/hparams.yaml wandb/settings");
        row("logs to learn from", "data/hdfs.log input.log", "data/hdfs.log input.log", "x input.log");
        row("packages", "lib/wandb/__init__.py logs/__init__.py logs/a.json",
            "lib/wandb/__init__.py logs/__init__.py logs/a.json");
        row("environments", ".venv/pyvenv.cfg .venv/lib/a.py env/conda-meta/a __pycache__/a.pyc", ".venv@ env@");
        row("keys", "id_rsa id_rsa.pub tokenizer.json", "id_rsa.pub id_rsa@ tokenizer.json");
    }

    void eachEntryIsCopiedLinkedOrLeftOut()
    {
        QFETCH(QString, files);
        QFETCH(QString, command);
        Yard yard;
        for (const QString& file : files.split(' '))
            QVERIFY(QFile::resize(yard.write(QString(file).remove('*')), file.endsWith('*') ? 200 * MiB : 1));
        QTEST(filesOf({.code = yard.path(), .command = {command}}).join(' '), "expected");
    }

    void moreDataIsCopiedForAnotherComputerButNoIgnoredSecret()
    {
        Yard yard;
        yard.write(".gitignore", ".env\ndata/");
        QVERIFY(QFile::resize(yard.write(".env"), MiB)); // Too large to be sealed.
        yard.write(".env.example");
        QVERIFY(QFile::resize(yard.write("data/a"), 60 * MiB));
        QCOMPARE(filesOf({.code = yard.path()}).join(' '), ".env.example .env@ .gitignore data@");
        QCOMPARE(filesOf({.code = yard.path()}, CodeFolder::Use::Elsewhere).join(' '),
                 ".env.example .env@ .gitignore data/a");
    }

    void aCrowdOfFilesIsLinkedWithTheScriptThatFetchedThem()
    {
        Yard yard;
        shell(yard, "mkdir images tensors; cd images; seq 10100 | xargs touch get.sh; cd ../tensors; "
                    "seq -f %g.pt 150 | xargs truncate -s 1M; mkdir ../coco; truncate -s 50G ../coco/all.zip");
        QCOMPARE(filesOf({.code = yard.path()}).join(' '), "coco@ images@ tensors@");
    }

    void whatALinkLeadsToOutsideCountsAsIfItLayThere()
    {
        Yard yard;
        yard.write("conf/a.yaml");
        writeFile(yard.home() + "/scratch/ckpt.pt", "old");
        writeFile(yard.home() + "/.ssh/config", "mine");
        QVERIFY(QFile::resize(writeFile(yard.home() + "/sets/a", {}), 200 * MiB));
        shell(yard, "ln -s ../scratch out; ln -s ~/sets data; ln -s ~/.ssh bait; ln -s $PWD/conf full; ln -s .. up; "
                    "ln -s ~/scratch ~/scratch/again");
        QCOMPARE(filesOf({.code = yard.path()}).join(' '), "bait@ conf/a.yaml data@ full@ out/again@ out/ckpt.pt up@");
        const Job job = yard.run("echo new > out/ckpt.pt; echo new > full/a.yaml", "code: " + yard.path());
        QCOMPARE(job.status(), JobStatus::Completed);
        QCOMPARE(readFile(yard.home() + "/scratch/ckpt.pt") + readFile(yard.path("conf/a.yaml")), "old");
    }

    void anLfsPointerIsRefusedUntilItIsFetchedOrLeftOut()
    {
        Yard yard;
        yard.write("data/train.csv",
                   "version https://git-lfs.github.com/spec/v1\noid sha256:" + QByteArray(64, 'a') + "\nsize 123456\n");
        withGit(yard, "git init -q && git add . && git commit -qm first");
        for (const QString& code : {yard.path(), "file://" + yard.path()})
            VERIFY_CONTAINS(refusalOf(yard.trySubmit("name: a\ncommand: x\ncode: " + code)),
                            "“data/train.csv” is only a Git LFS pointer");
        const Job fetching = yard.run("true", "data: [{name: d, kind: git, url: 'file://" + yard.path() + "'}]");
        QCOMPARE(fetching.current().reason.code, ReasonCode::DataFailed);
        VERIFY_CONTAINS(fetching.current().reason.text, "“data/train.csv” is only a Git LFS pointer");
        yard.write(".trainyardignore", "*.csv");
        QCOMPARE(yard.log(yard.run("ls data", "code: " + yard.path()).id), "");
    }

    void linkedDataIsReachedAtItsOwnPathAndNeverCopiedOrDeleted()
    {
        Yard yard;
        writeHuge(yard, "sets/data/model.pt");
        yard.write("run.sh", "stat -c %s sets/data/model.pt");
        VERIFY_CONTAINS(yard.trainctl({"submit", "-"}, "{name: a, code: ., startupFile: run.sh}").errors,
                        "“sets” (200 GiB). Name what the job does not need");
        const Job job =
            yard.waitForEnd(yard.trainctl({"submit", "-"}, "{name: a, code: ., startupFile: run.sh, link: sets/data/}")
                                .output.trimmed());
        QCOMPARE(yard.log(job.id), "214748364800\n");
        QVERIFY(must(yard.api().footprint(job.id).wait()).codeBytes < KiB);
        must(yard.api().purge(job.id).wait());
        WAIT_UNTIL(!QFileInfo::exists(job.workFolder));
        QCOMPARE(QFileInfo(yard.path("sets/data/model.pt")).size(), 200 * GiB);

        for (const char* link : {"..", "/etc", "gone"})
            VERIFY_CONTAINS(refusalOf(yard.trySubmit("name: b\ncommand: x\ncode: " + yard.path() + "\nlink: " + link)),
                            "link[0]: ");
    }

    void theCommitIsRecordedAndActivateWarnsOfLaterEdits()
    {
        Yard yard;
        yard.write("run.sh", "echo old; ls; false");
        yard.write(".trainyardignore", "notes");
        withGit(yard, "git init");
        withGit(yard, "git add .");
        withGit(yard, "git commit -m first");
        yard.write("notes/a");
        yard.write("out/earlier.pt");
        const Outcome submitted = yard.trainctl({"submit", "-"}, "{name: a, code: ., startupFile: run.sh}");
        const Job job = yard.waitForEnd(submitted.output.trimmed());
        QCOMPARE(job.spec.commit, withGit(yard, "git rev-parse HEAD"));

        yard.write("notes/b");
        yard.write("out/later.pt");
        QCOMPARE(yard.trainctl({"activate", "a"}).errors, "");
        yard.waitForEnd(job.id);
        yard.write("run.sh", "echo new; ls");
        VERIFY_CONTAINS(yard.trainctl({"activate", "a"}).errors, "has changed since the snapshot (run.sh)");
        QCOMPARE(yard.log(yard.waitForEnd(job.id).id), "old\nout\nrun.sh\n");
        QCOMPARE(yard.submit("name: b\ncommand: x\ncode: " + yard.path()).spec.commit, job.spec.commit + "-dirty");
    }

    void aSnapshotKeepsTheCodeAsItWasAndAnAttemptKeepsTheOutputs()
    {
        Yard yard;
        yard.write("run.sh", "echo old $TRAINYARD_ATTEMPT >> $TRAINYARD_OUTPUT_DIR/notes; cat "
                             "$TRAINYARD_OUTPUT_DIR/notes; touch litter; ls -A; [ $TRAINYARD_ATTEMPT = 2 ]");
        yard.write(".git/HEAD");
        const QString id =
            must(submitJob(yard.api(), {.name = "a", .code = yard.path(), .startupFile = yard.path("run.sh")}).wait())
                .id;
        yard.write("run.sh", "echo new");
        yard.waitFor(id, JobStatus::Failed);
        QCOMPARE(must(yard.api().activate(id).wait()).current().number, 2);
        yard.waitFor(id, JobStatus::Completed);
        QCOMPARE(yard.log(id), "old 1\nold 2\nlitter\nrun.sh\n");
        QCOMPARE(yard.log(id, {}, 1), "old 1\nlitter\nrun.sh\n");
        QVERIFY(!QFileInfo::exists(yard.path("litter")));
    }

    void aWaitingJobWhoseSnapshotHasNoManifestStillRuns()
    {
        Yard yard;
        yard.write("lib/run.sh", "#!/bin/sh\necho old");
        must(yard.trainctl({"queue", "pause"}));
        const Job job = yard.start("lib/run.sh", "code: " + yard.path());
        shell(yard, "rm ~/data/snapshots/*/.trainyard-manifest");
        must(yard.trainctl({"queue", "resume"}));
        QCOMPARE(yard.completedLog(job.id), "old\n");
        QCOMPARE(must(yard.file(job.id, "code/lib/run.sh")), "#!/bin/sh\necho old");
    }

    void aSnapshotOverTheLimitNamesItsLargestEntries()
    {
        Yard yard;
        QVERIFY(QFile::resize(yard.write("weights/model.bin"), 6 * GiB));
        const QString refusal =
            refusalOf(submitJob(yard.api(), {.name = "a", .code = yard.path(), .command = {"true"}}).wait());
        QVERIFY2(refusal.startsWith("code: A snapshot is limited to 500 MiB of code, 5 GiB of models"),
                 qUtf8Printable(refusal));
        VERIFY_CONTAINS(refusal, "weights");
    }
};

TY_TEST(SnapshotTest);

} // namespace ty::test

#include "SnapshotTest.moc"
