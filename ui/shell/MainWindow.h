#pragma once

#include "models/client/session/ServerSession.h"
#include "models/viewmodels/jobs/JobSet.h"
#include "ui/theme/Theme.h"

#include <QMainWindow>

class QSettings;

namespace ty::ui {

class Banner;

class ItemPicker;
class JobsPage;

class PageStack;
class WizardPage;

class MainWindow : public QMainWindow {
    Q_OBJECT
public:
    MainWindow(ServerSession& server, QSettings& settings, bool systemIsDark = false);

    ServerSession& server() const { return m_server; }
    /// Takes effect while the appearance follows the system.
    void setSystemDark(bool dark);
    /// A job's or a sweep's.
    void showJob(const QString& id);
    /// Above the list of trainings.
    void announce(const QString& text, ColorRole colorRole = ColorRole::Danger);

signals:
    /// For the desktop to show, unless the user has switched that off.
    void jobEnded(const QString& id, const QString& title, const QString& detail);
    /// The connection's menu is empty at this moment, and the window's own entries follow.
    void menuOpening(QMenu* menu);
    void signInRequested();
    void hidden();
    void projectChanged(const QString& project);

protected:
    void closeEvent(QCloseEvent* event) override;
    void hideEvent(QHideEvent* event) override;
    void dragEnterEvent(QDragEnterEvent* event) override;
    void dropEvent(QDropEvent* event) override;

private:
    QList<QAction*> addPages();
    QWidget* makeJobsPage();
    QWidget* makeWizard();
    QWidget* makeLibraryPage(LibraryKind kind);
    /// Gives the page the chosen project, now and whenever that changes.
    template <class Page>
    Page* inProject(Page* page);
    /// Its links to jobs lead to the list.
    template <class Page>
    Page* withJobLinks(Page* page);
    WizardPage* showWizard();
    void setProject(const QString& project);
    void showItem(const ItemKey& key);
    void openJobFile(const QString& path);
    void chooseBackupFolder(bool withClusters);
    void backUp(const QString& folder, bool withClusters);
    void followServer();
    void fillServerMenu(QMenu* menu);
    void makeMenuBar(const QList<QAction*>& pages, QMenu* servers);

    void applyAppearance();
    void showConnection();

    ServerSession& m_server;
    QSettings& m_settings;
    bool m_systemIsDark;
    JobSet* m_jobs;
    QString m_project;
    PageStack* m_pages = nullptr;
    QAction* m_showJobs = nullptr;
    QAction* m_showWizard = nullptr;
    QAction* m_showComparison = nullptr;
    QMap<LibraryKind, QAction*> m_showLibrary;
    QAction* m_newJob;
    Banner* m_connection = nullptr;
    Banner* m_signIn = nullptr;
    Banner* m_upgrade = nullptr;
    JobsPage* m_jobsPage = nullptr;
    ItemPicker* m_switcher = nullptr;
    bool m_mayQuit = false;
};

} // namespace ty::ui
