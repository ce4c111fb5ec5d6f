#include "models/presentation/Csv.h"
#include "models/readers/Extraction.h"
#include "models/results/CurveFormats.h"
#include "models/results/FolderRuns.h"
#include "models/results/StoredResults.h"
#include "tests/support/EventRecords.h"
#include "tests/support/Testing.h"

#include <QJsonArray>
#include <QJsonDocument>
#include <QJsonObject>
#include <QRandomGenerator>
#include <QTemporaryDir>

namespace ty::test {

class EventFileTest : public QObject {
    Q_OBJECT

    static QStringList pointsOf(const CurveSet& set)
    {
        QStringList points;
        for (const Curve& curve : set.curves) {
            for (const CurvePoint& point : curve.points)
                points << QString("%1 %2 %3 %4").arg(curve.run, curve.tag).arg(point.step).arg(point.value);
        }
        return points;
    }

    static QByteArray written(const CurveSet& set, CurveFormat format)
    {
        CurveWriter writer(set, format);
        QByteArray bytes;
        for (QByteArray piece = writer.next(); !piece.isEmpty(); piece = writer.next())
            bytes += piece;
        return bytes;
    }

    static QByteArray rising(int count)
    {
        QByteArray bytes = versionRecord();
        for (int step = 0; step < count; ++step)
            bytes += scalarRecord("loss", step, static_cast<float>(step));
        return bytes;
    }

private slots:
    void pyTorchsFilesReadAsTensorBoardReadsThem()
    {
        const QString folder = sourcePath("tests/support/samples/pytorch-events");
        const CurveSet set = curvesInFolder(folder);
        QJsonArray ours;
        for (const Curve& curve : set.curves) {
            const double last = curve.points.last().value;
            ours << QJsonObject{{"run", curve.run},
                                {"tag", curve.tag},
                                {"count", curve.points.size()},
                                {"last_step", curve.points.last().step},
                                {"last_value", std::isfinite(last) ? QJsonValue(last) : QString(exactNumber(last))}};
        }
        QCOMPARE(ours, QJsonDocument::fromJson(readFile(folder + "/expected.json"))["scalars"].toArray());
        QCOMPARE(set.warnings, QStringList());
    }

    void aTensorCountsOnceItsTagIsKnownAsAScalar()
    {
        const QTemporaryDir folder;
        writeFile(folder.filePath("a.tfevents"), scalarRecord("loss", 1, 0.5, Encoding::Tensor)
                                                     + scalarRecord("other", 1, 7, Encoding::TensorWithoutMetadata)
                                                     + scalarRecord("loss", 2, 0.25, Encoding::TensorWithoutMetadata));
        QCOMPARE(pointsOf(curvesInFolder(folder.path())), (QStringList{". loss 1 0.5", ". loss 2 0.25"}));
    }

    /// Several writers restart at random steps, and their files grow by random numbers of bytes.
    void updatesAddUpToOneWholeReading()
    {
        for (quint32 seed = 0; seed < 40; ++seed) {
            QRandomGenerator random(seed);
            const QTemporaryDir folder;
            QMap<QString, QByteArray> unwritten;
            for (const char* name : {"1.tfevents", "2.tfevents", "3.tfevents"}) {
                for (int i = 0, step = random.bounded(50); i < 60; ++i) {
                    step = random.bounded(20) == 0 ? random.bounded(50) : step + 1;
                    unwritten[folder.filePath(name)] += scalarRecord(random.bounded(2) == 0 ? "a" : "b", step,
                                                                     static_cast<float>(random.generateDouble()));
                }
            }
            readers::Extraction extraction;
            StoredResults files;
            CurveMerger merger;
            CurveSet followed;
            while (!unwritten.isEmpty()) {
                const QString path = unwritten.keys().at(random.bounded(unwritten.size()));
                QFile file(path);
                QVERIFY(file.open(QIODevice::Append | QIODevice::Unbuffered));
                if (unwritten[path].remove(0, file.write(unwritten[path].left(random.bounded(400)))).isEmpty())
                    unwritten.remove(path);
                extraction.add({path.toStdString(), "."});
                extraction.update([&files](const readers::Findings& findings) { files.take(findings); });
                merger.update(files.parts());
                if (random.bounded(3) > 0 && !unwritten.isEmpty())
                    continue;
                QVERIFY(
                    followed.apply(must(unpackCurves(written(merger.since(followed.cursor), CurveFormat::Packed)))));
                QCOMPARE(pointsOf(followed), pointsOf(curvesInFolder(folder.path())));
                QCOMPARE(files.warnings(), QStringList());
            }
            QCOMPARE(followed.curves.size(), 2);
        }
    }

