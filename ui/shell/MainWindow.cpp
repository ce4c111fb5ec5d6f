#include "ui/shell/MainWindow.h"

#include "models/client/Placement.h"
#include "models/items/EndNotices.h"
#include "ui/access/AccessPage.h"
#include "ui/clusters/ClusterBanner.h"
#include "ui/curves/ComparePage.h"
#include "ui/forms/ItemPicker.h"
#include "ui/jobs/JobsPage.h"
#include "ui/library/ItemCard.h"
#include "ui/library/ItemDialog.h"
#include "ui/library/LibraryPage.h"
#include "ui/queue/ClusterNodesPage.h"
#include "ui/queue/QueuePage.h"
#include "ui/shell/Sidebar.h"
#include "ui/theme/Icons.h"
#include "ui/usage/UsagePage.h"
#include "ui/viewers/ViewersPage.h"
#include "ui/widgets/Layout.h"
#include "ui/wizard/WizardPage.h"

#include <QActionGroup>
#include <QDesktopServices>
#include <QDropEvent>
#include <QMimeData>
#include <QScreen>

namespace ty::ui {

MainWindow::MainWindow(LiveServer& server, QSettings& settings, bool systemIsDark)
    : m_server(server), m_settings(settings), m_systemIsDark(systemIsDark), m_jobs(new JobSet(this)),
      m_showJobs(new QAction(icon("list", Ink::Muted), tr("Trainings"), this)),
      m_showWizard(new QAction(icon("plus", Ink::Muted), tr("New training"), this)),
      m_newTraining(new QAction(icon("plus", Ink::OnAccent), tr("New training"), this))
{
    applyAppearance();
    setWindowTitle(server.isRemote() ? tr("%1 – Trainyard").arg(server.placeName()) : "Trainyard");
    setWindowIcon(QIcon(":/icons/trainyard.svg"));
    m_newTraining->setShortcut(QKeySequence::New);
    m_showJobs->setShortcut(Qt::CTRL | Qt::Key_L);
    m_showJobs->setToolTip(m_showJobs->shortcut().toString(QKeySequence::NativeText));
    addActions({m_newTraining, m_showJobs});
    setAcceptDrops(true);

    m_connection = new Banner(tr("Connect now"));
    m_signIn = new Banner(tr("Sign in"));
    m_switcher =
        new ItemPicker({.label = tr("Project to show"), .hint = tr("All projects"), .items = LibraryKind::Project},
                       ItemDialog::contextFor(server, [] { return QString(); }));
    auto* sidebar = new Sidebar(server, m_switcher, addPages(), makeMenu());
    setCentralWidget(
        panel(row({sidebar,
                   {padded(column({m_connection, m_signIn, makeClusterBanner(server, *m_jobs), {m_pages, 1}}, space::m),
                           {space::xl, space::l, space::xl, space::l}),
                    1}},
                  0)));
    connectPages();
    followServer();
    setProject(settings.value("window/project").toString());
    showPage(m_jobsPage);

    if (!restoreGeometry(settings.value("window/geometry").toByteArray()))
        resize(QSize(1360, 860).boundedTo(screen()->availableSize() - QSize(8, 48))); // Room for the frame.
    m_jobsPage->restoreLayout(settings);
}

QList<QAction*> MainWindow::addPages()
{
    m_jobsPage = new JobsPage(m_server, *m_jobs, m_newTraining);
    m_wizard = new WizardPage(m_server);
    m_pages = new QStackedWidget;
    m_pages->addWidget(m_jobsPage);
    m_pages->addWidget(m_wizard);
    m_pageActions = {{m_jobsPage, m_showJobs}, {m_wizard, m_showWizard}};

    m_compare = new ComparePage(m_server);
    m_queue = new QueuePage(m_server);
    m_usage = new UsagePage(m_server);
    QWidget* nodes = makeNodesPages(m_server, this, [this](const QString& id) { showJob(id); });
    QAction* showQueue = addPage(m_queue, "queue", tr("Queue"));
    connect(&m_server, &LiveServer::machineChanged, showQueue,
            [this, showQueue] { showQueue->setData(m_server.info().machine.waitingJobs); });
    QList<QAction*> links{m_showJobs,
                          m_showWizard,
                          showQueue,
                          addPage(m_compare, "compare", tr("Compare")),
                          addPage(new ViewersPage(m_server), "external", tr("Viewers")),
                          addPage(nodes, "server", tr("Nodes"))};
    const auto addSection = [&](const QString& title, const QList<LibraryKind>& kinds) {
        links.emplace_back(new QAction(title, this))->setSeparator(true);
        for (const LibraryKind kind : kinds)
            links << addLibraryPage(kind);
    };
    using enum LibraryKind;
    addSection(tr("Library"), {Template, Environment, Compute, Data, Credential});
    addSection(tr("Admin"), {Project, Cluster});
    links << addPage(m_usage, "gauge", tr("Usage")) << addPage(makeAccessPage(m_server), "shield", tr("Access"));
    auto* group = new QActionGroup(this);
    for (QAction* action : std::as_const(m_pageActions))
        group->addAction(action)->setCheckable(true);
    return links;
}

QAction* MainWindow::addPage(QWidget* page, const QString& iconName, const QString& title)
{
    auto* action = new QAction(icon(iconName, Ink::Muted), title, this);
    m_pages->addWidget(page);
    m_pageActions.insert(page, action);
    connect(action, &QAction::triggered, this, [this, page] { showPage(page); });
    return action;
}

QAction* MainWindow::addLibraryPage(LibraryKind kind)
{
    auto* page = new LibraryPage(m_server, kind);
    m_libraryPages.insert(kind, page);
    connect(page, &LibraryPage::itemRequested, this, &MainWindow::showItem);
    connect(page, &LibraryPage::jobRequested, this, &MainWindow::showJob);
    connect(page, &LibraryPage::trainingRequested, this, [this](const LibraryItem& item) {
        showPage(m_wizard);
        m_wizard->startWith(item);
    });
    return addPage(page, iconNameOf(kind), kind == LibraryKind::Compute ? tr("Compute") : label(kind));
}

void MainWindow::connectPages()
{
    connect(m_switcher, &ItemPicker::picked, this, [this] { setProject(m_switcher->name()); });
    connect(m_showJobs, &QAction::triggered, this, [this] { showPage(m_jobsPage); });
    connect(m_showWizard, &QAction::triggered, m_newTraining, &QAction::trigger);
    connect(m_newTraining, &QAction::triggered, this, [this] {
        showPage(m_wizard);
        m_wizard->startNew();
    });
    connect(m_jobsPage, &JobsPage::compareRequested, this, [this](QList<JobSummary> jobs) {
        std::ranges::sort(jobs, {}, &JobSummary::createdAt);
        showPage(m_compare);
        m_compare->compare(jobs);
    });
    connect(m_compare, &ComparePage::jobRequested, this, &MainWindow::showJob);
    connect(m_queue, &LivePage::jobRequested, this, &MainWindow::showJob);
    connect(m_usage, &UsagePage::jobRequested, this, &MainWindow::showJob);
    connect(m_jobsPage, &JobsPage::projectRequested, this, &MainWindow::setProject);
    connect(m_jobsPage, &JobsPage::copyRequested, this, [this](const JobSpec& spec) {
        showPage(m_wizard);
        m_wizard->startFrom(spec);
    });
    connect(m_wizard, &WizardPage::cancelled, m_showJobs, &QAction::trigger);
    connect(m_wizard, &WizardPage::created, this, [this](const Job& job) {
        showPage(m_jobsPage);
        m_jobsPage->showNewJob(job);
    });
}

void MainWindow::setProject(const QString& project)
{
    m_settings.setValue("window/project", project);
    m_jobsPage->setProject(project);
    m_wizard->setProject(project);
    m_queue->setProject(project);
    m_usage->setProject(project);
    for (LibraryPage* page : std::as_const(m_libraryPages))
        page->setProject(project);
    m_switcher->setName(project);
}

void MainWindow::showJob(const QString& id)
{
    showPage(m_jobsPage);
    if (!id.isEmpty())
        m_jobsPage->showJob(id);
}

void MainWindow::showItem(const ItemKey& key)
{
    if (!key.project.isEmpty() && !m_switcher->name().isEmpty())
        setProject(key.project);
    showPage(m_libraryPages[key.kind]);
    m_libraryPages[key.kind]->select(key);
}

void MainWindow::followServer()
{
    connect(&m_server, &LiveServer::snapshotBegan, m_jobs, &JobSet::beginSnapshot);
    connect(&m_server, &LiveServer::snapshotGrew, m_jobs, &JobSet::addPage);
    connect(&m_server, &LiveServer::snapshotEnded, m_jobs, &JobSet::endSnapshot);
    connect(&m_server, &LiveServer::jobChanged, m_jobs, &JobSet::put);
    connect(&m_server, &LiveServer::jobDeleted, m_jobs, &JobSet::remove);
    connect(&m_server, &LiveServer::stateChanged, this, &MainWindow::showConnection);
    connect(&m_server, &LiveServer::libraryChanged, this, [this] {
        if (!m_switcher->name().isEmpty() && !m_server.library().find(LibraryKind::Project, m_switcher->name()))
            setProject({});
        // Only once, so that it stays hidden if the user hides it again.
        if (!clusterNames(m_server.library()).isEmpty() && !m_settings.value("window/hasShownClusters").toBool()) {
            m_settings.setValue("window/hasShownClusters", true);
            m_jobsPage->showClusterColumn();
            m_jobsPage->saveLayout(m_settings);
        }
    });
    connect(&m_server, &LiveServer::rightsChanged, this, &MainWindow::showConnection);
    connect(m_signIn, &Banner::actionClicked, this, &MainWindow::signInRequested);
    connect(m_connection, &Banner::actionClicked, &m_server, &LiveServer::connectNow);
    connect(new EndNotices(m_server, this), &EndNotices::ended, this,
            [this](const QString& id, const QString& title, const QString& detail) {
                if (m_settings.value("window/notifies", true).toBool())
                    emit jobEnded(id, title, detail);
            });
    auto* clock = new QTimer(this);
    connect(clock, &QTimer::timeout, this, [this] {
        if (m_server.isLive())
            m_jobs->setClock(now());
    });
    clock->start(std::chrono::seconds(1));
    showConnection();
}

QMenu* MainWindow::makeMenu()
{
    auto* menu = new QMenu(this);
    connect(menu, &QMenu::aboutToShow, this, [this, menu] {
        qDeleteAll(menu->findChildren<QActionGroup*>());
        menu->clear();
        emit menuOpening(menu);
        fillMenu(menu);
    });
    addAction(tr("Quit (trainings go on)"), Qt::CTRL | Qt::Key_Q, this, &QWidget::close)->setObjectName("quit");
    return menu;
}

void MainWindow::fillMenu(QMenu* menu)
{
    menu->addSeparator();
    auto* appearances = new QActionGroup(menu);
    for (const auto& [key, text] :
         {std::pair("system", tr("Follow the system")), {"light", tr("Light")}, {"dark", tr("Dark")}}) {
        QAction* action = menu->addAction(text, this, [this, value = QString(key)] {
            m_settings.setValue("window/appearance", value);
            applyAppearance();
        });
        appearances->addAction(action)->setCheckable(true);
        action->setChecked(m_settings.value("window/appearance", "system") == key);
    }
    menu->addSeparator();
    QAction* notifies = menu->addAction(tr("Notify me when a training ends"), this,
                                        [this](bool on) { m_settings.setValue("window/notifies", on); });
    notifies->setCheckable(true);
    notifies->setChecked(m_settings.value("window/notifies", true).toBool());
    if (const ServerLocator& locator = m_server.api().locator(); locator.isPersonal())
        menu->addAction(tr("Open the data folder"), this,
                        [folder = locator.data.path] { QDesktopServices::openUrl(QUrl::fromLocalFile(folder)); });
    menu->addAction(findChild<QAction*>("quit", Qt::FindDirectChildrenOnly));
}

void MainWindow::setSystemDark(bool dark)
{
    m_systemIsDark = dark;
    applyAppearance();
}

void MainWindow::applyAppearance()
{
    const QString appearance = m_settings.value("window/appearance").toString();
    theme::apply(appearance == "dark" || (appearance != "light" && m_systemIsDark));
}

void MainWindow::showConnection()
{
    // The wizard needs the library, which stays once it has come.
    const bool hasLibrary = !m_server.library().items.isEmpty();
    const std::optional<QString> why = hasLibrary ? m_server.member().whyNotWork() : tr("The server is not connected.");
    for (QAction* action : {m_newTraining, m_showWizard}) {
        action->setEnabled(!why);
        action->setToolTip(why.value_or(m_newTraining->shortcut().toString(QKeySequence::NativeText)));
    }
    const QString shown =
        hasLibrary ? ' ' + tr("Running trainings go on, and this shows what was last known.") : QString();
    m_server.state() == LiveServer::State::SignedOut ? m_signIn->announce(m_server.problem() + shown, Ink::Warning)
                                                     : m_signIn->hide();
    if (m_server.state() == LiveServer::State::Lost)
        m_connection->announce(m_server.problem() + shown + ' ' + tr("Reconnecting…"), Ink::Warning);
    else if (m_server.state() == LiveServer::State::Stopped)
        m_connection->announce(m_server.problem() + shown, Ink::Warning);
    else
        m_connection->hide();
}

void MainWindow::showPage(QWidget* page)
{
    m_pages->setCurrentWidget(page);
    m_pageActions[page]->setChecked(true);
    page->setFocus();
}

void MainWindow::dragEnterEvent(QDragEnterEvent* event)
{
    const QList<QUrl> urls = event->mimeData()->urls();
    if (urls.size() == 1 && urls.first().isLocalFile() && m_newTraining->isEnabled()) {
        event->setDropAction(Qt::CopyAction);
        event->accept();
    }
}

void MainWindow::dropEvent(QDropEvent* event)
{
    event->setDropAction(Qt::CopyAction);
    event->accept();
    m_newTraining->trigger();
    m_wizard->openJobFile(event->mimeData()->urls().value(0).toLocalFile());
}

void MainWindow::hideEvent(QHideEvent* event)
{
    if (!event->spontaneous())
        emit hidden();
}

void MainWindow::closeEvent(QCloseEvent* event)
{
    m_settings.setValue("window/geometry", saveGeometry());
    m_jobsPage->saveLayout(m_settings);
    QMainWindow::closeEvent(event);
}

} // namespace ty::ui
