#include "ui/pages/details/DetailsPane.h"

#include "models/core/Text.h"
#include "ui/pages/common/Verbs.h"
#include "ui/pages/curves/CurvesTab.h"
#include "ui/pages/details/CheckpointsTab.h"
#include "ui/pages/details/EventsTab.h"
#include "ui/pages/details/LogsTab.h"
#include "ui/pages/details/MetricsTab.h"
#include "ui/pages/details/OverviewTab.h"
#include "ui/pages/details/ResultsTab.h"
#include "ui/pages/details/WebhooksTab.h"
#include "ui/pages/files/FilesTab.h"
#include "ui/pages/terminal/TerminalTab.h"
#include "ui/pages/viewers/ViewerDialog.h"
#include "ui/widgets/Layout.h"

#include <QApplication>
#include <QShortcut>

namespace ty::ui {
namespace {

/// Hidden unless the job has TensorBoard enabled.
QWidget* makeTensorBoardLink(JobWatch& watch)
{
    QPushButton* open = makeButton(Tr::tr("Open TensorBoard"), ButtonKind::Quiet, "external");
    QPushButton* copy = makeButton(Tr::tr("Copy the link to TensorBoard"), ButtonKind::Icon, "copy");
    QWidget* link = panel(row({open, copy}, 0));
    link->hide();
    for (const auto& [button, use] : {std::pair(open, ViewerDialog::Use::Browse), {copy, ViewerDialog::Use::Copy}})
        QObject::connect(button, &QPushButton::clicked, link, [link, &watch, use = use] {
            ViewerDialog::follow(link->window(), watch.server(), "TensorBoard", {"tensorboard", {watch.id()}}, use);
        });
    QObject::connect(&watch, &JobWatch::switched, link, &QWidget::hide);
    QObject::connect(&watch, &JobWatch::jobChanged, link,
                     [link](const Job& job) { link->setVisible(job.spec.tensorboard.value_or(false)); });
    return link;
}

} // namespace

DetailsPane::DetailsPane(ServerSession& server)
    : m_watch(new JobWatch(server, this)), m_logs(new LogsTab(*m_watch)), m_terminal(new TerminalTab(*m_watch))
{
    setProperty("look", "card");
    auto* overview = new OverviewTab(*m_watch);
    auto* events = new EventsTab(*m_watch);
    auto* checkpoints = new CheckpointsTab(*m_watch);
    auto* pages = new QStackedWidget;
    const QList<std::pair<QString, QWidget*>> tabs{{tr("Overview"), overview},
                                                   {tr("Event history"), events},
                                                   {tr("CPU and GPU"), new MetricsTab(*m_watch)},
                                                   {tr("Curves"), new CurvesTab(*m_watch)},
                                                   {tr("Logs"), m_logs},
                                                   {tr("Files"), new FilesTab(*m_watch)},
                                                   {tr("Terminal"), m_terminal},
                                                   {tr("Checkpoints"), checkpoints},
                                                   {tr("Results"), new ResultsTab(*m_watch)},
                                                   {tr("Webhooks"), new WebhooksTab(*m_watch)}};
    for (const auto& [title, page] : tabs) {
        const int index = m_tabs->addTab(title);
        const QKeySequence keys(Qt::CTRL | static_cast<Qt::Key>(Qt::Key_0 + (index + 1) % 10));
        m_tabs->setTabToolTip(index, keys.toString(QKeySequence::NativeText));
        auto* shortcut = new QShortcut(keys, this, this, [this, index] {
            if (m_tabs->isTabVisible(index))
                m_tabs->setCurrentIndex(index);
        });
        shortcut->setWhatsThis(title);
        pages->addWidget(page);
    }
    m_tabs->setAccessibleName(tr("Details"));
    m_tabs->setDrawBase(false);
    m_tabs->setExpanding(false);
    m_tabs->setUsesScrollButtons(false);
    m_tabs->setElideMode(Qt::ElideRight);

    QLayout* heading = padded(
        column({row({m_name, m_status, {m_brief, 1}}, 10), row({m_tabs, stretch, makeTensorBoardLink(*m_watch)})}, 2),
        {space::l, space::m, space::l, 0});
    addWidget(m_placeholder);
    addWidget(panel(column({heading, rule(), {pages, 1}}, 0)));

    connect(m_tabs, &QTabBar::currentChanged, pages, &QStackedWidget::setCurrentIndex);
    connect(overview, &OverviewTab::logRequested, this, [this] { showTab(Tab::Logs); });
    connect(events, &EventsTab::logLineRequested, this, [this](const JobEvent& event) {
        showTab(Tab::Logs);
        m_logs->showLine(event.attempt, event.task, event.line.value_or(1));
    });
    connect(checkpoints, &CheckpointsTab::copyRequested, this, &DetailsPane::copyRequested);
    connect(m_watch, &JobWatch::jobChanged, this, [this](const Job& job) {
        constexpr int webhooks = static_cast<int>(Tab::Webhooks);
        if (job.spec.receivers().isEmpty() && m_tabs->currentIndex() == webhooks)
            showTab(Tab::Overview);
        if (m_tabs->isTabVisible(webhooks) == job.spec.receivers().isEmpty())
            m_tabs->setTabVisible(webhooks, !job.spec.receivers().isEmpty());
    });
    offerWhileLive(m_compare, m_watch->server());
    connect(m_compare, &QPushButton::clicked, this, &DetailsPane::compareRequested);
    showSelection({});
}

void DetailsPane::showSelection(const JobSelection& jobs)
{
    const bool isLive = m_watch->server().isLive();
    m_watch->follow(jobs.size() == 1 ? jobs.first().id : QString());
    m_compare->setVisible(jobs.size() > 1);
    if (jobs.size() != 1) {
        m_placeholder->setMessage("list", tr("%L1 jobs selected").arg(jobs.size()),
                                  tr("Activate, Run again, Stop and Delete apply to all of them that they can."));
        setCurrentIndex(0);
        return;
    }
    const JobSummary job = jobs.first();
    QStringList brief{job.project, job.environment, describeResources(job.resources, job.gpuType)};
    if (job.taskCount > 1)
        brief.insert(2, tr("%L1 tasks").arg(job.taskCount));
    if (job.external)
        brief[1] = tr("started with sbatch");
    if (job.cluster != localCluster)
        brief << (job.schedulerId.isEmpty() ? job.cluster : tr("%1, Slurm job %2").arg(job.cluster, job.schedulerId));
    if (job.attempt > 1)
        brief << tr("attempt %1").arg(job.attempt);
    m_name->setText(job.name);
    m_status->setPill(Pill::of(job.status, !isLive || job.stale));
    m_brief->setText(brief.join(" · "));
    m_placeholder->setMessage("alert", tr("Waiting for the server"), tr("This job's details appear once it is back."));
    setCurrentIndex(isLive || m_watch->job() ? 1 : 0);
}

void DetailsPane::openTerminal()
{
    showTab(Tab::Terminal);
    m_terminal->connectToJob();
}

bool DetailsPane::takeSearchKey()
{
    const bool isInLog = m_logs->isVisible() && isAncestorOf(QApplication::focusWidget());
    if (isInLog)
        m_logs->focusSearch();
    return isInLog;
}

} // namespace ty::ui