    void damageCostsAtMostTheRestOfItsFile()
    {
        const QTemporaryDir folder;
        writeFile(folder.filePath("sound/a.tfevents"), rising(3));
        const QString path = folder.filePath("hurt/a.tfevents");
        for (quint32 seed = 0; seed < 300; ++seed) {
            QRandomGenerator random(seed);
            const int before = 1 + random.bounded(28);
            QByteArray bytes = rising(30);
            char& victim = bytes[rising(before).size() + random.bounded(30)];
            victim = static_cast<char>(victim ^ (1 + random.bounded(255)));
            writeFile(path, bytes);
            const CurveSet set = curvesInFolder(folder.path());
            QCOMPARE(set.curves.last().points.size(), 3);
            QVERIFY(set.curves.first().points.size() >= before && set.curves.first().points.size() < 30);
            for (const CurvePoint& point : set.curves.first().points)
                QCOMPARE(point.value, point.step);
            QCOMPARE(set.warnings.size(), 1);
            VERIFY_CONTAINS(set.warnings.first(), path);
        }
    }

    void nonsenseWithRightChecksumsCostsOnlyItself()
    {
        const QTemporaryDir folder;
        for (quint32 seed = 0; seed < 300; ++seed) {
            QRandomGenerator random(seed);
            QByteArray bytes;
            for (int i = 0; i < 20; ++i) {
                QByteArray event = scalarRecord("x", i, 1, Encoding::Tensor).sliced(12).chopped(4);
                for (int k = 0; k < 3; ++k)
                    event[random.bounded(event.size())] = static_cast<char>(random.bounded(256));
                bytes += recordOf(event.left(1 + random.bounded(60)));
            }
            writeFile(folder.filePath("a.tfevents"), bytes + scalarRecord("last one", 5, 2));
            QVERIFY(pointsOf(curvesInFolder(folder.path())).contains(". last one 5 2"));
        }
    }

    void aHugeLengthIsNeverAllocated()
    {
        const QTemporaryDir folder;
        for (const quint64 length : {1ULL << 33, 1ULL << 47, 1ULL << 63, ~0ULL}) {
            writeFile(folder.filePath("a.tfevents"), rising(2) + recordHead(length) + "abcdefgh");
            QCOMPARE(pointsOf(curvesInFolder(folder.path())).size(), 2);
        }
        // One that is really there is stepped over. The file is sparse.
        QFile file(writeFile(folder.filePath("a.tfevents"), recordHead(1ULL << 38)));
        QVERIFY(file.resize(12 + (1LL << 38) + 4) && file.open(QIODevice::Append | QIODevice::Unbuffered));
        file.write(rising(2));
        QCOMPARE(pointsOf(curvesInFolder(folder.path())).size(), 2);
    }

    void textInACsvFileIsNoFormula()
    {
        QCOMPARE(csvText("loss/train"), "loss/train");
        QCOMPARE(csvText("=1+1"), "'=1+1");
        QCOMPARE(csvText(" @SUM(A1)"), "' @SUM(A1)");
        QCOMPARE(csvText("a;=1"), "\"a;'=1\"");
        QCOMPARE(csvText("a,\"b\""), "\"a,\"\"b\"\"\"");
        const QByteArray csv = written({{{"-run", "+tag", {{1, 2.5, -0.1}, {2, 3, NAN}}}}}, CurveFormat::Csv);
        QCOMPARE(csv, "run,tag,step,wall_time,value\n'-run,'+tag,1,2.5,-0.1\n'-run,'+tag,2,3,NaN\n");
    }

    void longAndEmptyCurvesComeWholeInEveryFormat()
    {
        QList<CurvePoint> points;
        for (int step = 0; step < 30'000; ++step)
            points << CurvePoint{step, 1, step / 2.0};
        const CurveSet set{{{".", "a", points}, {".", "b", {}}, {".", "c", points.first(10'001)}}};
        QCOMPARE(pointsOf(must(unpackCurves(written(set, CurveFormat::Packed)))), pointsOf(set));
        QCOMPARE(written(set, CurveFormat::Csv).count('\n'), 40'002);
        const QJsonDocument json = QJsonDocument::fromJson(written(set, CurveFormat::Json));
        QCOMPARE(json["curves"][0]["points"].toArray().size(), 30'000);
        QCOMPARE(json["curves"][2]["points"][10'000], QJsonArray({1, 10'000, 5000}));
        QVERIFY(QJsonDocument::fromJson(written({}, CurveFormat::Json))["curves"].isArray());
    }

    void thinningKeepsSpikesAndWhatIsNotFinite()
    {
        QList<CurvePoint> points;
        for (int step = 0; step < 10000; ++step) {
            double value = 1.0;
            if (step == 1234)
                value = 99;
            else if (step == 4321)
                value = -99;
            else if (step == 7000)
                value = NAN;
            points << CurvePoint{step, 0, value};
        }
        const QStringList kept = pointsOf({{{".", "a", thinned(points, 50)}}});
        QVERIFY(kept.size() <= 60);
        for (const char* point : {". a 1234 99", ". a 4321 -99", ". a 7000 nan"})
            QVERIFY2(kept.contains(point), point);
    }
};

TY_TEST(EventFileTest);

} // namespace ty::test

#include "EventFileTest.moc"
