#include "tests/support/Yard.h"

namespace ty::test {

class FileTest : public QObject {
    Q_OBJECT

private slots:
    void foldersAreListedAndDownloadedWhole()
    {
        Yard yard;
        const Job job =
            yard.run("cd $TRAINYARD_OUTPUT_DIR; mkdir -p 'a b/empty'; head -c 9000000 /dev/urandom >'a b/é+#%41.bin'; "
                     "echo hi >z10; : >z2; ln -s z10 link; ln -s . loop",
                     "name: a");
        QStringList paths;
        for (const FileEntry& entry : must(yard.api().files(job.id, "output").wait()).items)
            paths << entry.name();
        QCOMPARE(paths, (QStringList{"a b", "loop", "link", "z2", "z10"}));
        QCOMPARE(yard.trainctl({"files", "a", "output/link", "--cat"}).output, "hi\n");

        const QString copy = yard.home() + "/copy";
        VERIFY_CONTAINS(yard.trainctl({"files", "a", "output", "-o", copy}).output, "4 files");
        QCOMPARE(readFile(copy + "/a b/é+#%41.bin"), readFile(job.outputFolder + "/a b/é+#%41.bin"));
        QVERIFY(QFileInfo(copy + "/a b/empty").isDir() && QFileInfo(copy + "/z2").isFile());
    }

    void nothingLeadsOutsideTheJobsFolders()
    {
        Yard yard;
        const QString secret = writeFile(yard.home() + "/private/secret", "hidden");
        const Job job = yard.run("cd $TRAINYARD_OUTPUT_DIR; ln -s " + secret
                                     + " file; ln -s ~/private folder; ln -s .. up; mkfifo pipe; "
                                       "rmdir $TRAINYARD_CHECKPOINT_DIR; ln -s ~/private $TRAINYARD_CHECKPOINT_DIR",
                                 "name: a");
        for (const QString& path : QStringList{secret, "code/../private/secret", "output/file", "output/folder/secret",
                                               "output/pipe", "checkpoints/secret", "../private/secret"}) {
            const Outcome outcome = yard.trainctl({"files", "a", path, "--cat"});
            QVERIFY2(outcome.exitCode != 0 && outcome.output.isEmpty(), qUtf8Printable(path));
        }
        VERIFY_CONTAINS(refusalOf(yard.api().files(job.id, "output/up").wait()), "leads outside");
        const Outcome all = yard.trainctl({"files", "a", "-o", yard.home() + "/copy"});
        VERIFY_CONTAINS(all.errors, "“output/file” is not a file in the job's folders");
        VERIFY_CONTAINS(all.output, "0 files");
    }

    void aJobInTheHomeFolderDoesNotOpenTheDataFolder()
    {
        Yard yard;
        const QString id = yard.run("true", "name: a\nworkdir: " + yard.home()).id;
        const QString inside = QDir(yard.home()).relativeFilePath(yard.locator().data.addressFile());
        VERIFY_CONTAINS(refusalOf(yard.api().files(id, "code/" + inside).wait()), "leads outside");
    }
};

TY_TEST(FileTest);

} // namespace ty::test

#include "FileTest.moc"

#include <QDir>
#include <QFileInfo>
