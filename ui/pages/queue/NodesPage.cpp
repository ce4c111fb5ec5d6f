#include "ui/pages/queue/NodesPage.h"

#include "models/core/Text.h"
#include "ui/pages/queue/ClusterNodesPage.h"
#include "ui/widgets/Controls.h"
#include "ui/widgets/Labels.h"
#include "ui/widgets/Layout.h"

#include <QAction>

namespace ty::ui {
namespace {

Pill pillOfGpu(const Gpu& gpu)
{
    const QString state = NodeReport::stateOf(gpu);
    if (gpu.mode == GpuMode::Withdrawn)
        return {"stop", state, {}};
    if (gpu.inUse)
        return {"play", state, theme::toneOf(JobStatus::Running)};
    return gpu.isOffered() ? Pill{"check", state, theme::toneOf(JobStatus::Completed)}
                           : Pill{"alert", state, theme::toneOf(JobStatus::Queued)};
}

QStringList holderCells(const NodeTask* task)
{
    if (!task)
        return {};
    return {task->project, task->owner, formatMoment(task->since)};
}

} // namespace

NodesPage::NodesPage(ServerSession& server, QWidget* cluster)
    : LivePage(server, std::chrono::seconds(3)),
      m_rows(new TextTable(
          {tr("Resource"), tr("Model or size"), tr("State"), tr("Used by"), tr("Project"), tr("Member"), tr("Since")},
          this)),
      m_table(new RowTable(m_rows, tr("GPUs and tasks"), [this](const QModelIndex& index) { return nodeLook(index); })),
      m_withdraw(new QAction(this)), m_share(new QAction(this))
{
    m_table->setColumnWidths(User,
                             {{Place, 90}, {Model, 210}, {State, 140}, {Project, 110}, {Member, 100}, {Since, 110}});
    setLayout(column({row({makePageTitle(tr("Nodes")), stretch, makeButton(m_share), makeButton(m_withdraw), cluster}),
                      row({{m_node, 1}, {m_gpus, 1}, {m_cpus, 1}, {m_memory, 1}}, space::m),
                      notice(),
                      {makeTableCard(m_table), 1}},
                     space::m));

    connect(m_withdraw, &QAction::triggered, this, [this] { toggle(GpuMode::Withdrawn); });
    connect(m_share, &QAction::triggered, this, [this] { toggle(GpuMode::Shared); });
    const auto open = [this](const QModelIndex& index) {
        if (const std::optional<NodeTask> task = m_shown.value(index.row()).task; task && !task->id.isEmpty())
            emit jobRequested(task->id);
    };
    connect(m_table, &RowTable::opened, this, open);
    connect(m_table, &RowTable::linkClicked, this, open);
    // No change tells of an outside process that has begun.
    reloadEvery(std::chrono::seconds(10));
}

void NodesPage::resizeEvent(QResizeEvent*)
{
    for (const auto& [column, least] : {std::pair(Project, 880), {Since, 990}})
        m_table->setColumnHidden(column, width() < least);
}

void NodesPage::fetch(QObject* owner)
{
    load(server().api().nodes(), owner, [this](const Page<NodeReport>& nodes) { showNodes(nodes.items); });
}

void NodesPage::showNodes(const QList<NodeReport>& nodes)
{
    const NodeReport node = nodes.value(0);
    const Machine& machine = node.machine;
    m_node->setFigure(machine.name);
    m_gpus->setShare(machine.reserved.gpus, machine.total.gpus);
    m_cpus->setShare(machine.reserved.cpus(), machine.total.cpus());
    m_memory->setShare(static_cast<double>(machine.reserved.memory) / GiB,
                       static_cast<double>(machine.total.memory) / GiB, " GiB");
    setEmptyText("chip", tr("No GPU, and nothing running"),
                 machine.gpuProblem.isEmpty() ? tr("Jobs that hold CPUs and memory here are listed while they run.")
                                              : machine.gpuProblem);

    QStringList keys;
    QList<QStringList> rows;
    m_shown.clear();
    for (const Gpu& gpu : machine.gpus) {
        const NodeTask* holder = node.holderOf(gpu.index);
        const QString shared =
            gpu.mode == GpuMode::Shared && !holder ? tr("Handed out even when used outside") : QString();
        keys << QString::number(gpu.index);
        rows << QStringList{tr("GPU %1").arg(gpu.index),
                            gpu.shortName() + (gpu.memory ? " · " + formatSize(*gpu.memory) : QString()),
                            NodeReport::stateOf(gpu), joined({node.userOf(gpu), shared})}
                    + holderCells(holder);
        m_shown << Row{node.cluster, machine.name, gpu, holder ? std::optional(*holder) : std::nullopt};
    }
    for (const NodeTask& task : node.tasks) {
        if (!task.gpus.isEmpty() || task.resources.milliCpus == 0)
            continue;
        const bool isOneOfMany = !task.id.isEmpty() && std::ranges::count(node.tasks, task.id, &NodeTask::id) > 1;
        keys << (task.id.isEmpty() ? '#' + QString::number(keys.size()) : task.id + task.task);
        rows << QStringList{tr("No GPU"), describeResources(task.resources), label(task.status),
                            isOneOfMany ? task.name + " · " + task.task : task.name}
                    + holderCells(&task);
        m_shown << Row{node.cluster, machine.name, {}, task};
    }
    m_rows->setRows(keys, rows);
}

void NodesPage::forget()
{
    showNodes({});
    for (Tile* tile : {m_node, m_gpus, m_cpus, m_memory})
        tile->setFigure("–");
}

CellLook NodesPage::nodeLook(const QModelIndex& index) const
{
    const Row shown = m_shown.value(index.row());
    if (index.column() == State && (shown.gpu || shown.task))
        return {.pill = shown.gpu ? pillOfGpu(*shown.gpu) : Pill::of(shown.task.value_or(NodeTask{}).status)};
    if (index.column() == User)
        return shown.task && !shown.task->id.isEmpty() ? CellLook{.isLink = true} : CellLook{ColorRole::Muted};
    return {.colorRole =
                index.column() == Since || (index.column() == Place && !shown.gpu) ? ColorRole::Muted : ColorRole::Text,
            .isStrong = index.column() == Place && shown.gpu};
}

void NodesPage::offerActions()
{
    const std::optional<Gpu> gpu = selected().gpu;
    const GpuMode mode = gpu.value_or(Gpu{}).mode;
    const std::optional<QString> unchosen = reasonIf(!gpu, tr("Select a GPU first."));
    m_withdraw->setText(mode == GpuMode::Withdrawn ? tr("Return to service") : tr("Withdraw"));
    offerToAdmins(m_withdraw,
                  mode == GpuMode::Withdrawn ? tr("Hand it out again")
                                             : tr("Hand it to no new job. One that has it goes on"),
                  unchosen);
    m_share->setText(mode == GpuMode::Shared ? tr("Wait for outside use") : tr("Hand out anyway"));
    offerToAdmins(m_share,
                  mode == GpuMode::Shared ? tr("Hold it back while a process outside Trainyard uses it")
                                          : tr("Also while a process outside Trainyard uses it"),
                  mode == GpuMode::Withdrawn ? tr("It is withdrawn.") : unchosen);
}

void NodesPage::toggle(GpuMode mode)
{
    if (const Row row = selected(); row.gpu)
        perform(server().api().setGpuMode(row.cluster, row.node, row.gpu->index,
                                          row.gpu->mode == mode ? GpuMode::Normal : mode));
}

QWidget* makeNodesPages(ServerSession& server, ShownCluster& cluster, QObject* owner,
                        const std::function<void(const QString&)>& showJob)
{
    auto* pages = new QStackedWidget;
    for (LivePage* page : std::initializer_list<LivePage*>{new NodesPage(server, cluster.makePicker()),
                                                           new ClusterNodesPage(server, cluster)}) {
        pages->addWidget(page);
        QObject::connect(page, &LivePage::jobRequested, owner, showJob);
    }
    const auto follow = [pages, &cluster] {
        pages->setCurrentIndex(cluster.capabilities().placesJobs ? 0 : 1);
        pages->setFocusProxy(pages->currentWidget());
    };
    QObject::connect(&cluster, &ShownCluster::changed, pages, follow);
    follow();
    return pages;
}

} // namespace ty::ui
