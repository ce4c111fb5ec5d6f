#include "models/wire/Wire.h"
#include "models/document/JsonWriter.h"
#include "models/domain/job/Job.h"
#include "tests/support/Testing.h"

#include <QJsonArray>
#include <QJsonDocument>
#include <QJsonObject>
#include <QRandomGenerator>

namespace ty::test {

class WireTest : public QObject {
    Q_OBJECT

private slots:
    void anyTextAndNumberIsReadByAnotherParser()
    {
        QString text = "é😀{[:";
        for (char16_t c = 0; c < 200; ++c)
            text += QChar(c);
        QJsonArray expected{text, QJsonArray(), QJsonValue()};
        JsonWriter out;
        out.open('[');
        out.text(text);
        out.open('[');
        out.close(']');
        out.number(HUGE_VAL);
        for (const double number : {0.0, -1.5, 1e-4, 1.0 / 30'000, 0.1 + 0.2, 999'999'999'999'999.9, 1e15, -1e308}) {
            out.number(number);
            expected << number;
        }
        out.close(']');
        QCOMPARE(QJsonDocument::fromJson(out.bytes()).array(), expected);
        QCOMPARE(must(fromJson<QStringList>(toJson(QStringList{text, {}}))), (QStringList{text, {}}));
    }

    void aJobHasEachKeyOnceAndReadsBack()
    {
        Job job{.id = "j-1", .createdAt = now(), .spec = {.name = "a"}, .attempts = {Attempt{}}};
        job.progress.losses = {0.1234F, HUGE_VALF, 3};
        const QByteArray json = toJson(job);
        VERIFY_CONTAINS(json, "\"losses\":[0.1234,null,3.0]");
        QCOMPARE(json.size(), QJsonDocument::fromJson(json).toJson(QJsonDocument::Compact).size()
                                  + 2 * json.count(".0,") + 2 * json.count(".0]"));
        QVERIFY(must(fromJson<Job>(json)).summary() == job.summary());
    }

    void aValueOfTheWrongTypeIsRefused()
    {
        for (const char* json :
             {"", "[]", "{", "{\"id\": 1}", "{\"attempt\": \"1\"}", "{\"attempt\": 1e99}", "{\"stale\": 0}"})
            QVERIFY2(!fromJson<JobSummary>(json), json);
    }

    void timesAreWrittenAndReadAsQtDoesIt()
    {
        QRandomGenerator random(1);
        for (int round = 0; round < 2000; ++round) {
            const qint64 ms = random.bounded(round % 2 == 0 ? qint64{253'402'300'800'000} : qint64{2'000'000'000'000});
            const QString text = QDateTime::fromMSecsSinceEpoch(ms, Qt::UTC).toString(Qt::ISODateWithMs);
            QCOMPARE(toIso(fromEpochMs(ms)), text);
            QVERIFY(parseTime(text) == fromEpochMs(ms));
        }
        QVERIFY(!parseTime("2026-02-29T00:00:00.000Z") && !parseTime("2026-01-01T00:60:00.000Z"));
    }
};

TY_TEST(WireTest);

} // namespace ty::test

#include "WireTest.moc"
