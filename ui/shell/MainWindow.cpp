#include "ui/shell/MainWindow.h"

#include "models/client/transfer/Placement.h"
#include "models/core/Refusals.h"
#include "models/core/Text.h"
#include "models/viewmodels/jobs/EndNotices.h"
#include "ui/pages/access/AccessPage.h"
#include "ui/pages/clusters/ClusterBanner.h"
#include "ui/pages/common/ItemPicker.h"
#include "ui/pages/curves/ComparePage.h"
#include "ui/pages/jobs/ImportDialog.h"
#include "ui/pages/jobs/JobsPage.h"
#include "ui/pages/library/ItemCard.h"
#include "ui/pages/library/ItemDialog.h"
#include "ui/pages/library/LibraryPage.h"
#include "ui/pages/queue/NodesPage.h"
#include "ui/pages/queue/QueuePage.h"
#include "ui/pages/usage/UsagePage.h"
#include "ui/pages/viewers/ViewersPage.h"
#include "ui/pages/wizard/WizardPage.h"
#include "ui/shell/Commands.h"
#include "ui/shell/MenuBar.h"
#include "ui/shell/PageStack.h"
#include "ui/shell/Preferences.h"
#include "ui/shell/Sidebar.h"
#include "ui/theme/Icons.h"
#include "ui/widgets/Dialogs.h"
#include "ui/widgets/Layout.h"
#include "ui/widgets/Unfinished.h"

#include "models/core/Version.h"
#include <QActionGroup>
#include <QApplication>
#include <QDate>
#include <QDir>
#include <QDropEvent>
#include <QMimeData>
#include <QScreen>

