#include "app/server/telemetry/MetricReader.h"

#include "app/runner/format/Samples.h"
#include "app/runner/system/File.h"

#include <cmath>
#include <map>

namespace ty::server {
namespace {

class SampleFile {
public:
    explicit SampleFile(const TaskFolder& folder) : m_file(folder.read(folder.samples()))
    {
        if (const auto layout = m_file ? run::SampleLayout::fromHeader(m_file.readAt(0, run::SampleLayout::headerBytes))
                                       : std::nullopt) {
            m_layout = *layout;
            m_count = (m_file.size() - run::SampleLayout::headerBytes) / m_layout.recordBytes();
        }
    }

    /// A longer silence than this is a gap.
    Duration longestStep() const { return Duration(m_layout.intervalMs) * 5 / 2; }

    /// The number of samples before `time`.
    qint64 countBefore(Time time) const
    {
        qint64 first = 0;
        for (qint64 end = m_count; first < end;) {
            const qint64 middle = (first + end) / 2;
            bool earlier = false;
            forEach(middle, middle + 1, [&](const run::Sample& sample) { earlier = sample.timeMs < toEpochMs(time); });
            std::tie(first, end) = earlier ? std::pair(middle + 1, end) : std::pair(first, middle);
        }
        return first;
    }

    template <class Visit>
    void forEach(qint64 first, qint64 end, Visit visit) const
    {
        constexpr qint64 batch = 4096;
        const qint64 size = m_layout.recordBytes();
        run::Sample sample;
        for (; first < end; first += batch) {
            const std::string bytes =
                m_file.readAt(run::SampleLayout::headerBytes + first * size, std::min(batch, end - first) * size);
            for (std::string_view rest = bytes; std::ssize(rest) >= size; rest.remove_prefix(size)) {
                m_layout.decode(rest, sample);
                visit(sample);
            }
        }
    }

private:
    sys::File m_file;
    run::SampleLayout m_layout;
    qint64 m_count = 0;
};

class SeriesBuilder {
public:
    SeriesBuilder(MetricSeries series, Duration bucket) : m_series(std::move(series)), m_bucket(bucket) {}

    void add(Time time, float value)
    {
        if (!std::isfinite(value)) {
            m_gapAt = m_gapAt.value_or(time);
            return;
        }
        const qint64 bucket = time.time_since_epoch() / m_bucket;
        if (bucket != m_currentBucket || m_series.points.isEmpty()) {
            flush();
            // A gap that is narrower than a bucket could not be seen, and is left out.
            if (m_gapAt && !m_series.points.isEmpty())
                m_series.points << MetricPoint{*m_gapAt};
        }
        m_gapAt.reset();
        m_currentBucket = bucket;
        const MetricPoint point{time, std::round(double{value} * 1000) / 1000};
        if (!m_low.value || point.value < m_low.value)
            m_low = point;
        if (!m_high.value || point.value > m_high.value)
            m_high = point;
    }

    void setLimit(double limit)
    {
        if (std::isfinite(limit) && limit > 0)
            m_series.limit = limit;
    }

    MetricSeries finish()
    {
        flush();
        return m_series;
    }

private:
    void flush()
    {
        if (m_low.time > m_high.time)
            std::swap(m_low, m_high);
        if (m_low.value)
            m_series.points << m_low;
        if (m_high.time != m_low.time)
            m_series.points << m_high;
        m_low = m_high = {};
    }

    MetricSeries m_series;
    Duration m_bucket;
    qint64 m_currentBucket = 0;
    MetricPoint m_low;
    MetricPoint m_high;
    std::optional<Time> m_gapAt;
};

} // namespace

Metrics readMetrics(const QList<SampledTask>& tasks, const MetricQuery& query)
{
    const Time end = query.to + Duration(1);
    qint64 samples = 0;
    for (const SampledTask& task : tasks) {
        const SampleFile file(task.folder);
        samples += file.countBefore(end) - file.countBefore(query.from);
    }
    const bool reduces = query.points > 0 && samples > query.points;
    const Duration bucket = Duration(1) + Duration(reduces ? (end - query.from).count() * 2 / query.points : 0);

    std::map<std::tuple<Metric, QString, int>, SeriesBuilder> builders;
    for (const SampledTask& task : tasks) {
        std::vector<SeriesBuilder*> columns;
        const auto column = [&](Metric metric, std::optional<int> gpu, double limit) {
            const auto entry = builders.try_emplace({metric, task.name, gpu.value_or(-1)},
                                                    MetricSeries{metric, task.name, gpu}, bucket);
            columns.push_back(&entry.first->second);
            columns.back()->setLimit(limit);
        };
        column(Metric::CpuUsage, {}, task.reserved.cpus());
        column(Metric::CpuMemory, {}, static_cast<double>(task.reserved.memory));
        for (const int gpu : task.gpus) {
            column(Metric::GpuUtilization, gpu, 100);
            column(Metric::GpuMemory, gpu, 0);
        }
        const auto markGap = [&columns](Time time) {
            for (SeriesBuilder* builder : columns)
                builder->add(time, run::missingValue);
        };

        const SampleFile file(task.folder);
        std::optional<Time> previous;
        file.forEach(file.countBefore(query.from), file.countBefore(end), [&](const run::Sample& sample) {
            const Time time = fromEpochMs(sample.timeMs);
            if (previous && time - *previous > file.longestStep())
                markGap(*previous + Duration(1));
            previous = time;
            columns[0]->add(time, sample.cores);
            columns[1]->add(time, sample.memoryBytes);
            for (size_t i = 0; i < sample.gpus.size() && 3 + 2 * i < columns.size(); ++i) {
                columns[2 + 2 * i]->add(time, sample.gpus[i].percent);
                columns[3 + 2 * i]->add(time, sample.gpus[i].usedBytes);
                columns[3 + 2 * i]->setLimit(sample.gpus[i].totalBytes);
            }
        });
        if (previous)
            markGap(*previous + Duration(1));
    }

    Metrics metrics{query.from, query.to};
    for (auto& [key, builder] : builders)
        metrics.series << builder.finish();
    return metrics;
}

} // namespace ty::server
