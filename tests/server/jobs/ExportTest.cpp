#include "tests/support/Yard.h"

#include <QDir>
#include <QDirIterator>
#include <QFileInfo>

namespace ty::test {

class ExportTest : public QObject {
    Q_OBJECT

    static QString filesIn(const QString& folder)
    {
        QStringList files;
        for (QDirIterator file(folder, QDir::Files | QDir::System, QDirIterator::Subdirectories); file.hasNext();)
            files << QDir(folder).relativeFilePath(file.next());
        files.sort();
        return files.join(' ');
    }

private slots:
    void linksToTheJobsOwnFilesArriveAndOtherLinksAreNamed()
    {
        Yard yard;
        const QString data = QFileInfo(writeFile(yard.home() + "/corpus/train.bin", "data")).path();
        const QString results = yard.home() + "/results";
        QDir().mkpath(results);
        const Job job = yard.run(R"(cd "$TRAINYARD_OUTPUT_DIR"; mkdir "$TRAINYARD_CHECKPOINT_DIR/step-2"
echo weights >"$TRAINYARD_CHECKPOINT_DIR/step-2/w"; echo scratch >~/scratch.pt
ln -s "$TRAINYARD_CHECKPOINT_DIR/step-2/w" best.pt; ln -s "$TRAINYARD_CHECKPOINT_DIR/step-2" latest
ln -s ~/scratch.pt last.pt; ln -s . loop; ln -s absent broken; touch ~/corpus/index; ln -s ~/corpus; ln -s ~/corpus/train.bin)",
                                 "outputs: {name: model, at: ., to: " + results + '}');
        QCOMPARE(job.status(), JobStatus::Completed);
        QCOMPARE(filesIn(results), "best.pt last.pt latest/w");
        QVERIFY(!QFileInfo(results + "/best.pt").isSymLink());
        QCOMPARE(readFile(results + "/best.pt"), "weights\n");
        const QString warning = QString(yard.trainctl({"events", job.id}).output).section("without the links", 1);
        for (const char* link : {"“corpus”", "“train.bin”", "“broken”"})
            VERIFY_CONTAINS(warning, link);
        QCOMPARE(filesIn(data), "index train.bin");
    }

    void anExportIntoItsOwnSourceCopiesEachFileOnce_data()
    {
        QTest::addColumn<QString>("at");
        QTest::addColumn<int>("copies");
        QTest::newRow("a folder for each job") << "" << 2;
        QTest::newRow("one folder") << ", at: ." << 1;
    }
    void anExportIntoItsOwnSourceCopiesEachFileOnce()
    {
        QFETCH(QString, at);
        QFETCH(int, copies);
        Yard yard;
        QDir().mkpath(yard.path("out/results"));
        QFile::link(yard.path(), yard.home() + "/alias");
        for (int round = 0; round < 2; ++round) {
            const Job job = yard.run("echo weights >out/model.pt", "workdir: " + yard.home()
                                                                       + "/alias\noutputs: {name: all, from: out, to: "
                                                                       + yard.path("out/results") + at + '}');
            QCOMPARE(job.status(), JobStatus::Completed);
        }
        QCOMPARE(filesIn(yard.path("out/results")).count("model.pt"), copies);
    }
};

TY_TEST(ExportTest);

} // namespace ty::test

#include "ExportTest.moc"
