#include "ui/pages/terminal/TerminalTab.h"

#include "models/client/session/TerminalLink.h"
#include "ui/pages/terminal/TerminalView.h"
#include "ui/widgets/Controls.h"
#include "ui/widgets/Labels.h"
#include "ui/widgets/Layout.h"

namespace ty::ui {

/// One shell. When it ends, what it showed stays.
class TerminalSession : public QWidget {
public:
    TerminalSession() : m_view(new TerminalView), m_ending(new Banner(TerminalTab::tr("Close")))
    {
        setLayout(padded(column({m_ending, {m_view, 1}}), space::m));
        setFocusProxy(m_view);
    }

    bool isOpen() const { return m_isOpen; }
    Banner* ending() const { return m_ending; }

    void open(const Api& api, const QString& job, const QString& task)
    {
        m_isOpen = true;
        auto* link = new TerminalLink(api, job, task, {}, m_view->cells(), this);
        connect(link, &TerminalLink::output, m_view, &TerminalView::feed);
        connect(m_view, &TerminalView::input, link, &TerminalLink::write);
        connect(m_view, &TerminalView::resized, link, &TerminalLink::resize);
        connect(link, &TerminalLink::ended, this, [this, link](const Result<int>& outcome) {
            m_isOpen = false;
            link->deleteLater();
            m_ending->announce(outcome ? TerminalTab::tr("The shell has ended.")
                                       : TerminalTab::tr("%1 If the job still runs, Connect opens a new shell.")
                                             .arg(outcome.error().message),
                               outcome ? ColorRole::Muted : ColorRole::Warning);
        });
    }

private:
    TerminalView* m_view;
    Banner* m_ending;
    bool m_isOpen = false;
};

TerminalTab::TerminalTab(JobWatch& watch)
    : m_watch(watch), m_connect(makeButton(tr("Open a shell"), ButtonKind::Plain, "terminal")),
      m_placeholder(new Placeholder({m_connect}))
{
    m_pages->addWidget(m_placeholder);
    m_taskBar = panel(padded(row({makeLabel(tr("Task"), Type::Body, ColorRole::Muted), m_tasks->box(), stretch}),
                             {space::m, space::m, space::m, 0}));
    setLayout(column({m_taskBar, {m_pages, 1}}, 0));
    connect(m_tasks, &TaskPicker::picked, this, &TerminalTab::showCurrent);
    connect(m_connect, &QPushButton::clicked, this, &TerminalTab::connectToJob);
    connect(&watch, &JobWatch::switched, this, &TerminalTab::showCurrent);
    connect(&watch, &JobWatch::jobChanged, this, &TerminalTab::showCurrent);
    connect(&watch.server(), &ServerSession::stateChanged, this, &TerminalTab::showCurrent);
    connect(&watch.server(), &ServerSession::jobDeleted, this, [this](const QString& id) {
        for (const Key& key : m_sessions.keys()) {
            if (key.first == id)
                discard(key);
        }
    });
}

void TerminalTab::connectToJob()
{
    const Key id = currentKey();
    if (!m_sessions.contains(id) || !m_sessions[id]->isOpen()) {
        discard(id);
        TerminalSession* session = m_sessions[id] = new TerminalSession;
        m_pages->addWidget(session);
        showCurrent();
        connect(session->ending(), &Banner::actionClicked, this, [this, id] { discard(id); });
        // Once it has been laid out, so that the shell starts at its real size.
        QTimer::singleShot(0, session,
                           [this, session, id] { session->open(m_watch.server().api(), id.first, id.second); });
    }
    m_sessions[id]->setFocus();
}

void TerminalTab::discard(const Key& key)
{
    if (TerminalSession* session = m_sessions.take(key))
        session->deleteLater();
    showCurrent();
}

void TerminalTab::showCurrent()
{
    const Job* job = m_watch.job();
    const std::optional<QString> why = job && m_watch.server().isLive()
                                           ? m_watch.server().member().whyNot(JobAction::Connect, job->summary())
                                           : tr("Waiting for the server.");
    m_connect->setEnabled(!why);
    m_placeholder->setMessage(
        "terminal", tr("A shell inside the job"),
        why.value_or(tr("It starts in the job's folder, with its environment, variables and GPUs.")));
    QWidget* session = m_sessions.value(currentKey());
    m_pages->setCurrentWidget(session ? session : m_placeholder);
    m_taskBar->setVisible(m_tasks->hasChoice());
}

} // namespace ty::ui
