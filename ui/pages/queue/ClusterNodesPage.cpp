#include "ui/pages/queue/ClusterNodesPage.h"

#include "models/presentation/ClusterDetails.h"
#include "ui/widgets/Labels.h"
#include "ui/widgets/Layout.h"

namespace ty::ui {
namespace {

bool isInService(const NodeReport& node)
{
    return ClusterNode{.state = node.state}.takesJobs();
}

Pill pillOfNode(const NodeReport& node)
{
    const QString word = node.state.left(1).toUpper() + node.state.mid(1);
    if (!isInService(node))
        return {"alert", word, theme::toneOf(JobStatus::Failed)};
    const bool isIdle = node.machine.reserved.milliCpus == 0;
    return {isIdle ? "check" : "play", word, theme::toneOf(isIdle ? JobStatus::Completed : JobStatus::Running)};
}

} // namespace

ClusterNodesPage::ClusterNodesPage(ServerSession& server, ShownCluster& cluster)
    : LivePage(server, std::chrono::seconds(3)), m_cluster(cluster),
      m_rows(new TextTable(
          {tr("Node"), tr("State"), tr("GPUs"), tr("CPUs"), tr("Memory"), tr("Partitions"), tr("Features"), tr("Jobs")},
          this)),
      m_table(new RowTable(m_rows, tr("Nodes"), [this](const QModelIndex& index) { return nodeLook(index); }))
{
    m_table->setColumnWidths(
        Users, {{Name, 110}, {State, 124}, {Gpus, 120}, {Cpus, 90}, {Memory, 140}, {Partitions, 110}, {Features, 110}});
    setLayout(column({row({makePageTitle(tr("Nodes")), stretch, cluster.makePicker()}),
                      row({{m_nodes, 1}, {m_gpus, 1}, {m_cpus, 1}, {m_memory, 1}}, space::m),
                      notice(),
                      {makeTableCard(m_table), 1}},
                     space::m));
    const auto open = [this](const QModelIndex& index) {
        if (!jobOn(index.row()).isEmpty())
            emit jobRequested(jobOn(index.row()));
    };
    connect(m_table, &RowTable::opened, this, open);
    connect(m_table, &RowTable::linkClicked, this, open);

    connect(&cluster, &ShownCluster::changed, this, [this] {
        forget();
        setLoading();
        reload();
    });
    // No change tells of other users' jobs.
    reloadEvery(std::chrono::seconds(10));
}

void ClusterNodesPage::resizeEvent(QResizeEvent*)
{
    const bool hasPartitions = m_cluster.capabilities().hasPartitions;
    for (const auto& [column, least] : {std::pair(Partitions, 880), {Features, 990}})
        m_table->setColumnHidden(column, !hasPartitions || width() < least);
}

void ClusterNodesPage::fetch(QObject* owner)
{
    load(server().api().nodes(m_cluster.name()), owner,
         [this](const Page<NodeReport>& nodes) { showNodes(nodes.items); });
}

void ClusterNodesPage::showNodes(const QList<NodeReport>& nodes)
{
    m_shown = nodes;
    resizeEvent(nullptr);
    QStringList keys;
    QList<QStringList> rows;
    Machine all;
    for (const NodeReport& node : nodes) {
        all.total += node.machine.total;
        all.reserved += node.machine.reserved;
        QStringList names;
        for (const NodeTask& task : node.tasks)
            names << task.name;
        names.removeDuplicates();
        keys << node.machine.name;
        rows << QStringList{node.machine.name, pillOfNode(node).text} + nodeShares(node.machine)
                    + QStringList{node.partitions.join(", "), node.features.join(", "),
                                  names.isEmpty() ? node.reason : names.join(", ")};
    }
    m_nodes->setShare(static_cast<double>(std::ranges::count_if(nodes, isInService)),
                      static_cast<double>(nodes.size()));
    m_gpus->setShare(all.reserved.gpus, all.total.gpus);
    m_cpus->setShare(all.reserved.cpus(), all.total.cpus());
    m_memory->setShare(static_cast<double>(all.reserved.memory) / GiB, static_cast<double>(all.total.memory) / GiB,
                       " GiB");
    for (Tile* tile : nodes.isEmpty() ? QList{m_nodes, m_gpus, m_cpus, m_memory} : QList<Tile*>())
        tile->setFigure("–");
    setEmptyText("server", tr("No nodes"), tr("The cluster shows your account none."));
    m_rows->setRows(keys, rows);
}

QString ClusterNodesPage::jobOn(int row) const
{
    return m_shown.value(row).tasks.value(0).id;
}

CellLook ClusterNodesPage::nodeLook(const QModelIndex& index) const
{
    const NodeReport node = m_shown.value(index.row());
    if (index.column() == State)
        return {.pill = pillOfNode(node), .toolTip = node.reason};
    if (index.column() == Users && !jobOn(index.row()).isEmpty())
        return {.isLink = true};
    return {.colorRole = index.column() >= Partitions ? ColorRole::Muted : ColorRole::Text,
            .isStrong = index.column() == Name};
}

} // namespace ty::ui
