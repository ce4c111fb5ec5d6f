#pragma once

#include "models/client/LiveServer.h"
#include "models/items/JobSet.h"

#include <QMainWindow>

class QSettings;
class QStackedWidget;

namespace ty::ui {

class Banner;
class ComparePage;
class ItemPicker;
class JobsPage;
class LibraryPage;
class QueuePage;
class UsagePage;
class WizardPage;

class MainWindow : public QMainWindow {
    Q_OBJECT
public:
    MainWindow(LiveServer& server, QSettings& settings, bool systemIsDark = false);

    LiveServer& server() const { return m_server; }
    /// Takes effect while the appearance follows the system.
    void setSystemDark(bool dark);
    /// A job's or a sweep's.
    void showJob(const QString& id);

signals:
    /// For the desktop to show, unless the user has switched that off.
    void jobEnded(const QString& id, const QString& title, const QString& detail);
    /// The connection's menu is empty at this moment, and the window's own entries follow.
    void menuOpening(QMenu* menu);
    void signInRequested();
    void hidden();

protected:
    void closeEvent(QCloseEvent* event) override;
    void hideEvent(QHideEvent* event) override;
    void dragEnterEvent(QDragEnterEvent* event) override;
    void dropEvent(QDropEvent* event) override;

private:
    QList<QAction*> addPages();
    QAction* addPage(QWidget* page, const QString& iconName, const QString& title);
    QAction* addLibraryPage(LibraryKind kind);
    void connectPages();
    void setProject(const QString& project);
    void showItem(const ItemKey& key);
    void followServer();
    QMenu* makeMenu();
    void fillMenu(QMenu* menu);
    void applyAppearance();
    void showConnection();
    void showPage(QWidget* page);

    LiveServer& m_server;
    QSettings& m_settings;
    bool m_systemIsDark;
    JobSet* m_jobs;
    QAction* m_showJobs;
    QAction* m_showWizard;
    QAction* m_newTraining;
    Banner* m_connection = nullptr;
    Banner* m_signIn = nullptr;
    QStackedWidget* m_pages = nullptr;
    JobsPage* m_jobsPage = nullptr;
    WizardPage* m_wizard = nullptr;
    ComparePage* m_compare = nullptr;
    QueuePage* m_queue = nullptr;
    UsagePage* m_usage = nullptr;
    QMap<LibraryKind, LibraryPage*> m_libraryPages;
    QHash<QWidget*, QAction*> m_pageActions;
    ItemPicker* m_switcher = nullptr;
};

} // namespace ty::ui
