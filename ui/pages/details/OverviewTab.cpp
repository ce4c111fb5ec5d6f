#include "ui/pages/details/OverviewTab.h"

#include "models/core/Text.h"
#include "models/presentation/EstimateDetails.h"
#include "ui/pages/help/ManualWindow.h"
#include "ui/widgets/Layout.h"
#include "ui/widgets/StatusPill.h"

namespace ty::ui {
namespace {

QLayout* historyEntry(const QString& title, const Pill& status, const QStringList& brief, const QString& more = {})
{
    QBoxLayout* entry = column(
        {row({makeLabel(title), stretch, new StatusPill(status)}), makeParagraph(joined(brief), Type::Caption)}, 2);
    if (!more.isEmpty())
        entry->addWidget(new TextBlock(more, Type::Caption));
    return entry;
}

QLayout* taskEntry(const Task& task, bool isStale)
{
    QStringList brief{task.node};
    if (!task.gpus.isEmpty() && task.status != JobStatus::Queued)
        brief << Tr::tr("GPU %1").arg(task.gpuText());
    if (task.pid && !hasEnded(task.status))
        brief << Tr::tr("pid %1").arg(*task.pid);
    if (task.exitCode || !task.signal.isEmpty())
        brief << (task.exitCode ? Tr::tr("exit code %1").arg(*task.exitCode) : task.signal);
    return historyEntry(task.name, Pill::of(task.status, isStale), brief);
}

QLayout* attemptEntry(const Attempt& attempt, bool isLatest, bool isStale)
{
    const QString when = QLocale().toString(toLocal(attempt.startedAt.value_or(attempt.queuedAt)), "d MMM HH:mm:ss");
    QStringList brief{(attempt.startedAt ? Tr::tr("Started %1") : Tr::tr("Queued %1")).arg(when)};
    if (attempt.origin != AttemptOrigin::User)
        brief.prepend(QStringList{{}, Tr::tr("Restart"), Tr::tr("Retry"), Tr::tr("After giving way")}.value(
            static_cast<qsizetype>(attempt.origin)));
    if (attempt.startedAt && attempt.endedAt)
        brief << Tr::tr("ran %1").arg(formatDuration(*attempt.endedAt - *attempt.startedAt));
    return historyEntry(Tr::tr("Attempt %1").arg(attempt.number), Pill::of(attempt.status, isStale), brief,
                        isLatest ? QString() : joined({attempt.figuresText(), attempt.reason.text}, "\n"));
}

} // namespace

OverviewTab::OverviewTab(JobWatch& watch)
    : m_watch(watch), m_refresher(std::chrono::seconds(1), [this](QObject* owner) { fetchEstimate(owner); }),
      m_showLog(makeButton(tr("Show the log"), ButtonKind::Quiet)),
      m_reasonBox(panel(padded(row({{panel(column({m_reason, m_progress, m_warning}, space::xs)), 1, Qt::AlignVCenter},
                                    m_showHelp,
                                    m_showLog}),
                               {space::m, space::xs, space::xs, space::xs}))),
      m_history(column({}))
{
    m_reasonBox->setMinimumHeight(m_showLog->sizeHint().height() + 2 * space::xs);
    m_reason->setAccessibleName(tr("Reason"));
    QWidget* side = panel(column({m_history, stretch}));
    side->setFixedWidth(280);
    QWidget* content = scrolling(
        padded(column({m_reasonBox, row({{column({m_details, stretch}), 1}, side}, 2 * space::l), stretch}, space::m),
               {space::l, space::m, space::l, space::m}));
    setLayout(column({content}));
    connect(m_showLog, &QPushButton::clicked, this, &OverviewTab::logRequested);
    connect(m_showHelp, &QPushButton::clicked, this, [this] {
        if (m_watch.job())
            ManualWindow::open(this, Manual::placeFor(m_watch.job()->current().reason.code));
    });
    connect(&watch, &JobWatch::switched, this, [this, content] {
        content->hide();
        m_estimate.reset();
        m_refresher.restart();
    });
    connect(&watch, &JobWatch::jobChanged, &m_refresher, &Refresher::request);
    connect(&watch, &JobWatch::metricsChanged, &m_refresher, &Refresher::request);
    // A waiting job's start depends on the others, and the time until then runs down.
    auto* clock = new QTimer(this);
    connect(clock, &QTimer::timeout, this, [this] {
        if (isVisible() && m_watch.job() && m_watch.job()->status() == JobStatus::Queued)
            showJob(*m_watch.job());
    });
    clock->start(std::chrono::seconds(1));
    connect(&watch.server(), &ServerSession::machineChanged, &m_refresher, &Refresher::request);
    connect(&watch.server(), &ServerSession::stateChanged, &m_refresher, &Refresher::request);
    connect(&watch, &JobWatch::jobChanged, this, [this, content](const Job& job) {
        showJob(job);
        content->show();
    });
}

void OverviewTab::fetchEstimate(QObject* owner)
{
    if (!m_watch.job()) {
        m_refresher.finished();
        return;
    }
    m_watch.server().api().estimate(m_watch.id()).then(owner, [this](const Result<Estimate>& estimate) {
        m_refresher.finished();
        m_estimate = estimate ? std::optional(*estimate) : std::nullopt;
        showJob(*m_watch.job());
    });
}

void OverviewTab::showJob(const Job& job)
{
    const JobStatus status = job.status();
    m_reason->setContent(job.current().reason.text);
    m_progress->setVisible(job.current().reason.progress.has_value());
    m_progress->setValue(qRound(job.current().reason.progress.value_or(0) * 100));
    m_showHelp->setVisible(!Manual::placeFor(job.current().reason.code).isEmpty());
    m_showLog->setVisible(status != JobStatus::Queued || job.attempts.size() > 1);
    showText(m_warning, (job.current().warning + '\n' + job.current().health).trimmed());
    const char* look = "well";
    if (status == JobStatus::Failed)
        look = "danger";
    else if (theme::toneOf(status).strong == ColorRole::Warning)
        look = "warning";
    restyle(m_reasonBox, "look", look);
    m_details->setDetails((m_estimate ? estimateDetails(*m_estimate, status) : QList<Detail>()) + jobDetails(job));
    const bool isStale = job.stale || !m_watch.server().isLive();
    if (m_shownAttempts != job.attempts || m_isStale != isStale) {
        std::tie(m_shownAttempts, m_isStale) = std::tie(job.attempts, isStale);
        showAttempts(job);
    }
}

void OverviewTab::showAttempts(const Job& job)
{
    clearLayout(m_history);
    m_history->addWidget(makeLabel(tr("Tasks"), Type::Strong));
    if (job.current().tasks.isEmpty())
        m_history->addWidget(makeLabel(tr("None has started."), Type::Caption, ColorRole::Muted));
    constexpr qsizetype mostShown = 16;
    QList<Task> tasks = job.current().tasks;
    if (tasks.size() > mostShown)
        std::ranges::stable_partition(tasks, [](const Task& task) { return task.status == JobStatus::Failed; });
    for (const Task& task : tasks.mid(0, mostShown))
        m_history->addLayout(taskEntry(task, m_isStale));
    if (tasks.size() > mostShown)
        m_history->addWidget(
            makeLabel(tr("And %L1 more.").arg(tasks.size() - mostShown), Type::Caption, ColorRole::Muted));
    m_history->addSpacing(space::s);
    m_history->addWidget(makeLabel(tr("Attempts"), Type::Strong));
    for (auto attempt = job.attempts.rbegin(); attempt != job.attempts.rend(); ++attempt)
        m_history->addLayout(attemptEntry(*attempt, attempt == job.attempts.rbegin(), m_isStale));
}

} // namespace ty::ui
