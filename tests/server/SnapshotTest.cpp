#include "models/client/Submit.h"
#include "models/snapshot/CodeFolder.h"
#include "tests/support/Yard.h"

#include <QRandomGenerator>

namespace ty::test {

class SnapshotTest : public QObject {
    Q_OBJECT

    static QStringList filesOf(const QString& folder)
    {
        QStringList files;
        for (const CodeEntry& entry : must(listCode({folder}))) {
            if (!std::filesystem::is_directory(entry.status))
                files << QString::fromStdString(entry.path);
        }
        files.sort();
        return files;
    }

    /// Takes no room on the disk.
    static void writeHuge(const Yard& yard, const QString& name) { QFile::resize(yard.write(name), 200 * GiB); }

private slots:
    void whatIsIgnoredIsWhatGitIgnores()
    {
        Yard yard;
        const QStringList files{"a.log",
                                "keep.log",
                                "top",
                                "sub/top",
                                "sub/a.log",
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
            "*.log",     "!keep.log", "/top",      "build/",  "doc/**/*.md", "data/*", "!data/.gitkeep", "\\#hash",
            "\\!bang",   "x[0-9]",    "x[!0-9]",   "? t.bin", "x?",          "é*",     "**/cache",       "out/",
            "!out/keep", "trail  ",   "*.py[cod]", "# x1",    "doc/**",      "a+b(c)", "!sub/",          "sub/*"};
        for (const QString& file : files)
            yard.write(file);
        yard.write("sub/.gitignore", "!a.log\n*.tmp\n/only");
        withGit(yard, "git init");
        QRandomGenerator random(1);
        for (int round = 0; round < 40; ++round) {
            QStringList chosen = patterns;
            chosen.removeIf([&](const QString&) { return round > 0 && random.bounded(2) == 0; });
            yard.write(".gitignore", chosen.join(round % 2 == 0 ? "\n" : "\r\n").toUtf8());
            QStringList expected = withGit(yard, "git ls-files --others --exclude-standard").split('\n');
            expected.sort();
            QCOMPARE(filesOf(yard.path()), expected);
        }
    }

    void theRepositorysRulesApplyToAFolderInItButNotToTrackedFiles()
    {
        Yard yard;
        for (const char* file : {"app/main.py", "app/a.json", "app/conf/forced.json", "app/conf/b.json"})
            yard.write(file);
        yard.write(".gitignore", "*.json\nconf/");
        withGit(yard, "git init");
        withGit(yard, "git add --force app/conf/forced.json");
        QCOMPARE(filesOf(yard.path("app")), (QStringList{"conf/forced.json", "main.py"}));
        yard.write(".gitignore", "*");
        QCOMPARE(filesOf(yard.path("app")).size(), 4);
    }

    void ignoredAndLargeEntriesAreOfferedAsLinks()
    {
        Yard yard;
        yard.write(".gitignore", "wandb/\ncorpus/*\n!corpus/.gitkeep\n.env");
        for (const char* file : {"train.py", "wandb/run", "corpus/.gitkeep", "corpus/a", ".env", "src/model.py"})
            yard.write(file);
        for (const char* file : {"data/train/a", "data/test/a", "src/weights.pt"})
            writeHuge(yard, file);
        QStringList offered;
        for (const LinkCandidate& candidate : linkCandidates({yard.path()}))
            offered << candidate.path + (candidate.isIgnored ? " ignored" : " large")
                           + (candidate.looksLikeData ? " data" : "");
        QCOMPARE(offered, (QStringList{"corpus ignored data", "data large data", "src/weights.pt large data",
                                       "wandb ignored", ".env ignored"}));
    }

    void linkedDataIsReachedAtItsOwnPathAndNeverCopiedOrDeleted()
    {
        Yard yard;
        writeHuge(yard, "sets/data/huge");
        yard.write("run.sh", "stat -c %s sets/data/huge");
        VERIFY_CONTAINS(yard.trainctl({"submit", "-"}, "{name: a, code: ., startupFile: run.sh}").errors,
                        "“sets” (200 GiB). Link data in");
        const Job job =
            yard.waitForEnd(yard.trainctl({"submit", "-"}, "{name: a, code: ., startupFile: run.sh, link: sets/data/}")
                                .output.trimmed());
        QCOMPARE(yard.log(job.id), "214748364800\n");
        QVERIFY(must(yard.api().footprint(job.id).wait()).codeBytes < KiB);
        must(yard.api().purge(job.id).wait());
        WAIT_UNTIL(!QFileInfo::exists(job.workFolder));
        QCOMPARE(QFileInfo(yard.path("sets/data/huge")).size(), 200 * GiB);

        for (const char* link : {"..", "/etc", "gone"})
            VERIFY_CONTAINS(refusalOf(yard.trySubmit("name: b\ncommand: x\ncode: " + yard.path() + "\nlink: " + link)),
                            "link[0]: ");
    }

    void theCommitIsRecordedAndActivateWarnsOfLaterEdits()
    {
        Yard yard;
        yard.write("run.sh", "echo old; ls; false");
        yard.write(".gitignore", "notes");
        withGit(yard, "git init");
        withGit(yard, "git add .");
        withGit(yard, "git commit -m first");
        yard.write("notes/a");
        const Outcome submitted = yard.trainctl({"submit", "-"}, "{name: a, code: ., startupFile: run.sh}");
        VERIFY_CONTAINS(submitted.errors, "add “link: [notes]”");
        const Job job = yard.waitForEnd(submitted.output.trimmed());
        QCOMPARE(job.spec.commit, withGit(yard, "git rev-parse HEAD"));

        yard.write("notes/b");
        QCOMPARE(yard.trainctl({"activate", "a"}).errors, "");
        yard.waitForEnd(job.id);
        yard.write("run.sh", "echo new; ls");
        VERIFY_CONTAINS(yard.trainctl({"activate", "a"}).errors, "has changed since the snapshot (run.sh)");
        QCOMPARE(yard.log(yard.waitForEnd(job.id).id), "old\nrun.sh\n");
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

    void aSnapshotOverTheLimitNamesItsLargestEntries()
    {
        Yard yard;
        QVERIFY(QFile::resize(yard.write("weights/model.bin"), 600 * MiB));
        const QString refusal =
            refusalOf(submitJob(yard.api(), {.name = "a", .code = yard.path(), .command = {"true"}}).wait());
        QVERIFY2(refusal.startsWith("code: A snapshot is limited to 500 MiB"), qUtf8Printable(refusal));
        VERIFY_CONTAINS(refusal, "weights");
    }
};

TY_TEST(SnapshotTest);

} // namespace ty::test

#include "SnapshotTest.moc"
