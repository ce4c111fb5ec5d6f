#include "models/viewmodels/curves/MetricsFeed.h"

namespace ty {

MetricsFeed::MetricsFeed(JobWatch& watch, QObject* parent)
    : QObject(parent), m_watch(watch),
      m_refresher(std::chrono::milliseconds(100), [this](QObject* owner) { fetch(owner); })
{
    connect(&watch, &JobWatch::switched, this, [this] {
        m_series.clear();
        m_isLoaded = false;
        m_task.clear();
        setSlice({});
    });
    connect(&watch, &JobWatch::metricsChanged, this, [this] {
        m_heardAt = now();
        m_refresher.request();
    });
}

void MetricsFeed::setSlice(const Slice& slice)
{
    m_slice = slice;
    m_refresher.restart();
    emit changed();
}

void MetricsFeed::setTask(const QString& task)
{
    m_task = task;
    m_refresher.restart();
}

TimeRange MetricsFeed::wholeRun() const
{
    const Job* job = m_watch.job();
    if (!job)
        return {m_heardAt - std::chrono::minutes(1), m_heardAt};
    const auto started =
        std::ranges::find_if(job->attempts, [](const Attempt& attempt) { return attempt.startedAt.has_value(); });
    const Time from = started == job->attempts.end() ? job->createdAt : started->startedAt.value_or(job->createdAt);
    return {from, std::max<Time>(job->current().endedAt.value_or(m_heardAt),
                                 from + std::chrono::seconds(job->current().endedAt ? 2 : 10))};
}

TimeRange MetricsFeed::range() const
{
    if (const auto* fixed = std::get_if<TimeRange>(&m_slice))
        return *fixed;
    TimeRange range = wholeRun();
    if (const auto* last = std::get_if<Duration>(&m_slice))
        range.from = std::max(range.from, range.to - *last);
    return range;
}

QList<MetricSeries> MetricsFeed::series(Metric metric) const
{
    QList<MetricSeries> found = m_series;
    found.removeIf([metric](const MetricSeries& series) { return series.metric != metric; });
    return found;
}

QList<TimeRange> MetricsFeed::hoursRun() const
{
    constexpr std::chrono::hours hour(1);
    QList<TimeRange> hours;
    for (const Attempt& attempt : m_watch.job() ? m_watch.job()->attempts : QList<Attempt>()) {
        if (!attempt.startedAt)
            continue;
        const Duration intoHour = Duration(toLocal(*attempt.startedAt).time().msecsSinceStartOfDay()) % hour;
        for (Time from = *attempt.startedAt - intoHour; from <= attempt.endedAt.value_or(m_heardAt); from += hour) {
            if (hours.isEmpty() || hours.last().from < from)
                hours << TimeRange{from, from + hour};
        }
    }
    return hours;
}

void MetricsFeed::fetch(QObject* owner)
{
    if (!m_watch.job()) {
        m_refresher.finished();
        return;
    }
    // A little beyond each edge, so that the lines reach it.
    const TimeRange shown = range();
    constexpr std::chrono::seconds beyond(3);
    m_watch.server()
        .api()
        .metrics(m_watch.id(), shown.from - beyond, shown.to + beyond, 1200, m_task)
        .then(owner, [this](const Result<Metrics>& metrics) {
            m_refresher.finished();
            if (!metrics)
                return;
            m_series = metrics->series;
            m_isLoaded = true;
            emit changed();
        });
}

} // namespace ty
