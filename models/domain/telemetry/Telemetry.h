#pragma once

#include "models/core/Units.h"

namespace ty {

enum class Metric { GpuUtilization, GpuMemory, CpuUsage, CpuMemory };
constexpr auto enumKeys(Metric)
{
    return std::array{"gpuUtilization", "gpuMemory", "cpuUsage", "cpuMemory"};
}

QString label(Metric metric);
/// "94 %", "1.50 cores", "3.2 GiB"
QString formatMetric(Metric metric, double value);

struct MetricPoint {
    Time time;
    std::optional<double> value; ///< Percent, cores or bytes. Unset marks a gap.

    bool operator==(const MetricPoint&) const = default;
};

struct MetricSeries {
    Metric metric = Metric::CpuUsage;
    QString task;
    std::optional<int> gpu;
    std::optional<double> limit; ///< What the job reserved, or the GPU has.
    QList<MetricPoint> points;
};

struct Metrics {
    Time from;
    Time to;
    QList<MetricSeries> series;
};

struct LogLine {
    qint64 number = 0; ///< From 1.
    QString text;      ///< Valid text with its escape sequences. Of a line redrawn by carriage returns, the last state.
    bool truncated = false;

    bool operator==(const LogLine&) const = default;
};

struct LogPage {
    qint64 bytes = 0; ///< Of the whole log.
    qint64 totalLines = 0;
    QList<LogLine> lines;
};

struct LogMatches {
    qint64 total = 0;  ///< Matching lines in the whole log.
    qint64 before = 0; ///< How many of them come before the first in `lines`.
    QList<qint64> lines;
};

struct TimeRange {
    Time from;
    Time to;

    Duration length() const { return to - from; }
    bool operator==(const TimeRange&) const = default;
};

} // namespace ty
