#include "ui/pages/viewers/ViewersPage.h"

#include "ui/pages/viewers/ViewerDialog.h"
#include "ui/widgets/Controls.h"
#include "ui/widgets/Labels.h"
#include "ui/widgets/Layout.h"

#include <QApplication>
#include <QClipboard>
#include <QHeaderView>

namespace ty::ui {

ViewersPage::ViewersPage(ServerSession& server)
    : LivePage(server, std::chrono::milliseconds(500)),
      m_rows(new TextTable({tr("Tool"), tr("Jobs"), tr("State"), tr("Link expires"), tr("Note")}, this)),
      m_table(new RowTable(m_rows, tr("Viewers"), [this](const QModelIndex& index) { return lookOf(index); }))
{
    for (int column = 0; const int width : {130, 280, 120, 120})
        m_table->setColumnWidth(column++, width);
    m_table->horizontalHeader()->setStretchLastSection(true);
    m_tools = panel(row({makeButton(m_open), makeButton(m_copy), makeButton(m_stop), stretch}));
    setLayout(column({makePageTitle(tr("Viewers")), m_tools, notice(), {makeTableCard(m_table), 1}}, space::m));

    connect(&server, &ServerSession::viewersChanged, this, &ViewersPage::reload);
    connect(&server, &ServerSession::stateChanged, this, [this, &server] {
        if (!server.isLive()) // Viewers end with the server.
            showViewers({});
    });
    connect(m_table, &RowTable::opened, m_open, &QAction::trigger);
    connect(m_open, &QAction::triggered, this, &ViewersPage::browse);
    connect(m_copy, &QAction::triggered, this, [this] {
        QApplication::clipboard()->setText(selected().url);
        notice()->announce(tr("The link is copied. Whoever has it can use it until it expires."), ColorRole::Muted);
    });
    connect(m_stop, &QAction::triggered, this, [this, &server] { perform(server.api().stopViewer(selected().id)); });
}

void ViewersPage::fetch(QObject* owner)
{
    load(server().api().viewers(), owner, [this](const Page<Viewer>& page) { showViewers(page.items); });
}

void ViewersPage::showViewers(const QList<Viewer>& viewers)
{
    m_viewers = viewers;
    fillRows(*m_rows, viewers, &Viewer::id, [](const Viewer& viewer) {
        const QString jobs = (viewer.jobs.size() > 2 ? tr("%L1: ").arg(viewer.jobs.size()) : QString())
                             + viewer.jobNames.join(", ") + (viewer.folder.isEmpty() ? "" : " · " + viewer.folder);
        const QString state =
            QStringList{tr("Idle"), tr("Starting"), tr("Running"), tr("Failed")}[static_cast<int>(viewer.state)];
        return QStringList{viewer.title, jobs, state, QLocale().toString(toLocal(viewer.expiresAt), "ddd HH:mm"),
                           viewer.state == ViewerState::Ready ? QString() : viewer.message};
    });
    if (!m_table->selectionModel()->hasSelection())
        m_table->selectRow(0);
    setEmptyText("external", tr("No viewers"),
                 tr("Select jobs and press TensorBoard. It is listed here, and stops when "
                    "nobody uses it."));
    offerActions();
}

void ViewersPage::offerActions()
{
    m_tools->setVisible(!m_viewers.isEmpty());
    const std::optional<QString> why = reasonIf(selected().id.isEmpty(), tr("Select a viewer first."));
    offer(m_open, tr("Show it in the browser"), why);
    offer(m_copy, tr("Whoever has it can use it until it expires"), why);
    offer(m_stop, tr("End the tool, and its link"), why);
}

CellLook ViewersPage::lookOf(const QModelIndex& index) const
{
    constexpr int stateColumn = 2;
    if (index.column() != stateColumn)
        return {index.column() > stateColumn ? ColorRole::Muted : ColorRole::Text};
    constexpr std::array alike{JobStatus::Stopped, JobStatus::Preparing, JobStatus::Running, JobStatus::Failed};
    Pill pill = Pill::of(alike.at(static_cast<size_t>(m_viewers.value(index.row()).state)));
    pill.text = index.data().toString();
    return {.pill = pill};
}

void ViewersPage::browse()
{
    const Viewer viewer = selected();
    ViewerDialog::follow(this, server(), viewer.title, {viewer.tool, viewer.jobs, viewer.folder, viewer.port});
}

} // namespace ty::ui
