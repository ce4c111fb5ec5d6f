#include "app/common/protocol/NvidiaSmi.h"
#include "app/common/protocol/Samples.h"
#include "app/server/telemetry/MetricReader.h"
#include "app/server/telemetry/TextScan.h"
#include "models/domain/telemetry/LogText.h"
#include "tests/support/Testing.h"

#include <QTemporaryDir>

namespace ty::test {

class TelemetryTest : public QObject {
    Q_OBJECT

    static QList<MetricPoint> cpuPoints(const QList<std::pair<qint64, float>>& samples, qint64 points, qint64 from = 0)
    {
        const QTemporaryDir folder;
        const run::SampleLayout layout{0, 2000};
        std::string bytes = layout.header();
        for (const auto& [second, cores] : samples)
            bytes += layout.encode({second * 1000, cores});
        writeFile(folder.filePath("samples"), QByteArray::fromStdString(bytes + "torn"));
        const server::MetricQuery query{fromEpochMs(from * 1000), fromEpochMs(samples.last().first * 1000), points};
        const server::PersonalAccount account({}, {});
        return server::readMetrics({{{{folder.path().toStdString()}, &account}, "worker-0"}}, query)
            .series.first()
            .points;
    }

private slots:
    void theQuickScansAgreeWithPlainOnesAtEveryOffset()
    {
        for (size_t before = 0; before < 40; ++before) {
            for (size_t after = 0; after < 40; ++after) {
                const std::string text = std::string(before, '\n') + "N[aN" + std::string(after, 'n');
                QCOMPARE(server::countLineFeeds(text), before);
                QVERIFY(server::containsIgnoringCase(text, "n[an") && server::containsIgnoringCase(text, "a"));
                QVERIFY(!server::containsIgnoringCase(text, "n{an") && !server::containsIgnoringCase(text, "*"));
            }
        }
        QCOMPARE(server::countLineFeeds(std::string(100'001, '\n')), 100'001);
    }
    void aMissingSampleIsAGapAndNeverZero()
    {
        QList<std::optional<double>> values;
        for (const MetricPoint& point : cpuPoints({{1, 1}, {2, run::missingValue}, {3, 2}, {4, 0}, {60, 3}}, 0))
            values << point.value;
        QCOMPARE(values, (QList<std::optional<double>>{1, std::nullopt, 2, 0, std::nullopt, 3}));
    }

    void aLongRunIsReducedWithoutLosingItsSpikes()
    {
        QList<std::pair<qint64, float>> samples;
        for (qint64 second = 0; second < 50'000; ++second) {
            double value = 1;
            if (second == 12'345)
                value = 9;
            else if (second == 23'456)
                value = 0;
            samples.emplace_back(second, value);
        }
        const QList<MetricPoint> points = cpuPoints(samples, 500);
        QVERIFY(points.size() <= 502);
        QVERIFY(points.contains(MetricPoint{fromEpochMs(12'345'000), 9}));
        QVERIFY(points.contains(MetricPoint{fromEpochMs(23'456'000), 0}));
        QCOMPARE(cpuPoints(samples, 500, 49'990).size(), 10);
    }

    void nvidiaSmisMissingFiguresAndWarningsAreUnderstood()
    {
        const auto reports = run::parseNvidiaSmi("WARNING: infoROM is corrupted at gpu 0000:00:04.0\n0, [N/A], 5, [Not "
                                                 "Supported], GRID A100, 4C\n1, 0, 0, 10, T4\n");
        QCOMPARE(reports.size(), 2U);
        QVERIFY(!reports[0].percent && !reports[0].totalBytes);
        QCOMPARE(reports[0].usedBytes, std::optional<double>(5 * MiB));
        QCOMPARE(reports[0].name, "GRID A100, 4C");
        QCOMPARE(reports[1].percent, std::optional<double>(0));
    }

    void aLogLineKeepsItsColoursAndLosesItsControls()
    {
        TextStyle style;
        const StyledText line =
            renderLogLine(u"a\x1b[1;31mred\x1b[0m \x1b]0;title\x07x\by\x1b[2K\x1b[38;5;208m", style);
        QCOMPARE(line.text, "ared y");
        QCOMPARE(line.runs,
                 (QList<StyledRun>{{1, 3, {.foreground = {TerminalColor::Kind::Indexed, 1}, .bold = true}}}));
        QCOMPARE(style.foreground.value, 208U);
        QCOMPARE(lastDrawing(u"10%\r20%\r100%\r").toString(), "100%");
    }
};

TY_TEST(TelemetryTest);

} // namespace ty::test

#include "TelemetryTest.moc"
