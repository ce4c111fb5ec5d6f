#include "ui/shell/Workspace.h"

#include "models/client/session/JobLink.h"
#include "ui/pages/access/SignInDialog.h"

#include <QActionGroup>
#include <QMenu>
#include <QSettings>

namespace ty::ui {

Workspace::Workspace(QSettings& settings, ServerProfiles profiles, bool systemIsDark)
    : m_settings(settings), m_profiles(std::move(profiles)), m_systemIsDark(systemIsDark)
{
}

void Workspace::open()
{
    const QString last = m_settings.value("window/server").toString();
    const ServerLocator named = ServerLocator::standard();
    if (named.remote && !named.remote->token.isEmpty())
        show(named);
    else if (named.remote)
        switchTo(named.remote->url);
    else
        switchTo(m_profiles.find(last).member.isEmpty() ? QString() : last);
}

void Workspace::setSystemDark(bool dark)
{
    m_systemIsDark = dark;
    for (const auto& [url, serverWindow] : m_serverWindows)
        serverWindow.window->setSystemDark(dark);
}

void Workspace::showJob(const QString& id)
{
    if (const auto serverWindow = m_serverWindows.find(m_serverOfJob.value(id)); serverWindow != m_serverWindows.end())
        show(serverWindow->second.server->api().locator());
    m_shown->showJob(id);
    comeToFront();
}

void Workspace::openLink(const QString& text)
{
    const std::optional<JobLink> link = JobLink::parse(text);
    if (!link) {
        if (m_shown)
            comeToFront();
    } else if (link->server.isEmpty() || m_serverWindows.contains(link->server)
               || !m_profiles.find(link->server).member.isEmpty()) {
        switchTo(link->server, [this, id = link->id] { showJob(id); });
    } else {
        switchTo(m_settings.value("window/server").toString(), [this, server = link->server] {
            m_shown->announce(tr("The link leads to the server %1, and you have not signed in to it.").arg(server));
            comeToFront();
        });
    }
}

void Workspace::comeToFront()
{
    m_shown->setWindowState(m_shown->windowState() & ~Qt::WindowMinimized);
    m_shown->raise();
    m_shown->activateWindow();
}

void Workspace::switchTo(const QString& url, const std::function<void()>& done)
{
    const auto arrive = [this, done](const Result<ServerLocator>& locator) {
        show(*locator);
        done();
    };
    if (m_serverWindows.contains(url))
        arrive(m_serverWindows[url].server->api().locator());
    else
        m_profiles.locate(url).then(m_switching.next(), arrive);
}

void Workspace::show(const ServerLocator& locator)
{
    const QString url = locator.remote ? locator.remote->url : QString();
    if (!m_serverWindows.contains(url))
        makeServerWindow(url, locator);
    m_settings.setValue("window/server", url);
    MainWindow* before = std::exchange(m_shown, m_serverWindows[url].window.get());
    if (before == m_shown)
        return;
    if (before)
        m_shown->restoreGeometry(before->saveGeometry());
    m_shown->show();
    m_shown->activateWindow();
    if (before)
        before->hide();
}

void Workspace::makeServerWindow(const QString& url, const ServerLocator& locator)
{
    ServerWindow& serverWindow = m_serverWindows[url];
    serverWindow.server = std::make_unique<ServerSession>(locator);
    serverWindow.window = std::make_unique<MainWindow>(*serverWindow.server, m_settings, m_systemIsDark);
    const MainWindow* window = serverWindow.window.get();
    connect(window, &MainWindow::menuOpening, this, [this, url](QMenu* menu) { fillMenu(menu, url); });
    connect(window, &MainWindow::signInRequested, this, [this, url] { signIn(url); });
    connect(window, &MainWindow::jobEnded, this,
            [this, url](const QString& id, const QString& title, const QString& detail) {
                m_serverOfJob.insert(id, url);
                emit jobEnded(id, title, detail);
            });
}

void Workspace::fillMenu(QMenu* menu, const QString& url)
{
    QStringList urls{QString()};
    for (const KnownServer& server : m_profiles.list())
        urls << server.url;
    for (const auto& [other, serverWindow] : m_serverWindows)
        urls << other;
    urls.removeDuplicates();

    auto* servers = new QActionGroup(menu);
    for (const QString& other : std::as_const(urls)) {
        QAction* action = menu->addAction(other.isEmpty() ? tr("This computer") : QUrl(other).authority(), this,
                                          [this, other] { switchTo(other); });
        servers->addAction(action)->setCheckable(true);
        action->setChecked(other == url);
    }
    menu->addAction(tr("Sign in to a team server…"), this, [this] { signIn({}); });

    const KnownServer known = m_profiles.find(url);
    if (known.member.isEmpty())
        return;
    menu->addSeparator();
    if (ServerSession* server = m_serverWindows[url].server.get(); known.isSignedIn()) {
        menu->addAction(tr("Change password…"), this, [this, server] { openPasswordDialog(m_shown, *server); })
            ->setEnabled(server->isLive());
        menu->addAction(tr("Sign out %1").arg(known.member), this, [this, url] { signOut(url, false); });
    }
    menu->addAction(tr("Forget this server"), this, [this, url] { signOut(url, true); });
}

void Workspace::signIn(const QString& url)
{
    openSignInDialog(m_shown, m_profiles, url, [this](const ServerLocator& locator) {
        const QString signedInTo = locator.remote->url;
        const auto serverWindow = m_serverWindows.find(signedInTo);
        // The same member finds their window as they left it. Another must see nothing of it.
        if (serverWindow != m_serverWindows.end()
            && serverWindow->second.server->member().name == m_profiles.find(signedInTo).member)
            serverWindow->second.server->relocate(locator);
        else
            discard(signedInTo);
        show(locator);
    });
}

void Workspace::signOut(const QString& url, bool forgets)
{
    m_profiles.signOut(url, forgets).then(this, [this, url, forgets](const Result<bool>&) {
        discard(url);
        switchTo(forgets ? QString() : url);
    });
}

/// The server's window stays until the next has been shown, or the console would end.
void Workspace::discard(const QString& url)
{
    auto entry = m_serverWindows.extract(url);
    if (!entry)
        return;
    ServerSession* server = entry.mapped().server.release();
    MainWindow* window = entry.mapped().window.release();
    window->disconnect(this);
    connect(window, &QObject::destroyed, server, &QObject::deleteLater);
    connect(window, &MainWindow::hidden, window, &QObject::deleteLater);
    if (window != m_shown)
        window->deleteLater();
}

} // namespace ty::ui
