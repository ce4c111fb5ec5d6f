#include "tests/support/Yard.h"

#include <QRandomGenerator>

namespace ty::test {

class LogTest : public QObject {
    Q_OBJECT

    static QStringList textsOf(Yard& yard, const QString& id, qint64 first, qint64 count)
    {
        QStringList texts;
        for (const LogLine& line : must(yard.api().logLines({id}, first, count).wait()).lines)
            texts << line.text;
        return texts;
    }

private slots:
    void aMatchIsFoundAnywhereInAVeryLongLine()
    {
        Yard yard;
        yard.write("line", QByteArray(MiB - 3, 'x') + "across\n");
        VERIFY_CONTAINS(yard.trainctl({"logs", yard.run("cat line").id, "--grep", "across"}).output, "xacross\n");
    }

    void theDownloadIsTheExactBytes()
    {
        Yard yard;
        QByteArray bytes(5 * MiB + 3, 0);
        QRandomGenerator random(1);
        std::ranges::generate(bytes, [&random] { return static_cast<char>(random.bounded(256)); });
        yard.write("noise", bytes);
        const QString id = yard.run("cat noise").id;
        QVERIFY(yard.log(id) == bytes);
        QVERIFY(yard.log(id, {.offset = MiB + 1}) == bytes.sliced(MiB + 1));
        QCOMPARE(textsOf(yard, id, -1000, 1000).size(), 1000);
    }

    void pythonsOutputAppearsAsItIsPrinted()
    {
        Yard yard;
        const QString id = yard.start("python3 -c 'import os, time\nprint(\"no line feed\", end=\"\")\nwhile not "
                                      "os.path.exists(\"go\"): time.sleep(0.02)\nprint(\" yet\")'")
                               .id;
        QObject owner;
        QByteArray followed;
        std::optional<bool> ended;
        yard.api()
            .logBytes({id}, {.follow = true},
                      [&followed](const QByteArray& bytes) {
                          followed += bytes;
                          return Result<>();
                      })
            .then(&owner, [&ended](const Result<>& result) { ended = static_cast<bool>(result); });
        WAIT_UNTIL(followed == "no line feed");
        QVERIFY(!ended);
        yard.release();
        WAIT_UNTIL(ended);
        QCOMPARE(ended, std::optional(true));
        QCOMPARE(followed, "no line feed yet\n");
    }

    void anyLineOfALargeLogIsFound()
    {
        Yard yard;
        const QString id = yard.run("seq 3000000").id;
        QCOMPARE(must(yard.api().logLines({id}, 1, 0).wait()).totalLines, 3'000'000);
        // Line 23,697 lies across the end of the index's first block.
        for (const qint64 line : {1, 23'696, 23'697, 23'698, 1'234'567, 2'999'999})
            QCOMPARE(textsOf(yard, id, line, 2), (QStringList{QString::number(line), QString::number(line + 1)}));
        QCOMPARE(textsOf(yard, id, -1, 5), QStringList{"3000000"});
        QCOMPARE(textsOf(yard, id, 3'000'001, 5), QStringList());

        const LogMatches matches = must(yard.api().searchLog({id}, "00$", true, 1'500'000).wait());
        QCOMPARE(matches.total, 30'000);
        QCOMPARE(matches.lines.first(), (matches.before + 1) * 100);
        QVERIFY(matches.lines.contains(1'500'000));
        for (const qint64 around : {1'400'001, 1'600'001}) { // On each side of the middle, where the search is split.
            const LogMatches near = must(yard.api().searchLog({id}, "00$", true, around).wait());
            QCOMPARE(near.before, around / 100 - 2000);
            QCOMPARE((QList<qint64>{near.lines.size(), near.lines.first(), near.lines.last()}),
                     (QList<qint64>{4000, around + 99 - 200'000, around - 1 + 200'000}));
        }
        QCOMPARE(yard.log(id, {.grep = "^2999.99$"}).count('\n'), 10);
    }

    void progressBarsLongLinesAndBadBytesStayOneLineEach()
    {
        Yard yard;
        QByteArray bar;
        for (int step = 0; step <= 100'000; ++step)
            bar += "\rstep " + QByteArray::number(step);
        yard.write("out", bar + "\nbad \xff\xfe bytes\r\n" + QByteArray(3 * MiB, 'x')
                              + "\nacc=\x1b[32m0.9\x1b[0m\nunfinished");
        const QString id = yard.run("cat out").id;
        const LogPage page = must(yard.api().logLines({id}, 1, 10).wait());
        QCOMPARE(page.totalLines, 5);
        QCOMPARE(page.lines[0].text, "step 100000");
        QCOMPARE(page.lines[1].text, "bad \ufffd\ufffd bytes");
        QVERIFY(page.lines[2].truncated);
        QCOMPARE(page.lines[4], (LogLine{5, "unfinished"}));

        const auto found = [&](const QString& text) {
            return must(yard.api().searchLog({id}, text, false, 1).wait()).lines;
        };
        QCOMPARE(found("ACC=0.9"), QList<qint64>{4});
        QCOMPARE(found("bytes"), QList<qint64>{2});
        QCOMPARE(found("xxx"), QList<qint64>{3});
        QCOMPARE(found("a.c"), QList<qint64>());
        QCOMPARE(yard.log(id, {.grep = "acc=0|unfin"}), "acc=\x1b[32m0.9\x1b[0m\nunfinished");
        VERIFY_CONTAINS(refusalOf(yard.api().searchLog({id}, "[", true, 1).wait()), "not a valid regular expression");
    }

    void aLinkInPlaceOfTheLogIsNotFollowed()
    {
        Yard yard;
        const QString id = yard.run("echo out").id;
        const QString log = QString::fromStdString(yard.runFolder(id).log());
        QVERIFY(QFile::remove(log) && QFile::link(yard.write("private", "private"), log));
        QCOMPARE(yard.log(id), "");
    }
};

TY_TEST(LogTest);

} // namespace ty::test

#include "LogTest.moc"
