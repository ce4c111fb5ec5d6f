#include "tests/support/Yard.h"

namespace ty::test {

class MetricsTest : public QObject {
    Q_OBJECT

    /// "37 - 50" for two values with a gap between them. A value that repeats is given once.
    static QString shapeOf(const MetricSeries& series)
    {
        QStringList values;
        for (const MetricPoint& point : series.points)
            values << (point.value ? QString::number(*point.value, 'f', 0) : "-");
        values.erase(std::unique(values.begin(), values.end()), values.end());
        return values.join(' ');
    }

    static MetricSeries seriesOf(Yard& yard, const QString& id, Metric metric, std::optional<int> gpu = {})
    {
        for (const MetricSeries& series : must(yard.api().metrics(id, {}, {}, 0).wait()).series) {
            if (series.metric == metric && series.gpu == gpu)
                return series;
        }
        return {};
    }

private slots:
    void cpuAndMemoryCoverTheWholeProcessTree()
    {
        Yard yard;
        // The work is done by a grandchild that has left the session and lost its parent.
        yard.write("busy.py", "block = bytearray(200 << 20)\nwhile True:\n    pass\n");
        const QString id = yard.start("(setsid python3 busy.py &); sleep 600").id;
        const auto peak = [&](Metric metric) {
            double peak = 0;
            for (const MetricPoint& point : seriesOf(yard, id, metric).points)
                peak = std::max(peak, point.value.value_or(0));
            return peak;
        };
        WAIT_UNTIL(peak(Metric::CpuUsage) > 0.1 && peak(Metric::CpuMemory) > 200 * MiB);
        QVERIFY(peak(Metric::CpuUsage) < 1.3);
        QVERIFY(peak(Metric::CpuMemory) < 300 * MiB);
        QCOMPARE(must(yard.api().metrics(id, {}, {}, 0).wait()).series.size(), 2);
    }

    void aGpuFigureThatIsMissingIsAGap()
    {
        Yard yard(Yard::twoGpus);
        const QString id = yard.start("sleep 600", "compute: {cpus: 0.1, gpus: 2}").id;
        const auto utilization = [&](int gpu) { return shapeOf(seriesOf(yard, id, Metric::GpuUtilization, gpu)); };
        WAIT_UNTIL(utilization(0) == "37");
        QCOMPARE(utilization(1), "");
        QCOMPARE(shapeOf(seriesOf(yard, id, Metric::GpuMemory, 1)), QString::number(2 * GiB));
        QCOMPARE(seriesOf(yard, id, Metric::GpuMemory, 1).limit, std::optional<double>(16 * GiB));

        yard.setGpuRows({});
        const qsizetype samples = seriesOf(yard, id, Metric::CpuMemory).points.size();
        WAIT_UNTIL(seriesOf(yard, id, Metric::CpuMemory).points.size() >= samples + 2);
        yard.setGpuRows("0, 50, 1, 2, A100\n");
        WAIT_UNTIL(utilization(0).endsWith("50"));
        QCOMPARE(utilization(0), "37 - 50");
    }
};

TY_TEST(MetricsTest);

} // namespace ty::test

#include "MetricsTest.moc"
