#pragma once

#include "models/client/session/ServerSession.h"
#include "models/viewmodels/jobs/JobSelection.h"

#include <QAction>

namespace ty::ui {

/// What can be done to the selected jobs. The tool bar, the context menu and the keyboard share these actions.
class JobActions : public QObject {
    Q_OBJECT
public:
    JobActions(ServerSession& server, QWidget* page);

    QList<QAction*> all() const
    {
        return {m_activate, m_rerun, m_pause, m_stop, m_connect, m_visualize, m_compare, m_copy, m_delete};
    }
    QList<QAction*> connections() const { return {m_connect, m_browse, m_workspace}; }
    /// Those that give way first in a narrow window.
    QList<QAction*> extras() const { return {m_visualize, m_compare, m_copy}; }
    /// Two that share the first place in the tool bar.
    QAction* activation() const { return m_activate; }
    QAction* repetition() const { return m_rerun; }
    QList<QAction*> folders() const { return {m_openFolder, m_copyPath}; }
    /// The rarer ones, for a menu.
    QList<QAction*> reuses() const { return {m_copyLink, m_export, m_asTemplate}; }
    void setSelection(const JobSelection& jobs);
    /// Takes jobs out of the trash.
    void restore(const QStringList& ids);

signals:
    void connectRequested();
    void compareRequested();
    void copyRequested(const ty::JobSpec& spec);
    void created(const ty::Job& job);
    void deleted(const QString& news, const QStringList& ids);
    void failed(const QString& message);
    void warned(const QString& message);
    void reported(const ty::Result<QString>& outcome);

private:
    QAction* add(const QString& text, const QString& iconName, const QKeySequence& keys, void (JobActions::*handler)());
    /// Oldest first, so that activated jobs queue in their order.
    QList<JobSummary> targets(JobAction action) const;
    void offer(QAction* action, const QString& purpose, std::optional<QString> why);
    std::optional<QString> whyNotAny(JobAction action) const;
    /// For Activate and Run again, which are not for every job of a selected sweep.
    std::optional<QString> whyNotQueue(JobAction action) const;
    std::optional<QString> whyNotOpenFolder() const;
    /// Tells of refusals and warnings, after `done`.
    void apply(JobBatch batch, const std::function<void(const BatchResult&)>& done = {});

    void activate();
    void rerun();
    void rerunJobs(const QStringList& ids, bool overwrite);
    /// Takes the refusals that only need the user's consent out of the result, and asks for that.
    void askBeforeOverwriting(BatchResult& result);
    void pause();
    void stop();
    void visualize();
    void browse();
    void openInWorkspace();
    void copy();
    void remove();
    void moveToTrash(const QList<JobSummary>& jobs, const QList<BatchMessage>& skipped);
    void openFolder();
    void copyPath();
    void copyLink();
    void exportFile();
    void keepAsTemplate();
    void withJob(const std::function<void(const Job&)>& use);

    ServerSession& m_server;
    QWidget* m_page;
    JobSelection m_selection;
    QAction* m_activate;
    QAction* m_rerun;
    QAction* m_pause;
    QAction* m_stop;
    QAction* m_connect;
    QAction* m_browse;
    QAction* m_workspace;
    QAction* m_visualize;
    QAction* m_compare;
    QAction* m_copy;
    QAction* m_delete;
    QAction* m_export;
    QAction* m_asTemplate;
    QAction* m_openFolder;
    QAction* m_copyPath;
    QAction* m_copyLink;
};

} // namespace ty::ui
