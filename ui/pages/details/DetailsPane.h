#pragma once

#include "models/client/session/JobWatch.h"
#include "models/viewmodels/jobs/JobSelection.h"
#include "ui/widgets/Controls.h"
#include "ui/widgets/Labels.h"
#include "ui/widgets/Notices.h"
#include "ui/widgets/StatusPill.h"

#include <QStackedWidget>
#include <QTabBar>

namespace ty::ui {

class LogsTab;
class TerminalTab;

/// One job: its heading, and a tab for each way to look at it.
class DetailsPane : public QStackedWidget {
    Q_OBJECT
public:
    enum class Tab { Overview, Events, Metrics, Curves, Logs, Files, Terminal, Checkpoints, Results, Webhooks };

    explicit DetailsPane(ServerSession& server);

    /// Shows the job, if there is exactly one.
    void showSelection(const JobSelection& jobs);
    void showTab(Tab tab) { m_tabs->setCurrentIndex(static_cast<int>(tab)); }
    void openTerminal();
    /// Returns false if the log is not what the user is working in.
    bool takeSearchKey();

signals:
    void compareRequested();
    void copyRequested(const ty::JobSpec& spec);

private:
    JobWatch* m_watch;
    QPushButton* m_compare = makeButton(tr("Compare them"), ButtonKind::Plain, "compare");
    Placeholder* m_placeholder = new Placeholder({m_compare});
    ElidedLabel* m_name = new ElidedLabel(Type::Heading);
    StatusPill* m_status = new StatusPill;
    ElidedLabel* m_brief = new ElidedLabel(Type::Body, ColorRole::Muted);
    QTabBar* m_tabs = new QTabBar;
    LogsTab* m_logs;
    TerminalTab* m_terminal;
};

} // namespace ty::ui
