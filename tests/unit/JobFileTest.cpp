#include "models/core/Limits.h"
#include "models/core/Paths.h"
#include "models/domain/job/JobName.h"
#include "models/domain/spec/JobFields.h"
#include "models/wire/Wire.h"
#include "tests/support/Testing.h"

#include <QStringEncoder>
#include <QTemporaryDir>

namespace ty::test {

class JobFileTest : public QObject {
    Q_OBJECT

    static Result<JobSpec> read(const QByteArray& bytes)
    {
        const Result<DocumentNode> document = parseDocument(bytes);
        return document ? readJobSpec(*document) : document.error();
    }

private slots:
    void aFileAsPeopleSaveItReadsLikeACleanOne()
    {
        const QString clean =
            "name: café\ncommand: |\n  cd src\n  python train.py\ncompute:\n  cpus: 0.5\n  memory: 4GiB\n";
        const JobSpec expected = must(read(clean.toUtf8()));
        QCOMPARE(expected.name, "café");
        QCOMPARE(expected.command.script, "cd src\npython train.py\n");
        QCOMPARE(expected.resources(), (Resources{500, 4 * GiB, 0}));

        const QString windows = QString(clean).replace("\n", "\r\n");
        const QByteArrayList saved{windows.toUtf8(),
                                   "\xef\xbb\xbf" + windows.toUtf8(),
                                   QStringEncoder(QStringEncoder::Utf16LE, QStringEncoder::Flag::WriteBom)(windows),
                                   "# A comment\n---\n" + clean.toUtf8() + "\n\n",
                                   QString(clean).replace("memory: 4GiB", "Memory: 4 gb  ").toUtf8(),
                                   QString(clean).replace("0.5", "500m").toUtf8(),
                                   toJson(expected, JsonLayout::Indented)};
        for (const QByteArray& bytes : saved)
            QCOMPARE(toJson(must(read(bytes))), toJson(expected));
        for (const QByteArray& bytes : {clean.toLatin1(), QByteArray(QStringEncoder(QStringEncoder::Utf16LE)(clean))})
            VERIFY_CONTAINS(refusalOf(read(bytes)), "Save it as UTF-8.");
    }

    void parametersKeepTheirOrderAndTheirText()
    {
        const JobSpec spec = must(read("parameters: {z: 1e-3, version: 3.10, seed: 007, ok: yes, amp: , out: {output}, "
                                       "opt: {beta: 0.90}, n: [1, 02]}"));
        const QList<Parameter> expected{
            {"z", {"1e-3"}}, {"version", {"3.10"}}, {"seed", {"007"}},      {"ok", {"yes"}},
            {"amp"},         {"out", {"{output}"}}, {"opt.beta", {"0.90"}}, {"n", {"1", "02"}, true}};
        QCOMPARE(spec.parameters, expected);
        QCOMPARE(must(read(toJson(spec))), spec);
        QCOMPARE(must(read("{\"parameters\": {\"lr\": 1.10}}")).parameters.first().values, QStringList{"1.10"});
    }

    void aMistakeIsNamed_data()
    {
        QTest::addColumn<QString>("file");
        QTest::addColumn<QString>("message");
        QTest::newRow("empty") << "" << "empty";
        QTest::newRow("misspelt key") << "name: a\ncomand: x"
                                      << "line 2: comand: This key is unknown. Did you mean “command”?";
        QTest::newRow("key twice") << "name: a\nname: b" << "appears twice";
        QTest::newRow("tab") << "compute:\n\tcpus: 1" << "tab";
        QTest::newRow("no-break space") << "name:\u00a0a\ncommand: b"
                                        << "line 1: The colon is followed by a no-break space";
        QTest::newRow("pasted with its fence") << "```yaml\nname: a\n```" << "line 1: This line is a Markdown fence";
        QTest::newRow("no space") << "parameters: {lr:0.1}" << "space after the colon";
        QTest::newRow("bare placeholder") << "parameters:\n  out: {output}/x" << "line 2: Put a value that starts with";
        QTest::newRow("size without unit") << "compute: {memory: 16}" << "compute.memory: “16” has no unit";
        QTest::newRow("half a GPU") << "compute: {gpus: 0.5}" << "compute.gpus: “0.5” is not a whole number";
        QTest::newRow("no CPU") << "compute: {cpus: 0}" << "more than 0 CPUs";
        QTest::newRow("ambiguous comma") << "compute:\n  cpus: 1,000" << "thousands or decimals";
        QTest::newRow("unknown choice") << "parameterStyle: hidra" << "Did you mean “hydra”?";
        QTest::newRow("NUL") << "name: \"a\\0b\"" << "NUL";
        QTest::newRow("two jobs") << "name: a\n---\nname: b" << "one job";
        QTest::newRow("too deep") << "a: " + QString(100, '[') + QString(100, ']') << "64 levels";
        QTest::newRow("too large") << "name: " + QString(limits::documentBytes, 'x') << "1 MiB";
        QString bomb = "a0: &a0 [xxxxxxxxxx]\n";
        for (int i = 1; i < 30; ++i)
            bomb += QString("a%1: &a%1 [*a%2, *a%2]\n").arg(i).arg(i - 1);
        QTest::newRow("alias bomb") << bomb << "aliases expanded";
    }

    void aMistakeIsNamed()
    {
        QFETCH(QString, file);
        QFETCH(QString, message);
        VERIFY_CONTAINS(refusalOf(read(file.toUtf8())), message);
    }

    void unitsMeanTheSameHoweverTheyAreSpelt()
    {
        for (const char* size : {"2GB", "2GiB", "2Gi", "2g", "2 gb", "2048MiB"})
            QCOMPARE(must(parseSize(size)), 2 * GiB);
        for (const char* length : {"90m", "1h30m", "1.5h", "01:30:00", "5400 s"})
            QCOMPARE(must(parseDuration(length)).count(), 5'400'000);
        QCOMPARE(must(parseSize(exactSize(GiB + 1))), GiB + 1);
        QCOMPARE(must(parseDuration(exactDuration(Duration(61'001)))).count(), 61'001);
    }

    void aHomeIsKnownFromAboveAndThroughALink()
    {
        for (const char* folder : {"/home/ada", "/home", "/"})
            QVERIFY2(holdsHome(folder, "/home/ada"), folder);
        for (const char* folder : {"/home/ada/code", "/home/ad", "/home/adam", ""})
            QVERIFY2(!holdsHome(folder, "/home/ada"), folder);
        const QTemporaryDir scratch;
        QVERIFY(QFile::link("/", scratch.filePath("link")));
        QVERIFY(holdsOwnHome(scratch.filePath("link")));
        QVERIFY(!holdsOwnHome(scratch.path()));
    }

    void aFreeNameCountsUpWithinTheLimit()
    {
        const QString longest(limits::nameLength, 'x');
        const QStringList taken{"run", "run-2", "resnet-50", longest};
        const auto isTaken = [&taken](const QString& name) { return taken.contains(name); };
        QCOMPARE(freeName("new", isTaken), "new");
        QCOMPARE(freeName("run", isTaken), "run-3");
        QCOMPARE(freeName("run-2", isTaken), "run-3");
        QCOMPARE(freeName("resnet-50", isTaken), "resnet-50-2");
        QCOMPARE(freeName(longest, isTaken), longest.chopped(2) + "-2");
        QVERIFY(nameError(newJobId()));
    }
};

TY_TEST(JobFileTest);

} // namespace ty::test

#include "JobFileTest.moc"