namespace ty::ui {

MainWindow::MainWindow(ServerSession& server, QSettings& settings, bool systemIsDark)
    : m_server(server), m_settings(settings), m_systemIsDark(systemIsDark), m_jobs(new JobSet(this)),
      m_newJob(new QAction(icon("plus", ColorRole::OnAccent), tr("New job"), this))
{
    theme::prepare(Preferences{m_settings}.wantsDark(m_systemIsDark));
    setFont(QFont()); // The application's, which may have changed since this window was made.
    setWindowTitle(server.isRemote() ? tr("%1 – Trainyard").arg(server.placeName()) : "Trainyard");
    setWindowIcon(QIcon(":/icons/trainyard.svg"));
    m_newJob->setShortcut(QKeySequence::New);
    addAction(m_newJob);
    setAcceptDrops(true);

    m_connection = new Banner(tr("Connect now"));
    m_signIn = new Banner(tr("Sign in"));
    m_upgrade = new Banner;
    m_switcher =
        new ItemPicker({.label = tr("Project to show"), .hint = tr("All projects"), .items = LibraryKind::Project},
                       ItemDialog::contextFor(server, [] { return QString(); }));
    const QList<QAction*> pages = addPages();
    auto* servers = new QMenu(this);
    connect(servers, &QMenu::aboutToShow, this, [this, servers] { fillServerMenu(servers); });
    makeMenuBar(pages, servers);
    auto* sidebar = new Sidebar(server, m_switcher, pages, servers);
    setCentralWidget(
        panel(row({sidebar,
                   {padded(column({m_connection, m_signIn, m_upgrade, makeClusterBanner(server, *m_jobs), {m_pages, 1}},
                                  space::m),
                           {space::xl, space::l, space::xl, space::l}),
                    1}},
                  0)));
    connect(m_switcher, &ItemPicker::picked, this, [this] { setProject(m_switcher->name()); });
    connect(m_newJob, &QAction::triggered, m_showWizard, &QAction::trigger);
    setProject(settings.value("window/project").toString());
    m_jobsPage = m_pages->open<JobsPage>(m_showJobs);
    followServer();
    m_jobsPage->restoreLayout(settings);
    applyAppearance();
    if (!restoreGeometry(settings.value("window/geometry").toByteArray()))
        resize(QSize(1360, 860).boundedTo(screen()->availableSize() - QSize(8, 48))); // Room for the frame.
}

template <class Page>
Page* MainWindow::inProject(Page* page)
{
    page->setProject(m_project);
    connect(this, &MainWindow::projectChanged, page, &Page::setProject);
    return page;
}

template <class Page>
Page* MainWindow::withJobLinks(Page* page)
{
    connect(page, &Page::jobRequested, this, &MainWindow::showJob);
    return page;
}

QList<QAction*> MainWindow::addPages()
{
    m_pages = new PageStack;
    auto* cluster = new ShownCluster(m_server, this);
    m_showJobs = m_pages->add("list", tr("Jobs"), [this] { return makeJobsPage(); });
    m_showJobs->setShortcut(Qt::CTRL | Qt::Key_L);
    m_showJobs->setToolTip(m_showJobs->shortcut().toString(QKeySequence::NativeText));
    addAction(m_showJobs);
    m_showWizard = m_pages->add("plus", tr("New job"), [this] { return makeWizard(); });
    connect(m_showWizard, &QAction::triggered, this, [this] { showWizard()->startNew(); });
    QAction* showQueue = m_pages->add("queue", tr("Queue"), [this, cluster] {
        return withJobLinks(inProject(new QueuePage(m_server, *m_jobs, *cluster)));
    });
    connect(m_jobs, &JobSet::countsChanged, showQueue,
            [this, showQueue] { showQueue->setData(m_jobs->count({JobStatus::Queued})); });
    m_showComparison =
        m_pages->add("compare", tr("Compare"), [this] { return withJobLinks(new ComparePage(m_server)); });

    QList<QAction*> links{m_showJobs, m_showWizard, showQueue, m_showComparison};
    links << m_pages->add("external", tr("Viewers"), [this] { return new ViewersPage(m_server); });
    links << m_pages->add("server", tr("Nodes"), [this, cluster] {
        return makeNodesPages(m_server, *cluster, this, [this](const QString& id) { showJob(id); });
    });
    const auto addSection = [&](const QString& title, const QList<LibraryKind>& kinds) {
        links.emplace_back(new QAction(title, this))->setSeparator(true);
        for (const LibraryKind kind : kinds) {
            m_showLibrary[kind] =
                m_pages->add(iconNameOf(kind), kind == LibraryKind::Compute ? tr("Compute") : label(kind),
                             [this, kind] { return makeLibraryPage(kind); });
            links << m_showLibrary[kind];
        }
    };
    using enum LibraryKind;
    addSection(tr("Library"), {Template, Environment, Compute, Data, Credential});
    addSection(tr("Admin"), {Project, Cluster});
    links << m_pages->add("gauge", tr("Usage"),
                          [this, cluster] { return withJobLinks(inProject(new UsagePage(m_server, *cluster))); });
    links << m_pages->add("shield", tr("Access"), [this] { return makeAccessPage(m_server); });
    return links;
}

QWidget* MainWindow::makeJobsPage()
{
    auto* page = inProject(new JobsPage(m_server, *m_jobs, m_newJob));
    connect(page, &JobsPage::compareRequested, this, [this](QList<JobSummary> jobs) {
        std::ranges::sort(jobs, {}, &JobSummary::listedAt);
        m_pages->open<ComparePage>(m_showComparison)->compare(jobs);
    });
    connect(page, &JobsPage::projectRequested, this, &MainWindow::setProject);
    connect(page, &JobsPage::copyRequested, this, [this](const JobSpec& spec) { showWizard()->startFrom(spec); });
    return page;
}

QWidget* MainWindow::makeWizard()
{
    auto* page = inProject(new WizardPage(m_server));
    connect(page, &WizardPage::cancelled, m_showJobs, &QAction::trigger);
    connect(page, &WizardPage::created, this,
            [this](const Job& job) { m_pages->open<JobsPage>(m_showJobs)->showNewJob(job); });
    return page;
}

QWidget* MainWindow::makeLibraryPage(LibraryKind kind)
{
    auto* page = withJobLinks(inProject(new LibraryPage(m_server, kind)));
    connect(page, &LibraryPage::itemRequested, this, &MainWindow::showItem);
    connect(page, &LibraryPage::newJobRequested, this,
            [this](const LibraryItem& item) { showWizard()->startWith(item); });
    return page;
}

WizardPage* MainWindow::showWizard()
{
    return m_pages->open<WizardPage>(m_showWizard);
}

void MainWindow::setProject(const QString& project)
{
    m_project = project;
    m_settings.setValue("window/project", project);
    emit projectChanged(m_project);
    m_switcher->setName(m_project);
}

void MainWindow::showJob(const QString& id)
{
    m_showJobs->trigger();
    if (!id.isEmpty())
        m_jobsPage->showJob(id);
}

void MainWindow::showItem(const ItemKey& key)
{
    if (!key.project.isEmpty() && !m_switcher->name().isEmpty())
        setProject(key.project);
    m_pages->open<LibraryPage>(m_showLibrary[key.kind])->select(key);
}

void MainWindow::followServer()
{
    connect(&m_server, &ServerSession::listingBegan, m_jobs, &JobSet::beginListing);
    connect(&m_server, &ServerSession::listingGrew, m_jobs, &JobSet::addPage);
    connect(&m_server, &ServerSession::listingEnded, m_jobs, &JobSet::endSnapshot);
    connect(&m_server, &ServerSession::jobChanged, m_jobs, &JobSet::put);
    connect(&m_server, &ServerSession::jobDeleted, m_jobs, &JobSet::remove);
    connect(&m_server, &ServerSession::stateChanged, this, &MainWindow::showConnection);
    connect(&m_server, &ServerSession::libraryChanged, this, [this] {
        if (!m_switcher->name().isEmpty() && !m_server.library().find(LibraryKind::Project, m_switcher->name()))
            setProject({});
        // Only once, so that it stays hidden if the user hides it again.
        if (!clusterNames(m_server.library()).isEmpty() && !m_settings.value("window/hasShownClusters").toBool()) {
            m_settings.setValue("window/hasShownClusters", true);
            m_jobsPage->showClusterColumn();
            m_jobsPage->saveLayout(m_settings);
        }
    });
    connect(&m_server, &ServerSession::rightsChanged, this, &MainWindow::showConnection);
    connect(m_signIn, &Banner::actionClicked, this, &MainWindow::signInRequested);
    connect(m_connection, &Banner::actionClicked, &m_server, &ServerSession::connectNow);
    connect(new EndNotices(m_server, this), &EndNotices::ended, this,
            [this](const QString& id, const QString& title, const QString& detail) {
                if (Preferences{m_settings}.notifies())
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

void MainWindow::fillServerMenu(QMenu* menu)
{
    qDeleteAll(menu->findChildren<QActionGroup*>());
    menu->clear();
    emit menuOpening(menu);
    if (const ServerLocator& locator = m_server.api().locator(); locator.isPersonal()) {
        menu->addSeparator();
        menu->addAction(tr("Open the data folder"), this,
                        [this, folder = locator.data.path] { showFolder(this, folder); });
        menu->addAction(tr("Back up…"), this, [this] { chooseBackupFolder(true); })->setEnabled(m_server.isLive());
        const auto isCluster = [](const LibraryItem& item) { return item.access.isCluster(); };
        if (std::ranges::any_of(m_server.library().ofKind(LibraryKind::Cluster), isCluster))
            menu->addAction(tr("Back up without the results on clusters…"), this, [this] { chooseBackupFolder(false); })
                ->setEnabled(m_server.isLive());
    }
}

void MainWindow::makeMenuBar(const QList<QAction*>& pages, QMenu* servers)
{
    QAction* open = addAction(tr("Open job file…"), this, [this] {
        choosePath(this, tr("Open a job file"), PathKind::File, QDir::homePath(),
                   [this](const QString& path) { openJobFile(path); });
    });
    connect(m_newJob, &QAction::enabledChanged, open, &QAction::setEnabled);
    QAction* import = addAction(tr("Import runs…"), this, [this] { chooseRunsToImport(this, m_server, m_project); });
    import->setWhatsThis(tr("Turn the runs of W&B, MLflow, Lightning or TensorBoard into finished jobs"));
    connect(m_newJob, &QAction::enabledChanged, import, &QAction::setEnabled);
    QAction* preferences = addAction(tr("Preferences…"), Qt::CTRL | Qt::Key_Comma, this,
                                     [this] { Preferences{m_settings}.edit(this, [this] { applyAppearance(); }); });
    preferences->setWhatsThis(tr("Settings: the light or dark theme, and notifications"));
    QAction* quit = addAction(tr("Quit (jobs go on)"), Qt::CTRL | Qt::Key_Q, this, &QWidget::close);
    QAction* palette = addAction(tr("Go to anything…"), Qt::CTRL | Qt::Key_K);
    connect(palette, &QAction::triggered, this, [this, pages, servers, palette] {
        fillServerMenu(servers);
        QList<QAction*> offered = actionsIn(*m_pages->currentWidget()) + actions() + pages + servers->actions();
        offered.removeIf([palette](const QAction* action) { return action->isSeparator() || action == palette; });
        openPalette(this, offered, *m_jobs, [this](const QString& id) { showJob(id); });
    });
    fillMenuBar(*menuBar(), {.file = {m_newJob, open, import, nullptr, preferences, nullptr, quit},
                             .go = QList<QAction*>{palette, nullptr} + pages,
                             .server = servers,
                             .session = &m_server,
                             .page = [this] { return m_pages->currentWidget(); }});
}

void MainWindow::openJobFile(const QString& path)
{
    m_newJob->trigger();
    showWizard()->openJobFile(path);
}

void MainWindow::chooseBackupFolder(bool withClusters)
{
    choosePath(this, tr("A new folder for the backup"), PathKind::NewFile,
               QDir::home().filePath("trainyard-" + QDate::currentDate().toString(Qt::ISODate)),
               [this, withClusters](const QString& path) { backUp(path, withClusters); });
}

void MainWindow::backUp(const QString& folder, bool withClusters)
{
    announce(tr("Making the backup. Jobs go on meanwhile."), ColorRole::Muted);
    const auto showProgress = [this](const BackupProgress& progress) {
        m_jobsPage->announce(tr("Making the backup. %1.").arg(progress.text()), ColorRole::Muted);
    };
    m_server.api().backUp({folder}, withClusters, showProgress).then(this, [this, folder](const Result<>& made) {
        if (made)
            announce(
                tr("The backup is in %1. Keep a copy of secret.key from the data folder in another place.").arg(folder),
                ColorRole::Muted);
        else
            announce(made.error().message);
    });
}

void MainWindow::announce(const QString& text, ColorRole colorRole)
{
    m_showJobs->trigger();
    m_jobsPage->announce(text, colorRole);
}

void MainWindow::setSystemDark(bool dark)
{
    m_systemIsDark = dark;
    applyAppearance();
}

void MainWindow::applyAppearance()
{
    theme::apply(Preferences{m_settings}.wantsDark(m_systemIsDark));
}

void MainWindow::showConnection()
{
    // The wizard needs the library, which stays once it has come.
    const bool hasLibrary = !m_server.library().items.isEmpty();
    const std::optional<QString> why = hasLibrary ? m_server.member().whyNotWork() : notConnected();
    for (QAction* action : {m_newJob, m_showWizard}) {
        action->setEnabled(!why);
        action->setToolTip(why.value_or(m_newJob->shortcut().toString(QKeySequence::NativeText)));
    }
    const QString shown = hasLibrary ? ' ' + tr("Running jobs go on, and this shows what was last known.") : QString();
    if (m_server.state() == ServerSession::State::SignedOut)
        m_signIn->announce(m_server.problem() + shown, ColorRole::Warning);
    else
        m_signIn->hide();
    if (m_server.state() == ServerSession::State::Lost)
        m_connection->announce(m_server.problem() + shown + ' ' + tr("Reconnecting…"), ColorRole::Warning);
    else if (m_server.state() == ServerSession::State::Stopped)
        m_connection->announce(m_server.problem() + shown, ColorRole::Warning);
    else
        m_connection->hide();
    if (const std::optional<QString> advice =
            upgradeAdvice(buildVersion, m_server.info().version, !m_server.isRemote()))
        m_upgrade->announce(*advice, ColorRole::Warning);
    else
        m_upgrade->hide();
}

void MainWindow::dragEnterEvent(QDragEnterEvent* event)
{
    const QList<QUrl> urls = event->mimeData()->urls();
    if (urls.size() == 1 && urls.first().isLocalFile() && m_newJob->isEnabled()) {
        event->setDropAction(Qt::CopyAction);
        event->accept();
    }
}

void MainWindow::dropEvent(QDropEvent* event)
{
    event->setDropAction(Qt::CopyAction);
    event->accept();
    openJobFile(event->mimeData()->urls().value(0).toLocalFile());
}

void MainWindow::hideEvent(QHideEvent* event)
{
    if (!event->spontaneous())
        emit hidden();
}

void MainWindow::closeEvent(QCloseEvent* event)
{
    QStringList losses;
    for (const QWidget* widget : QApplication::allWidgets()) { // The other servers' windows end too.
        if (const auto* work = dynamic_cast<const Unfinished*>(widget))
            losses << work->lossOnQuit();
    }
    losses.removeDuplicates();
    losses.sort();
    if (const QString loss = joined(losses, " "); !loss.isEmpty() && !m_mayQuit) {
        event->ignore();
        confirm(this, tr("Quit Trainyard?"), loss + ' ' + tr("Jobs go on."), tr("Quit"), [this] {
            m_mayQuit = true;
            QTimer::singleShot(0, this, &QWidget::close); // Once the dialog has gone.
        });
        return;
    }
    m_settings.setValue("window/geometry", saveGeometry());
    m_jobsPage->saveLayout(m_settings);
    QMainWindow::closeEvent(event);
}

} // namespace ty::ui
