#pragma once

#include "models/client/LiveServer.h"
#include "models/items/JobSelection.h"

#include <QAction>

namespace ty::ui {

/// What can be done to the selected jobs. The tool bar, the context menu and the keyboard share these actions.
class JobActions : public QObject {
    Q_OBJECT
public:
    JobActions(LiveServer& server, QWidget* page);

    QList<QAction*> all() const
    {
        return {m_activate, m_pause, m_stop, m_connect, m_visualize, m_compare, m_copy, m_delete};
    }
    QList<QAction*> connections() const { return {m_connect, m_browse}; }
    /// Those that give way first in a narrow window.
    QList<QAction*> extras() const { return {m_visualize, m_compare, m_copy}; }
    /// The rarer ones, for a menu.
    QList<QAction*> reuses() const { return {m_copyLink, m_export, m_asTemplate}; }
    void setSelection(const JobSelection& jobs);

signals:
    void connectRequested();
    void compareRequested();
    void copyRequested(const ty::JobSpec& spec);
    void failed(const QString& message);
    void warned(const QString& message);
    void reported(const ty::Result<QString>& outcome);

private:
    QAction* add(const QString& text, const QString& iconName, const QKeySequence& keys, void (JobActions::*handler)());
    QList<JobSummary> targets(JobAction action) const;
    void offer(QAction* action, const QString& purpose, std::optional<QString> why);
    std::optional<QString> whyNotAny(JobAction action) const;
    /// One at a time and oldest first, so that activated jobs queue in their order.
    template <class Verb>
    void applyInTurn(QList<JobSummary> jobs, Verb verb, QStringList faults = {});

    void activate();
    void pause();
    void stop();
    void stopInTurn(QStringList sweeps, const QList<JobSummary>& jobs, const StopOptions& options);
    void visualize();
    void browse();
    void copy();
    void remove();
    void copyLink();
    void exportFile();
    void keepAsTemplate();
    void withSpec(const std::function<void(const JobSpec&)>& use);

    LiveServer& m_server;
    QWidget* m_page;
    JobSelection m_selection;
    QAction* m_activate;
    QAction* m_pause;
    QAction* m_stop;
    QAction* m_connect;
    QAction* m_browse;
    QAction* m_visualize;
    QAction* m_compare;
    QAction* m_copy;
    QAction* m_delete;
    QAction* m_export;
    QAction* m_asTemplate;
    QAction* m_copyLink;
};

} // namespace ty::ui
