#pragma once

#include "models/client/session/ServerProfiles.h"
#include "ui/shell/MainWindow.h"

#include <map>

namespace ty::ui {

/// The console's servers. Each has a window, of which one is shown, so a draft or a terminal outlasts a switch.
class Workspace : public QObject {
    Q_OBJECT

public:
    Workspace(QSettings& settings, ServerProfiles profiles, bool systemIsDark = false);

    /// Shows the server that TRAINYARD_URL names, or else the one that was shown last.
    void open();
    /// Null until the first is shown.
    MainWindow* window() const { return m_shown; }
    void setSystemDark(bool dark);
    /// In the window of the server that has it.
    void showJob(const QString& id);
    /// Comes to the front, with the job of a JobLink if that is one. A link never leads to a server that is not known.
    void openLink(const QString& text);

signals:
    void jobEnded(const QString& id, const QString& title, const QString& detail);

private:
    struct ServerWindow {
        std::unique_ptr<ServerSession> server;
        std::unique_ptr<MainWindow> window;
    };

    /// Empty is the personal server.
    void switchTo(const QString& url, const std::function<void()>& done = [] {});
    void comeToFront();
    void show(const ServerLocator& locator);
    void makeServerWindow(const QString& url, const ServerLocator& locator);
    void fillMenu(QMenu* menu, const QString& url);
    void signIn(const QString& url);
    void signOut(const QString& url, bool forgets);
    void discard(const QString& url);

    QSettings& m_settings;
    ServerProfiles m_profiles;
    bool m_systemIsDark;
    std::map<QString, ServerWindow> m_serverWindows;
    QHash<QString, QString> m_serverOfJob; ///< Of those that the user has been told of.
    MainWindow* m_shown = nullptr;
    LatestCall m_switching;
};

} // namespace ty::ui
