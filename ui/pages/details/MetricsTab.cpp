#include "ui/pages/details/MetricsTab.h"

#include "ui/widgets/Labels.h"
#include "ui/widgets/Layout.h"

namespace ty::ui {

MetricsTab::MetricsTab(JobWatch& watch) : m_watch(watch), m_feed(watch)
{
    auto* hint = new ElidedLabel(Type::Caption, ColorRole::Muted);
    hint->setText(tr("Drag across a chart to zoom"));
    m_grid->setVerticalSpacing(space::s);
    for (const Metric metric : {Metric::GpuUtilization, Metric::GpuMemory, Metric::CpuUsage, Metric::CpuMemory})
        addChart(metric);
    setLayout(column(
        {scrolling(padded(column({row({m_tasks->box(), m_date, m_slice, m_resetZoom, stretch, hint}), {m_grid, 1}}),
                          {space::l, space::m, space::l, space::s}))}));
    arrangeCharts();
    m_resetZoom->hide();

    connect(m_date, &QComboBox::activated, this, [this] {
        offerSlices(true);
        applyChoice();
    });
    connect(m_tasks, &TaskPicker::picked, this, [this] { m_feed.setTask(m_tasks->task()); });
    connect(m_slice, &QComboBox::activated, this, &MetricsTab::applyChoice);
    connect(m_resetZoom, &QPushButton::clicked, this, &MetricsTab::applyChoice);
    connect(&m_feed, &MetricsFeed::changed, this, &MetricsTab::refresh);
    connect(&watch, &JobWatch::jobChanged, this, &MetricsTab::refresh);
    connect(&watch.server(), &ServerSession::stateChanged, this, &MetricsTab::refresh);
    connect(&watch, &JobWatch::switched, this, [this] {
        m_date->clear();
        m_resetZoom->hide();
        offerDates();
        offerSlices(true);
    });
}

void MetricsTab::addChart(Metric metric)
{
    auto* chart = new TimeChart(metric);

    m_charts << chart;
    connect(chart, &TimeChart::zoomed, this, &MetricsTab::zoom);
    connect(chart, &TimeChart::zoomReset, this, &MetricsTab::applyChoice);
    connect(chart, &TimeChart::hovered, this, [this](std::optional<Time> time) {
        for (TimeChart* each : std::as_const(m_charts))
            each->setHover(time);
    });
}

QString MetricsTab::gpuAbsence() const
{
    const QList<PlannedTask> tasks = m_watch.job()->spec.tasks();
    const auto chosen = std::ranges::find(tasks, m_tasks->task(), &PlannedTask::name);
    if (totalOf(tasks).gpus > 0)
        return chosen == tasks.end() || chosen->resources().gpus > 0 ? QString() : tr("This task has no GPU.");
    return m_watch.server().info().machine.gpus.isEmpty() && !m_watch.job()->spec.isOnCluster()
               ? tr("%1 has no GPU.").arg(m_watch.server().placeName())
               : tr("This job asked for no GPU.");
}

void MetricsTab::refresh()
{
    offerDates();
    offerSlices(false);
    const Job* job = m_watch.job();
    const bool hasCpuSamples = !m_feed.series(Metric::CpuMemory).value(0).points.isEmpty();
    QString empty = tr("No samples in this time.");
    if (!job || !m_feed.isLoaded())
        empty = m_watch.server().isLive() ? tr("Loading…") : tr("Waiting for the server");
    else if (job->external)
        empty = tr("A job of plain sbatch is not sampled.");
    else if (!hasEnded(job->status()) && m_date->currentIndex() == 0 && m_resetZoom->isHidden())
        empty = job->status() == JobStatus::Queued ? tr("Samples begin when the job starts.")
                                                   : tr("Waiting for the first sample…");

    for (TimeChart* chart : std::as_const(m_charts)) {
        const bool isGpu = chart->shownMetric() == Metric::GpuUtilization || chart->shownMetric() == Metric::GpuMemory;
        if (job)
            chart->setAbsence(isGpu ? gpuAbsence() : QString());
        chart->setEmptyText(isGpu && hasCpuSamples ? tr("nvidia-smi gives no such figure for this GPU.") : empty);
        chart->setData(m_feed.series(chart->shownMetric()), m_feed.range());
    }
    arrangeCharts();
}

/// Two by two, but side by side where four plots would be too flat to read.
void MetricsTab::arrangeCharts()
{
    const bool hasGpu = m_charts.first()->absence().isEmpty();
    const int columns = hasGpu && height() < 360 && width() > 960 ? 4 : 2;
    if (std::exchange(m_columns, columns) != columns) {
        for (int place = 0; place < m_charts.size(); ++place) {
            m_grid->removeWidget(m_charts[place]);
            m_grid->addWidget(m_charts[place], place / columns, place % columns);
        }
    }
    const qsizetype lines = std::max(m_feed.series(Metric::GpuMemory).size(), m_feed.series(Metric::CpuMemory).size());
    int legendLines = 1;
    if (columns == 2)
        legendLines = 0;
    else if (lines > 2)
        legendLines = 2;
    for (TimeChart* chart : std::as_const(m_charts))
        chart->setLegendLines(legendLines);
    m_grid->setHorizontalSpacing(columns == 4 ? space::m : space::xl);
    m_grid->setRowStretch(0, hasGpu ? 1 : 0);
    m_grid->setRowStretch(1, columns == 4 ? 0 : 1);
}

void MetricsTab::offerDates()
{
    if (m_date->count() == 0)
        m_date->addItem(tr("All dates"));
    for (const TimeRange& hour : m_feed.hoursRun()) {
        if (const QDate day = toLocal(hour.from).date();
            m_date->count() == 1 || m_date->itemData(m_date->count() - 1).toDate() < day)
            m_date->addItem(QLocale().toString(day, "ddd d MMM yyyy"), day);
    }
}

/// The list for a date only grows, so the choice keeps its place while the job runs.
void MetricsTab::offerSlices(bool afresh)
{
    QList<std::pair<QString, MetricsFeed::Slice>> slices{{tr("Whole run"), {}},
                                                         {tr("Last 5 minutes"), Duration(5min)},
                                                         {tr("Last 15 minutes"), Duration(15min)},
                                                         {tr("Last hour"), Duration(1h)},
                                                         {tr("Last 6 hours"), Duration(6h)},
                                                         {tr("Last 24 hours"), Duration(24h)}};
    if (const QDate day = m_date->currentData().toDate(); day.isValid()) {
        const auto startOf = [](QDate date) { return fromEpochMs(date.startOfDay().toMSecsSinceEpoch()); };
        slices = {{tr("Whole day"), TimeRange{startOf(day), startOf(day.addDays(1))}}};
        for (const TimeRange& hour : m_feed.hoursRun()) {
            if (toLocal(hour.from).date() == day)
                slices.emplace_back(toLocal(hour.from).toString("HH:mm") + " – " + toLocal(hour.to).toString("HH:mm"),
                                    hour);
        }
    }
    if (afresh) {
        m_slice->clear();
        m_slices.clear();
    }
    for (const auto& [text, slice] : slices.mid(m_slices.size())) {
        m_slice->addItem(text);
        m_slices << slice;
    }
}

void MetricsTab::applyChoice()
{
    m_resetZoom->hide();
    m_feed.setSlice(m_slices.value(m_slice->currentIndex()));
}

void MetricsTab::zoom(TimeRange range)
{
    const TimeRange run = m_feed.wholeRun();
    if (range.from <= run.from && range.to >= run.to && range.length() >= m_feed.range().length()) {
        applyChoice();
        return;
    }
    range.to = std::max<Time>(range.to, range.from + std::chrono::seconds(2));
    m_resetZoom->show();
    m_feed.setSlice(range);
}

} // namespace ty::ui
