#include "ui/viewers/ViewersPage.h"

#include "ui/viewers/ViewerDialog.h"
#include "ui/widgets/Layout.h"

#include <QApplication>
#include <QClipboard>
#include <QHeaderView>

namespace ty::ui {

ViewersPage::ViewersPage(LiveServer& server)
    : m_server(server),
      m_table(new RowTable(&m_model, tr("Viewers"), [this](const QModelIndex& index) { return lookOf(index); }))
{
    m_model.setHorizontalHeaderLabels({tr("Tool"), tr("Trainings"), tr("State"), tr("Link expires"), tr("Note")});
    for (int column = 0; const int width : {130, 280, 120, 120})
        m_table->setColumnWidth(column++, width);
    m_table->horizontalHeader()->setStretchLastSection(true);
    m_table->setSelectionMode(QAbstractItemView::SingleSelection);
    m_table->setEditTriggers(QAbstractItemView::NoEditTriggers);
    auto* empty = new Placeholder;
    empty->setMessage("external", tr("No viewers"),
                      tr("Select trainings and press Visualize to open TensorBoard. It is listed here, and stops when "
                         "nobody uses it."));
    m_body->setProperty("look", "card");
    m_body->addWidget(empty);
    m_body->addWidget(panel(padded(column({m_table}), {0, 0, 0, space::xs})));
    m_tools = panel(row({m_open, m_copy, m_stop, stretch}));
    setLayout(column({makePageTitle(tr("Viewers")), m_tools, m_notice, {m_body, 1}}, space::m));
    offerButtons();

    connect(&server, &LiveServer::viewersChanged, this, &ViewersPage::load);
    connect(&server, &LiveServer::stateChanged, this, &ViewersPage::load);
    connect(m_table, &RowTable::opened, this, &ViewersPage::browse);
    connect(m_open, &QPushButton::clicked, this, &ViewersPage::browse);
    connect(m_copy, &QPushButton::clicked, this, [this] {
        QApplication::clipboard()->setText(selected().url);
        m_notice->announce(tr("The link is copied. Whoever has it can use it until it expires."), Ink::Muted);
    });
    connect(m_stop, &QPushButton::clicked, this, [this] {
        m_server.api().stopViewer(selected().id).then(this, [this](const Result<>& stopped) {
            stopped ? m_notice->hide() : m_notice->announce(stopped.error().message);
        });
    });
}

/// Viewers end with the server, so there are none while it is away.
void ViewersPage::load()
{
    if (isVisible())
        m_server.api().viewers().then(m_call.next(), [this](const Result<Page<Viewer>>& page) {
            showViewers(page ? page->items : QList<Viewer>());
        });
}

void ViewersPage::showViewers(const QList<Viewer>& viewers)
{
    const QString chosen = selected().id;
    m_viewers = viewers;
    m_model.setRowCount(static_cast<int>(viewers.size()));
    for (int row = 0; const Viewer& viewer : viewers) {
        const QString jobs = (viewer.jobs.size() > 2 ? tr("%L1: ").arg(viewer.jobs.size()) : QString())
                             + viewer.jobNames.join(", ") + (viewer.folder.isEmpty() ? "" : " · " + viewer.folder);
        const QString state =
            QStringList{tr("Idle"), tr("Starting"), tr("Running"), tr("Failed")}[static_cast<int>(viewer.state)];
        for (int column = 0; const QString& text :
                             {viewer.title, jobs, state, QLocale().toString(toLocal(viewer.expiresAt), "ddd HH:mm"),
                              viewer.state == ViewerState::Ready ? QString() : viewer.message})
            m_model.setData(m_model.index(row, column++), text);
        ++row;
    }
    const auto kept = std::ranges::find(viewers, chosen, &Viewer::id);
    m_table->selectRow(kept == viewers.end() ? 0 : static_cast<int>(kept - viewers.begin()));
    offerButtons();
}

void ViewersPage::offerButtons()
{
    m_tools->setVisible(!m_viewers.isEmpty());
    m_body->setCurrentIndex(m_viewers.isEmpty() ? 0 : 1);
}

CellLook ViewersPage::lookOf(const QModelIndex& index) const
{
    constexpr int stateColumn = 2;
    if (index.column() != stateColumn)
        return {index.column() > stateColumn ? Ink::Muted : Ink::Text};
    constexpr std::array alike{JobStatus::Stopped, JobStatus::Preparing, JobStatus::Running, JobStatus::Failed};
    Pill pill = Pill::of(alike.at(static_cast<size_t>(m_viewers.value(index.row()).state)));
    pill.text = index.data().toString();
    return {.pill = pill};
}

void ViewersPage::browse()
{
    const Viewer viewer = selected();
    ViewerDialog::follow(this, m_server, viewer.title, {viewer.tool, viewer.jobs, viewer.folder, viewer.port});
}

} // namespace ty::ui
