#include "ui/pages/usage/HoursTab.h"

#include "ui/pages/common/Saving.h"
#include "ui/theme/Icons.h"
#include "ui/widgets/Dialogs.h"
#include "ui/widgets/Layout.h"

#include <QAction>
#include <QDir>
#include <QHeaderView>

namespace ty::ui {

HoursTab::HoursTab(ServerSession& server)
    : LivePage(server, std::chrono::seconds(5)),
      m_rows(new TextTable(Usage().table(UsageGrouping::Both).first(), this)),
      m_table(new RowTable(m_rows, tr("Usage"), [this](const QModelIndex& index) { return hoursLook(index); })),
      m_export(new QAction(icon("download", ColorRole::Muted), tr("Export CSV…"), this)),
      m_cluster(makeClusterPicker(server, tr("All clusters")))
{
    m_period->addItems(
        {tr("This month"), tr("Last month"), tr("Last 7 days"), tr("Last 30 days"), tr("This year"), tr("All time")});
    m_grouping->addItems({tr("By project and member"), tr("By project"), tr("By member")});
    m_table->horizontalHeader()->setSectionResizeMode(QHeaderView::Stretch);
    setLayout(column({row({m_period, m_grouping, m_cluster, stretch, makeButton(m_export)}),
                      row({{m_gpuHours, 1}, {m_cpuHours, 1}, {m_cost, 1}, {m_jobs, 1}}, space::m),
                      notice(),
                      {makeTableCard(m_table), 1}},
                     space::m));
    for (QComboBox* box : {m_period, m_grouping})
        connect(box, &QComboBox::activated, this, &HoursTab::reload);
    connect(m_cluster, &ItemPicker::picked, this, &HoursTab::reload);
    connect(&server, &ServerSession::libraryChanged, this, [this, &server] {
        if (!m_cluster->name().isEmpty() && !server.library().find(LibraryKind::Cluster, m_cluster->name())) {
            m_cluster->setName({});
            reload();
        }
    });
    connect(m_export, &QAction::triggered, this, [this] {
        choosePath(this, tr("Export the usage"), PathKind::NewFile, QDir::home().filePath("usage.csv"),
                   [this](const QString& path) { exportCsv(path); });
    });
}

void HoursTab::setProject(const QString& project)
{
    m_project = project;
    reload();
}

UsageQuery HoursTab::query() const
{
    const auto startOf = [](QDate date) { return std::optional(fromEpochMs(date.startOfDay().toMSecsSinceEpoch())); };
    const QDate today = QDate::currentDate();
    const QDate month(today.year(), today.month(), 1);
    const QList<std::pair<std::optional<Time>, std::optional<Time>>> periods{
        {startOf(month), {}},
        {startOf(month.addMonths(-1)), startOf(month)},
        {now() - std::chrono::days(7), {}},
        {now() - std::chrono::days(30), {}},
        {startOf({today.year(), 1, 1}), {}},
        {}};
    const auto [from, to] = periods.value(m_period->currentIndex());
    return {static_cast<UsageGrouping>(m_grouping->currentIndex()), from, to, m_project, m_cluster->name()};
}

void HoursTab::fetch(QObject* owner)
{
    load(server().api().usage(query()), owner, [this, by = query().by](const Usage& usage) { showUsage(usage, by); });
}

void HoursTab::showUsage(const Usage& usage, UsageGrouping by)
{
    m_usage = usage;
    QList<QStringList> rows = usage.table(UsageGrouping::Both).sliced(1);
    const QStringList total = rows.takeLast();
    for (const auto& [tile, column] :
         {std::pair(m_gpuHours, GpuHours), {m_cpuHours, CpuHours}, {m_cost, Cost}, {m_jobs, Jobs}})
        tile->setFigure(total[column]);
    QStringList keys;
    for (const UsageRow& row : usage.items)
        keys << row.project + '/' + row.member;
    m_rows->setRows(keys, rows);
    m_table->setColumnHidden(Project, by == UsageGrouping::Member);
    m_table->setColumnHidden(Member, by == UsageGrouping::Project);
    m_table->viewport()->update();
    setEmptyText("chart", tr("Nothing ran in this period"),
                 tr("Each job counts with what it held, also after it has been deleted."));
}

CellLook HoursTab::hoursLook(const QModelIndex& index) const
{
    if (index.column() != GpuHours || m_usage.total.gpuHours <= 0)
        return {};
    return {.bar = m_usage.items.value(index.row()).gpuHours / m_usage.total.gpuHours};
}

void HoursTab::offerActions()
{
    offer(m_export, tr("Save this table for a spreadsheet"),
          reasonIf(m_usage.items.isEmpty(), tr("There is nothing to export.")));
}

void HoursTab::exportCsv(const QString& path)
{
    server().api().usageCsv(query()).then(this, [this, path](const Result<QByteArray>& csv) {
        saveInBackground(
            this, path, [csv] { return csv; }, tr("The usage is saved as %1."),
            std::bind_front(&Banner::report, notice()));
    });
}

} // namespace ty::ui
