#include "app/cli/support/Command.h"
#include "models/presentation/ClusterDetails.h"

namespace ty::cli {
namespace {

void printNode(const NodeReport& node)
{
    const Machine& machine = node.machine;
    printLine(Tr::tr("%1: %2 of %3 CPUs and %4 of %5 reserved")
                  .arg(machine.name, QString::number(machine.reserved.cpus()), QString::number(machine.total.cpus()),
                       formatSize(machine.reserved.memory), formatSize(machine.total.memory)));
    QList<QStringList> rows{{"GPU", "MODEL", "STATE", "MODE", "OWNER", "USED BY"}};
    for (const Gpu& gpu : machine.gpus) {
        const NodeTask* holder = node.holderOf(gpu.index);
        rows << QStringList{QString::number(gpu.index),         gpu.shortName(),
                            NodeReport::stateOf(gpu).toLower(), keyOf(gpu.mode),
                            holder ? holder->owner : "-",       node.userOf(gpu)};
    }
    if (machine.gpus.isEmpty())
        printLine(machine.gpuProblem.isEmpty() ? Tr::tr("It has no GPU.") : machine.gpuProblem);
    else
        printTable(rows);
}

void declareGpuMode(Command command, GpuMode mode)
{
    const QString& index = command.text("GPU", "The GPU's number, as nvidia-smi shows it");
    const QString& name = command.text("--node NAME", "The GPU's node (default: the cluster's first)");
    command.runs([&, mode, &cluster = command.cluster(), &json = command.json()](Session& session) -> Result<int> {
        const int gpu = TRY(optionValue("GPU", index, parseCount, -1));
        const Page<NodeReport> nodes = TRY(session.ask(session.api().nodes(cluster)));
        const QString chosen = name.isEmpty() ? nodes.items.value(0).machine.name : name;
        const NodeReport node = TRY(session.api().setGpuMode(cluster, chosen, gpu, mode).wait());
        printTextOrJson(json, node, printNode);
        return 0;
    });
}

} // namespace

void printClusterNodes(const QList<NodeReport>& nodes)
{
    const auto listed = [](const QStringList& words) { return words.isEmpty() ? "-" : words.join(','); };
    QList<QStringList> rows{{"NODE", "STATE", "GPUS", "CPUS", "MEMORY", "PARTITIONS", "FEATURES", "JOBS OR NOTE"}};
    for (const NodeReport& node : nodes) {
        QStringList notes{node.reason};
        for (const NodeTask& task : node.tasks)
            notes << task.name;
        notes.removeDuplicates();
        rows << (QStringList{node.machine.name, node.state} << nodeShares(node.machine) << listed(node.partitions)
                                                            << listed(node.features) << joined(notes, ", "));
    }
    if (std::ranges::all_of(nodes, &QStringList::isEmpty, &NodeReport::partitions)) { // Those two are Slurm's.
        for (QStringList& row : rows)
            row.remove(5, 2);
    }
    printTable(rows, true);
}

void declareNodes(Command command)
{
    declareGpuMode(command.subcommand("withdraw", "Give a GPU to no new job"), GpuMode::Withdrawn);
    declareGpuMode(command.subcommand("share", "Give a GPU to jobs even while an outside process uses it"),
                   GpuMode::Shared);
    declareGpuMode(command.subcommand("restore", "Undo withdraw or share"), GpuMode::Normal);
    command.runsAlone([&cluster = command.cluster(), &json = command.json()](Session& session) -> Result<int> {
        const Page<NodeReport> nodes = TRY(session.ask(session.api().nodes(cluster)));
        if (json)
            printJson(nodes.items);
        else if (JobSpec{.cluster = cluster}.isOnCluster())
            printClusterNodes(nodes.items);
        else
            std::ranges::for_each(nodes.items, printNode);
        return 0;
    });
}

} // namespace ty::cli
