#include "app/server/telemetry/MetricReader.h"

#include "app/common/protocol/Samples.h"
#include "app/common/system/File.h"

#include <algorithm>
#include <cmath>
#include <map>
#include <ranges>

namespace ty::server {
namespace {

class SampleFile {
public:
    explicit SampleFile(const TaskFolder& folder) : m_file(folder.read(folder.samples()))
    {
        if (const auto layout = m_file ? run::SampleLayout::fromHeader(m_file.readAt(0, run::SampleLayout::headerBytes))
                                       : std::nullopt) {
            m_layout = *layout;
            m_count = std::max<qint64>(m_file.size() - run::SampleLayout::headerBytes, 0) / m_layout.recordBytes();
        }
    }

    /// A longer silence than this is a gap.
    Duration longestStep() const { return Duration(m_layout.intervalMs) * 5 / 2; }

    /// The number of samples before `time`.
    qint64 countBefore(Time time) const
    {
        return *std::ranges::partition_point(std::views::iota(qint64(0), m_count), [&](qint64 index) {
            bool earlier = false;
            forEach(index, index + 1, [&](const run::Sample& sample) { earlier = sample.timeMs < toEpochMs(time); });
            return earlier;
        });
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
    explicit SeriesBuilder(MetricSeries series) : m_series(std::move(series)) {}

    /// Of the values of one bucket, the lowest and the highest are kept. A week has millions of them.
    [[gnu::always_inline]] void add(Time time, qint64 bucket, float value)
    {
        if (!std::isfinite(value)) {
            m_gapAt = m_gapAt.value_or(time);
            return;
        }
        if (bucket != m_bucket)
            begin(bucket, {time, value});
        else if (value < m_low.value)
            m_low = {time, value};
        else if (value > m_high.value)
            m_high = {time, value};
        m_gapAt.reset(); // One that is narrower than a bucket could not be seen.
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
    struct Reading {
        Time time;
        float value = 0;
    };

    void begin(qint64 bucket, Reading first)
    {
        flush();
        if (m_gapAt && m_bucket)
            m_series.points << MetricPoint{*m_gapAt};
        m_bucket = bucket;
        m_low = m_high = first;
    }

    void flush()
    {
        if (!m_bucket)
            return;
        const auto keep = [this](const Reading& reading) {
            m_series.points << MetricPoint{reading.time, std::round(double{reading.value} * 1000) / 1000};
        };
        keep(m_low.time < m_high.time ? m_low : m_high);
        if (m_low.time != m_high.time)
            keep(m_low.time < m_high.time ? m_high : m_low);
    }

    MetricSeries m_series;
    std::optional<qint64> m_bucket;
    Reading m_low;
    Reading m_high;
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
            const auto entry =
                builders.try_emplace({metric, task.name, gpu.value_or(-1)}, MetricSeries{metric, task.name, gpu});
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
                builder->add(time, 0, run::missingValue);
        };

        const SampleFile file(task.folder);
        std::optional<Time> previous;
        file.forEach(file.countBefore(query.from), file.countBefore(end), [&](const run::Sample& sample) {
            const Time time = fromEpochMs(sample.timeMs);
            if (time < previous.value_or(query.from) || time >= end) // The clock had jumped.
                return;
            const qint64 place = time.time_since_epoch() / bucket;
            if (previous && time - *previous > file.longestStep())
                markGap(*previous + Duration(1));
            previous = time;
            columns[0]->add(time, place, sample.cores);
            columns[1]->add(time, place, sample.memoryBytes);
            for (size_t i = 0; i < sample.gpus.size() && 3 + 2 * i < columns.size(); ++i) {
                columns[2 + 2 * i]->add(time, place, sample.gpus[i].percent);
                columns[3 + 2 * i]->add(time, place, sample.gpus[i].usedBytes);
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
