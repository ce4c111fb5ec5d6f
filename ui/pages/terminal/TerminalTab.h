#pragma once

#include "models/client/session/JobWatch.h"
#include "ui/pages/details/TaskPicker.h"
#include "ui/widgets/Notices.h"

#include <QStackedWidget>

namespace ty::ui {

class TerminalSession;

/// A shell for each task that has been connected to. They stay open while other jobs are looked at.
class TerminalTab : public QWidget {
    Q_OBJECT
public:
    explicit TerminalTab(JobWatch& watch);

    /// Opens a shell in the followed job, or goes to the one that is open.
    void connectToJob();

private:
    void showCurrent();
    /// A job and its task.
    using Key = std::pair<QString, QString>;
    Key currentKey() const { return {m_watch.id(), m_tasks->task()}; }
    void discard(const Key& key);

    JobWatch& m_watch;
    QPushButton* m_connect;
    Placeholder* m_placeholder;
    TaskPicker* m_tasks = new TaskPicker(m_watch, TaskPicker::First::Lead, this);
    QWidget* m_taskBar = nullptr;
    QStackedWidget* m_pages = new QStackedWidget;
    QMap<Key, TerminalSession*> m_sessions;
};

} // namespace ty::ui
