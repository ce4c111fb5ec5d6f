#include "ui/pages/jobs/JobsPage.h"

#include "models/client/session/JobLink.h"
#include "models/client/transfer/Submit.h"
#include "models/core/Text.h"
#include "models/document/FieldErrors.h"
#include "models/presentation/Csv.h"
#include "ui/pages/common/Saving.h"
#include "ui/pages/jobs/TrashList.h"
#include "ui/pages/queue/PausedBanner.h"
#include "ui/theme/Icons.h"
#include "ui/widgets/Dialogs.h"
#include "ui/widgets/Layout.h"

#include <QDir>
#include <QFileInfo>
#include <QHeaderView>

namespace ty::ui {
namespace {

/// The first status of each names its filter. The empty one is All.
const QList<QList<JobStatus>>& statusFilters()
{
    static const QList<QList<JobStatus>> filters{
        {},
        {JobStatus::Running, JobStatus::Preparing, JobStatus::Paused, JobStatus::Stopping},
        {JobStatus::Queued},
        {JobStatus::Completed},
        {JobStatus::Failed},
        {JobStatus::Stopped}};
    return filters;
}

/// It comes from a Debian package, which the portable archive cannot count on.
bool hasExampleData(const ServerSession& server)
{
    const LibraryItem* data = server.library().find(LibraryKind::Data, "fashion-mnist");
    return data && (server.isRemote() || QFileInfo::exists(data->spec.dataSources().value(0).path));
}

} // namespace

JobsPage::JobsPage(ServerSession& server, JobSet& jobs, QAction* newJob)
    : m_server(server), m_jobs(jobs), m_rows(new JobListModel(jobs, this)), m_actions(new JobActions(server, this)),
      m_table(new JobTable(*m_rows, server.isRemote())), m_details(new DetailsPane(server)),
      m_statuses(new ChoiceRow(QStringList(statusFilters().size(), QString()), ButtonKind::Filter)),
      m_new(makeButton(newJob, ButtonKind::Primary))
{
    m_list->setMinimumHeight(110);
    m_details->setMinimumHeight(250);
    m_splitter->addWidget(m_list);
    m_splitter->addWidget(m_details);
    m_splitter->setChildrenCollapsible(false);
    m_splitter->setHandleWidth(space::m);
    m_splitter->setSizes({3500, 6500});

    m_toggleDetails->setIcon(icon("details", ColorRole::Muted));
    m_toggleDetails->setShortcut(Qt::CTRL | Qt::Key_I);
    addActions({m_exportList, m_toggleDetails});
    m_exportList->setIcon(icon("download", ColorRole::Muted));
    attachMenu(m_columns, m_table->columnMenu());
    m_toolBar = makeToolBar();
    m_search->setToolTip(tr("By name, description, project, owner, cluster, status or cause of failure (Ctrl+F)"));
    setLayout(column({row({makePageTitle(tr("Jobs")), gap(space::s), m_statuses, stretch, {m_search, 20}, m_new}),
                      m_toolBar,
                      new PausedBanner(server),
                      m_notice,
                      {m_splitter, 1}},
                     space::m));

    setMinimumWidth(720);

    connect(m_ownCode, &QPushButton::clicked, newJob, &QAction::trigger);
    connectControls();
    connectModels();
    showCounts();
    setDetailsShown(false);
}

QWidget* JobsPage::makeToolBar()
{
    const auto menuButton = [this](const QString& name, const QString& iconName, const QList<QAction*>& actions) {
        QPushButton* button = makeButton(name, ButtonKind::Icon, iconName);
        attachMenu(button, new QMenu(this));
        button->menu()->setToolTipsVisible(true);
        button->menu()->addActions(actions);
        return button;
    };
    QBoxLayout* tools = row({makeStartButtons()}, 6);
    for (QAction* action : m_actions->all()) {
        if (action == m_actions->activation() || action == m_actions->repetition())
            continue;
        QPushButton* button = makeButton(action);
        if (action == m_actions->connections().first())
            tools->addLayout(
                row({button, menuButton(tr("Other ways to connect"), "down", m_actions->connections())}, 0));
        else
            tools->addWidget(button);
        if (m_actions->extras().contains(action))
            m_extras << button;
    }
    QPushButton* more =
        menuButton(tr("More"), "dots",
                   QList{m_actions->repetition()} + m_actions->extras() + m_actions->folders()
                       + m_actions->connections().last(1) + m_actions->reuses() + QList{m_exportList, m_showTrash});
    return panel(row({{tools, 0}, more, {m_selected, 1}, m_columns, makeButton(m_toggleDetails, ButtonKind::Icon)}, 6));
}

/// Run again takes the place of Activate where only it applies, as for a completed job.
QWidget* JobsPage::makeStartButtons()
{
    QPushButton* activate = makeButton(m_actions->activation());
    QPushButton* rerun = makeButton(m_actions->repetition());
    auto* place = new QStackedWidget; // As wide as the wider button, so that the other buttons never move.
    place->addWidget(activate);
    place->addWidget(rerun);
    place->setSizePolicy(QSizePolicy::Fixed, QSizePolicy::Fixed);
    const auto choose = [=, this] {
        const bool onlyRepeats = m_actions->repetition()->isEnabled() && !m_actions->activation()->isEnabled();
        place->setCurrentWidget(onlyRepeats ? rerun : activate);
    };
    for (const QAction* action : {m_actions->activation(), m_actions->repetition()})
        connect(action, &QAction::enabledChanged, place, choose);
    return place;
}

void JobsPage::openRow(const QModelIndex& index)
{
    if (m_rows->jobAt(index).isSweep())
        emit compareRequested(m_rows->selectionOf({index.siblingAtColumn(0), index.siblingAtColumn(0)}).jobs());
    else
        setDetailsShown(true);
}

void JobsPage::connectControls()
{
    connect(m_search, &QLineEdit::textChanged, this, [this](const QString& text) {
        m_rows->setQuery(JobLink::parse(text.trimmed()).value_or(JobLink{text}).id);
    });
    connect(m_statuses, &ChoiceRow::chosen, this, [this](int index) { m_rows->setStatuses(statusFilters()[index]); });

    connect(m_exportList, &QAction::triggered, this, [this] {
        choosePath(this, tr("Export the list"), PathKind::NewFile, QDir::home().filePath("jobs.csv"),
                   [this](const QString& path) { exportCsv(path); });
    });
    connect(m_clearFilters, &QPushButton::clicked, this, &JobsPage::clearFilters);
    connect(m_example, &QPushButton::clicked, this, &JobsPage::trainExample);
    connect(m_toggleDetails, &QAction::triggered, this, [this] {
        const bool shown = m_details->isHidden();
        if (shown && !m_table->selectionModel()->hasSelection())
            m_table->selectRow(0);
        setDetailsShown(shown);
    });
    connect(m_table, &RowTable::linkClicked, this, &JobsPage::openRow);
    connect(m_table, &RowTable::opened, this, &JobsPage::openRow);
    connectActions();
    addAction(tr("Search"), QKeySequence::Find, this, [this] {
        if (m_details->takeSearchKey())
            return;
        m_search->setFocus();
        m_search->selectAll();
    });
}

void JobsPage::connectActions()
{
    const auto compare = [this] { emit compareRequested(m_table->selection().jobs()); };
    connect(m_actions, &JobActions::compareRequested, this, compare);
    connect(m_details, &DetailsPane::compareRequested, this, compare);
    connect(m_actions, &JobActions::copyRequested, this, &JobsPage::copyRequested);
    connect(m_details, &DetailsPane::copyRequested, this, &JobsPage::copyRequested);
    connect(m_actions, &JobActions::failed, this, [this](const QString& message) { m_notice->announce(message); });
    connect(m_actions, &JobActions::warned, this,
            [this](const QString& message) { m_notice->announce(message, ColorRole::Warning); });
    connect(m_actions, &JobActions::reported, m_notice, &Banner::report);
    connect(m_actions, &JobActions::connectRequested, this, [this] {
        setDetailsShown(true);
        m_details->openTerminal();
    });
    connect(m_actions, &JobActions::created, this, &JobsPage::showNewJob);
    connect(m_actions, &JobActions::deleted, this, [this](const QString& news, const QStringList& ids) {
        m_notice->offerUndo(news, [this, ids] { m_actions->restore(ids); });
    });
    m_showTrash->setWhatsThis(tr("Restore deleted jobs"));
    connect(m_showTrash, &QAction::triggered, this, [this] {
        m_notice->hide(); // Its Undo would be out of date after a change in the trash.
        TrashList::open(this, m_server, m_project);
    });

    auto* menu = new QMenu(this);
    menu->setToolTipsVisible(true);
    menu->addActions(m_actions->all());
    menu->addSeparator();
    menu->addActions(m_actions->connections().sliced(1));
    menu->addActions(m_actions->folders());
    menu->addActions(m_actions->reuses());
    menu->addSeparator();
    menu->addAction(m_toggleDetails);
    m_table->setContextMenuPolicy(Qt::CustomContextMenu);
    connect(m_table, &QWidget::customContextMenuRequested, this,
            [this, menu](QPoint at) { menu->popup(m_table->viewport()->mapToGlobal(at)); });
}

void JobsPage::connectModels()
{
    connect(&m_jobs, &JobSet::countsChanged, this, &JobsPage::showCounts);
    connect(&m_jobs, &JobSet::countsChanged, this, &JobsPage::followSelection);
    connect(m_rows, &QAbstractItemModel::rowsInserted, this, &JobsPage::showListOrPlaceholder);
    connect(m_rows, &QAbstractItemModel::rowsRemoved, this, &JobsPage::showListOrPlaceholder);
    connect(m_table->selectionModel(), &QItemSelectionModel::selectionChanged, this, &JobsPage::showSelection);

    connect(m_rows, &QAbstractItemModel::rowsRemoved, this, &JobsPage::followSelection);
    connect(m_rows, &JobListModel::arranged, this, &JobsPage::followSelection);
    m_selectionRest.setSingleShot(true);
    m_selectionRest.callOnTimeout(this, &JobsPage::showSelection);
    connect(&m_server, &ServerSession::rightsChanged, this, &JobsPage::showListOrPlaceholder);
    connect(&m_server, &ServerSession::libraryChanged, this, &JobsPage::showListOrPlaceholder);
    connect(&m_server, &ServerSession::stateChanged, this, [this] {
        m_hasLoaded |= m_server.isLive();
        m_table->setStale(!m_server.isLive());
        showListOrPlaceholder();
        showSelection();
    });
}

void JobsPage::showCounts()
{
    for (int i = 0; i < statusFilters().size(); ++i) {
        const QList<JobStatus>& statuses = statusFilters()[i];
        const int count = m_jobs.count(statuses, m_project);
        const QString name = statuses.isEmpty() ? tr("All") : label(statuses.first());
        m_statuses->button(i)->setText(count > 0 ? QString("%1 %L2").arg(name).arg(count) : name);
        m_statuses->button(i)->setAccessibleName(name);
    }
    showListOrPlaceholder();
}

void JobsPage::showListOrPlaceholder()
{
    const bool hasJobs = m_jobs.count({}, m_project) > 0;
    const std::optional<QString> whyIdle = m_server.member().whyNotWork();
    const bool invites = !hasJobs && m_hasLoaded && !whyIdle;
    const bool hasExample = invites && hasExampleData(m_server);
    if (hasJobs)
        m_placeholder->setMessage({}, tr("No jobs match"), tr("The search or the status filter hides them all."));
    else if (invites)
        m_placeholder->setMessage(
            "chart", m_jobs.count({}) > 0 ? tr("No jobs in this project yet") : tr("Train your first model"),
            hasExample ? tr("The built-in example trains an image classifier in under a minute. Or bring your own "
                            "script: it needs no changes.")
                       : tr("Bring your own script: it needs no changes."));
    else if (m_hasLoaded)
        m_placeholder->setMessage("chart", tr("No jobs to show"), whyIdle.value_or(QString()));
    else if (m_server.state() == ServerSession::State::SignedOut)
        m_placeholder->setMessage("key", tr("Not signed in"),
                                  tr("The jobs of your projects appear here once you are."));
    else if (m_server.state() == ServerSession::State::Connecting)
        m_placeholder->setMessage("dots", tr("Starting…"));
    else
        m_placeholder->setMessage("alert", tr("No connection to the server"),
                                  tr("Your jobs appear here once it answers."));
    m_example->setVisible(hasExample);
    if (invites)
        restyle(m_ownCode, "kind", keyOf(hasExample ? ButtonKind::Plain : ButtonKind::Primary));
    m_example->setEnabled(m_server.isLive());
    m_ownCode->setVisible(invites);
    m_clearFilters->setVisible(hasJobs);
    for (QWidget* widget : std::initializer_list<QWidget*>{m_toolBar, m_statuses, m_search})
        widget->setVisible(hasJobs);
    // In a narrow window these two give way. The side bar and the header's menu do the same things.
    for (QWidget* widget : {m_new, m_columns})
        widget->setVisible(hasJobs && width() >= 860);
    for (QWidget* widget : std::as_const(m_extras))
        widget->setVisible(width() >= 1000); // They are under More too.

    m_list->setCurrentIndex(m_rows->rowCount() > 0 ? 1 : 0);
    setFocusProxy(m_rows->rowCount() > 0 ? m_table : nullptr);
}

/// Jobs change up to forty times a second, and thousands of selected ones are not read that often.
void JobsPage::followSelection()
{
    if (!m_isSelectionLarge)
        showSelection();
    else if (!m_selectionRest.isActive())
        m_selectionRest.start(std::chrono::milliseconds(250));
}

void JobsPage::showSelection()
{
    const JobSelection selected = m_table->selection();
    m_isSelectionLarge = selected.size() > 2000;
    m_selected->setText(selected.size() > 1 ? tr("%L1 selected").arg(selected.size()) : QString());
    m_details->setVisible(m_wantsDetails && !selected.isEmpty());
    m_rows->keep(selected);
    m_actions->setSelection(selected);
    offerVerb(m_showTrash, m_server, tr("See and restore deleted jobs"), std::nullopt);
    m_details->showSelection(m_wantsDetails ? selected : JobSelection());
    m_toggleDetails->setText(m_details->isHidden() ? tr("Show details") : tr("Hide details"));
    m_toggleDetails->setToolTip(QString("%1 (%2)").arg(m_toggleDetails->text(),
                                                       m_toggleDetails->shortcut().toString(QKeySequence::NativeText)));
}

void JobsPage::setDetailsShown(bool shown)
{
    m_wantsDetails = shown;

    showListOrPlaceholder();
    showSelection();
    QTimer::singleShot(0, m_table, &JobTable::showSelectionOrTop);
}

void JobsPage::clearFilters()
{
    m_search->clear();
    m_statuses->setCurrent(0);
    m_rows->setStatuses({});
}

/// The jobs that the filter lets through, in the list's order, and also those of a sweep that is closed.
void JobsPage::exportCsv(const QString& path)
{
    const auto list = [shelf = m_jobs.shelf(), arrangement = m_rows->arrangement(), at = m_jobs.clock()] {
        JobArrangement whole = arrangement;
        whole.openSweeps = {shelf.sweeps.keyBegin(), shelf.sweeps.keyEnd()};
        QList<const JobSummary*> jobs;
        for (const int slot : whole.arrange(shelf, at, false)) {
            if (!shelf.at(slot).isSweep())
                jobs << &shelf.at(slot);
        }
        return jobsCsv(jobs, at);
    };
    saveInBackground(this, path, list, tr("The list is saved as %1."), std::bind_front(&Banner::report, m_notice));
}

void JobsPage::showNewJob(const Job& job)
{
    m_jobs.settle();
    if (!m_jobs.find(job.id)) // Otherwise the change stream was quicker, and knows better.
        m_jobs.put(job.summary());
    showJob(job.group.isEmpty() ? job.id : job.group);
    const bool takesTime =
        job.spec.isInContainer() || std::ranges::any_of(job.spec.dataSources(), &DataSource::isRemote);
    const auto tab =
        job.status() == JobStatus::Queued || takesTime ? DetailsPane::Tab::Overview : DetailsPane::Tab::Logs;
    m_rows->whenArranged(this, [this, tab] { m_details->showTab(tab); });
}

void JobsPage::showJob(const QString& id)
{
    m_jobs.settle();
    QObject* wait = m_awaitedJob.next();
    if (!m_jobs.find(id) && !m_jobs.isWhole()) {
        connect(&m_jobs, &JobSet::countsChanged, wait, [this, id] { showJob(id); }, Qt::QueuedConnection);
        return;
    }
    if (!m_jobs.find(id)) {
        announce(tr("There is no job with the id %1. It has been deleted, or is not in a project of yours.").arg(id));
        return;
    }
    const JobSummary job = *m_jobs.find(id);
    if (!m_project.isEmpty() && job.project != m_project)
        emit projectRequested(job.project);
    clearFilters();
    if (!job.group.isEmpty())
        m_rows->setOpen(job.group, true);
    m_notice->hide();
    m_rows->whenArranged(this, [this, id] {
        m_table->selectionModel()->setCurrentIndex(m_rows->indexOf(id),
                                                   QItemSelectionModel::ClearAndSelect | QItemSelectionModel::Rows);
        setDetailsShown(m_table->selection().sweeps().isEmpty());
        m_table->setFocus();
    });
}

void JobsPage::setProject(const QString& project)
{
    m_project = project;
    m_rows->setProject(project);
    showCounts();
}

void JobsPage::trainExample()
{
    m_example->setEnabled(false);
    submitUnderFreeName(m_server.api(),
                        {.name = "fashion-mnist", .project = m_project, .templateName = "fashion-mnist"})
        .then(this, [this](const Result<Job>& job) {
            showListOrPlaceholder();
            if (job) {
                showNewJob(*job);
                return;
            }
            const bool lacksPackage = std::ranges::any_of(job.error().fields, [](const FieldError& error) {
                return isAtOrBelow(error.field, "data") || isAtOrBelow(error.field, "environment");
            });
            m_notice->announce(joined(
                {tr("The example could not start."), messagesOrText(job.error()),
                 lacksPackage ? tr("It needs the packages dataset-fashion-mnist and python3-numpy.") : QString()},
                " "));
        });
}

/// In place of the time of creation, by which the rows are in order anyway, if there is no room for both.
void JobsPage::showClusterColumn()
{
    m_table->showColumn(JobListModel::Cluster);
    m_table->setColumnWidth(JobListModel::Cluster, 76);
    if (window()->width() < 1400)
        m_table->hideColumn(JobListModel::Created);
}

void JobsPage::saveLayout(QSettings& settings) const
{
    settings.setValue(m_server.isRemote() ? "jobs/teamColumns" : "jobs/columns",
                      m_table->horizontalHeader()->saveState());
    settings.setValue("jobs/showsDetails", m_wantsDetails);
    if (!m_details->isHidden())
        settings.setValue("jobs/split", m_splitter->saveState());
}

void JobsPage::restoreLayout(const QSettings& settings)
{
    QHeaderView* header = m_table->horizontalHeader();
    if (header->restoreState(settings.value(m_server.isRemote() ? "jobs/teamColumns" : "jobs/columns").toByteArray()))
        m_table->sortByColumn(header->sortIndicatorSection(), header->sortIndicatorOrder());
    m_splitter->restoreState(settings.value("jobs/split").toByteArray());
    setDetailsShown(settings.value("jobs/showsDetails").toBool());
}

} // namespace ty::ui
