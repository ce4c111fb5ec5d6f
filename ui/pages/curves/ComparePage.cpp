#include "ui/pages/curves/ComparePage.h"

#include "models/core/Text.h"
#include "models/presentation/ResultDetails.h"
#include "ui/pages/common/Verbs.h"
#include "ui/pages/viewers/ViewerDialog.h"
#include "ui/widgets/Dialogs.h"
#include "ui/widgets/DiffView.h"
#include "ui/widgets/Layout.h"

#include <QHeaderView>
#include <QScrollBar>

namespace ty::ui {

ComparePage::ComparePage(ServerSession& server)
    : m_feed(server), m_model(m_feed),
      m_table(new RowTable(&m_model, tr("Comparison"), [this](const QModelIndex& index) { return lookOf(index); })),
      m_names(new RowTable(&m_model, tr("Compared jobs"), [this](const QModelIndex& index) { return lookOf(index); })),
      m_board(new CurveBoard(m_feed, nullptr))
{
    QPushButton* choose = makeButton(tr("Choose jobs"), ButtonKind::Primary);
    auto* empty = new Placeholder({choose});
    empty->setMessage("compare", tr("Nothing to compare yet"),
                      tr("Select several jobs or a sweep in the list, and press Compare."));
    empty->setAttribute(Qt::WA_StyledBackground);
    for (QWidget* card : std::initializer_list<QWidget*>{empty, m_charts})
        card->setProperty("look", "card");
    m_charts->addWidget(m_noCurves);
    m_charts->addWidget(m_board);
    m_charts->setMinimumHeight(250);
    m_splitter->addWidget(panel(padded(joinTables(), 1), "card"));
    m_splitter->addWidget(m_charts);
    m_splitter->setChildrenCollapsible(false);
    m_splitter->setHandleWidth(space::m);
    m_body->addWidget(empty);
    m_body->addWidget(m_splitter);
    QAction* visualize = addVerb(this, tr("TensorBoard"), "chart");
    m_visualize = makeButton(visualize);
    m_feed.wantResults();
    m_difference->setToolTip(tr("How the code and the packages of the selected job differ from those of the first"));
    connect(m_difference, &QPushButton::clicked, this, [this, &server] { showDifference(server.api()); });
    setLayout(column(
        {row({makePageTitle(tr("Compare")), gap(space::s), {m_brief, 1}, m_difference, m_visualize}), {m_body, 1}},
        space::m));
    setMinimumWidth(720);

    connect(choose, &QPushButton::clicked, this, [this] { emit jobRequested({}); });
    connect(&m_feed, &CurveFeed::changed, this, &ComparePage::refresh);
    connect(&m_model, &QAbstractItemModel::modelReset, this, &ComparePage::fitTable);
    const auto offer = [visualize, &server] {
        offerVerb(visualize, server, tr("Open TensorBoard or another viewer"), server.member().whyNotWork());
    };
    for (const auto signal : {&ServerSession::stateChanged, &ServerSession::rightsChanged})
        connect(&server, signal, this, offer);
    offer();
    connect(visualize, &QAction::triggered, this, [this, &server] {
        QList<JobSummary> jobs;
        for (const CurveFeed::Entry& entry : m_feed.entries())
            jobs << (entry.job ? entry.job->summary() : JobSummary{entry.id});
        ViewerDialog::open(this, server, jobs, ViewerDialog::Purpose::Visualize);
    });
    addAction(tr("Search"), QKeySequence::Find, m_board, &CurveBoard::focusFilter);
    refresh();
}

QLayout* ComparePage::joinTables()
{
    const auto openJob = [this](const QModelIndex& index) {
        emit jobRequested(m_feed.entries().value(m_model.entryAt(index.row())).id);
    };
    m_names->setSelectionModel(m_table->selectionModel());
    m_names->setVerticalScrollBarPolicy(Qt::ScrollBarAlwaysOff);
    m_names->setFocusPolicy(Qt::NoFocus);
    for (const auto& [table, other] : {std::pair(m_table, m_names), {m_names, m_table}}) {
        table->horizontalHeader()->setSortIndicator(-1, Qt::AscendingOrder);
        table->setSortingEnabled(true);
        table->setSelectionMode(QAbstractItemView::SingleSelection);
        table->setHorizontalScrollBarPolicy(Qt::ScrollBarAlwaysOn); // So that both are equally high.
        connect(table->verticalScrollBar(), &QScrollBar::valueChanged, other->verticalScrollBar(),
                &QScrollBar::setValue);
        connect(table->horizontalHeader(), &QHeaderView::sortIndicatorChanged, other->horizontalHeader(),
                &QHeaderView::setSortIndicator);
        connect(table, &RowTable::linkClicked, this, openJob);
        connect(table, &RowTable::opened, this, openJob);
    }
    return row({m_names, {m_table, 1}}, 0);
}

void ComparePage::compare(const QList<JobSummary>& jobs)
{
    QStringList ids;
    for (const JobSummary& job : jobs)
        ids << job.id;
    const bool isOneSweep = !jobs.isEmpty() && !jobs.first().group.isEmpty()
                            && std::ranges::count(jobs, jobs.first().group, &JobSummary::group) == jobs.size();
    const QString count = counted(static_cast<double>(jobs.size()), tr("job"), tr("jobs"));
    m_brief->setText(isOneSweep ? tr("%1 of the sweep %2").arg(count, inQuotes(jobs.first().groupName)) : count);
    m_feed.follow(ids);
    const int table = std::min(static_cast<int>(jobs.size()) * 34 + 54, height() * 2 / 5);
    m_splitter->setSizes({table, height() - table - 54});
}

void ComparePage::showDifference(Api& api)
{
    if (m_model.rowCount() < 2)
        return;
    const CurveFeed::Entry from = m_feed.entries().value(m_model.entryAt(0));
    const CurveFeed::Entry to = m_feed.entries().value(m_model.entryAt(std::max(1, m_table->selectedRow())));
    auto* view = new DiffView(tr("Comparing…"));
    const QString title = tr("From %1 to %2").arg(inQuotes(m_feed.nameOf(from)), inQuotes(m_feed.nameOf(to)));
    QDialog* dialog = openDialog(this, title, column({view}), {}, 700);
    api.difference(from.id, to.id).then(dialog, [view](const Result<JobDifference>& difference) {
        view->setPlainText(difference ? differenceText(*difference) : difference.error().message);
    });
}

CellLook ComparePage::lookOf(const QModelIndex& index) const
{
    if (index.column() == ComparisonModel::Name)
        return {.isLink = true, .swatch = m_model.entryAt(index.row())};
    if (index.column() == ComparisonModel::Status)
        return {.pill = Pill::of(m_model.statusAt(index.row()))};
    const bool wins = m_model.cellAt(index).isWinner;
    return {.colorRole = wins ? ColorRole::Success : ColorRole::Text,
            .toolTip = wins ? tr("The best of these jobs") : QString(),
            .isStrong = wins};
}

void ComparePage::fitTable()
{
    const QFontMetrics metrics(theme::font(Type::Strong));
    for (int column = 0; column < m_model.columnCount(); ++column) {
        int widest =
            metrics.horizontalAdvance(m_model.headerData(column, Qt::Horizontal, Qt::DisplayRole).toString()) + 14;
        for (int row = 0; row < std::min(m_model.rowCount(), 100); ++row)
            widest = std::max(widest, metrics.horizontalAdvance(m_model.index(row, column).data().toString()));
        const bool isName = column == ComparisonModel::Name;
        m_names->setColumnHidden(column, !isName);
        m_table->setColumnHidden(column, isName);
        if (isName)
            m_names->setFixedWidth(std::min(widest, 260) + 40);
        else
            m_table->setColumnWidth(column,
                                    column == ComparisonModel::Status ? 124 : std::min(widest, 260) + space::xl);
    }
    m_names->horizontalHeader()->setStretchLastSection(true);
    m_table->horizontalHeader()->setStretchLastSection(true);
}

void ComparePage::refresh()
{
    const QList<CurveFeed::Entry>& entries = m_feed.entries();
    const auto unread =
        std::ranges::find(entries, false, [](const CurveFeed::Entry& entry) { return entry.job.has_value(); });
    if (unread == entries.end())
        m_noCurves->setMessage({}, tr("None of these jobs has curves yet"),
                               tr("They come from the files of TensorBoard, W&B and MLflow, from tables of metrics, or "
                                  "from lines such as “loss=0.31” in a log."));
    else if (unread->problem.isEmpty())
        m_noCurves->setMessage({}, tr("Reading the curves…"));
    else
        m_noCurves->setMessage("alert", tr("The curves could not be read"), unread->problem);
    m_charts->setCurrentIndex(m_board->hasCurves() ? 1 : 0);
    m_body->setCurrentIndex(entries.isEmpty() ? 0 : 1);
    m_difference->setVisible(entries.size() > 1);
    m_visualize->setVisible(!entries.isEmpty());
    if (entries.isEmpty())
        m_brief->clear();
}

} // namespace ty::ui
