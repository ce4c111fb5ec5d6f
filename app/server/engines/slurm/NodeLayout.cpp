#include "app/server/engines/slurm/NodeLayout.h"

#include "models/core/Text.h"

namespace ty::server::slurm {
namespace {

auto weightOf(const Resources& resources)
{
    return std::tuple(resources.gpus, resources.milliCpus, resources.memory);
}

/// Each task in turn goes to the node with the least load, so the first, which the others look for, is on the first
/// node.
NodeLayout spreadEvenly(const QList<PlannedTask>& tasks, int nodes)
{
    NodeLayout layout{nodes};
    QList<Resources> loads(nodes, Resources{0});
    for (const PlannedTask& task : tasks) {
        const Resources need = task.resources();
        const auto load = need == Resources{0} ? loads.begin() : std::ranges::min_element(loads, {}, weightOf);
        NodeLayout::Seat seat{static_cast<int>(load - loads.begin())};
        while (seat.gpus.size() < need.gpus)
            seat.gpus << load->gpus++;
        load->milliCpus += need.milliCpus;
        load->memory += need.memory;
        layout.seats << seat;
        layout.perNode = {std::max(layout.perNode.milliCpus, load->milliCpus),
                          std::max(layout.perNode.memory, load->memory), std::max(layout.perNode.gpus, load->gpus)};
    }
    layout.perNode.milliCpus = std::max<qint64>((layout.perNode.milliCpus + 999) / 1000, 1) * 1000;
    return layout;
}

/// Slurm knows a type only by its whole name, where a job may say `a100` for `nvidia_a100_80gb`.
QString slurmTypeFor(const QString& type, const QList<ClusterNode>& nodes)
{
    QString found;
    for (const ClusterNode& node : type.isEmpty() ? QList<ClusterNode>() : nodes) {
        for (const Gpu& gpu : node.machine.gpus) {
            if (gpu.name.compare(type, Qt::CaseInsensitive) == 0)
                return gpu.name;
            if (found.isEmpty() && gpu.isOfType(type))
                found = gpu.name;
        }
    }
    return found.isEmpty() ? type : found;
}

Result<QString> commonGpuType(const QList<PlannedTask>& tasks)
{
    QString type;
    for (const PlannedTask& task : tasks) {
        if (task.resources().gpus == 0 || task.compute.gpuType.isEmpty())
            continue;
        if (!type.isEmpty() && type.compare(task.compute.gpuType, Qt::CaseInsensitive) != 0)
            return Error::at(
                {{"deployment", Tr::tr("On Slurm all tasks of a job have one type of GPU, and these ask for %1 and %2.")
                                    .arg(inQuotes(type), inQuotes(task.compute.gpuType))}});
        type = task.compute.gpuType;
    }
    return type;
}

/// `--nodelist` with more nodes than the job needs means "all of them" in 22.05, and "any of them" later.
void keepTo(NodeLayout& layout, const QStringList& names, const ClusterStatus& cluster)
{
    if (names.size() == layout.nodes)
        layout.included = names;
    for (const ClusterNode& node : names.size() > layout.nodes ? cluster.nodes : QList<ClusterNode>()) {
        if (!names.contains(node.machine.name))
            layout.excluded << node.machine.name;
    }
}

} // namespace

Result<NodeLayout> layOutOn(const JobSpec& spec, const ClusterStatus& cluster)
{
    const QList<PlannedTask> tasks = spec.tasks();
    const SlurmOptions options = spec.slurmOptions();
    if (const QList<FieldError> errors =
            neverFitsAnyTask(spec, [&](const Compute& compute) { return cluster.neverFits(compute, options); });
        !errors.isEmpty())
        return Error::at(errors);
    const QString type = TRY(commonGpuType(tasks));

    const QStringList names = spec.compute.value_or(Compute{}).nodeNames;
    const QList<ClusterNode> allowed = cluster.nodesFor(options, names);
    const int working = std::max(1, static_cast<int>(std::ranges::count_if(tasks, [](const PlannedTask& task) {
                                     return task.resources() != Resources{0};
                                 })));
    if (options.nodes > working)
        return Error::at({{"slurm.nodes", Tr::tr("The job has work for only %1. Give it more workers, or fewer nodes.")
                                              .arg(counted(working, Tr::tr("node"), Tr::tr("nodes")))}});

    for (int nodes = std::max(options.nodes.value_or(1), 1);; ++nodes) { // 0 is refused with its own reason.
        NodeLayout layout = spreadEvenly(tasks, nodes);
        layout.gpuType = slurmTypeFor(type, allowed);
        const auto fitting = std::ranges::count_if(allowed, [&layout](const ClusterNode& node) {
            return node.machine.neverFits(layout.perNode, layout.gpuType).isEmpty();
        });
        if (fitting >= nodes || cluster.nodes.isEmpty()) {
            keepTo(layout, names, cluster);
            return layout;
        }
        if (options.nodes || nodes >= std::min<qsizetype>(working, allowed.size()))
            return Error::at(
                {{options.nodes ? "slurm.nodes" : "deployment",
                  Tr::tr("On %1 the tasks need %2 on each. The job may use %3 of that size.")
                      .arg(counted(nodes, Tr::tr("node"), Tr::tr("nodes")), describeResources(layout.perNode, type),
                           fitting == 0 ? Tr::tr("no node")
                                        : counted(static_cast<double>(fitting), Tr::tr("node"), Tr::tr("nodes")))}});
    }
}

} // namespace ty::server::slurm
