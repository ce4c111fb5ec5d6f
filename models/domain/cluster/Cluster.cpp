#include "models/domain/cluster/Cluster.h"

#include "models/core/Paths.h"
#include "models/core/Text.h"
#include "models/domain/cluster/KubernetesOptions.h"

#include <QRegularExpression>

namespace ty {
namespace {

/// An expression with brackets or counts always passes, since only Slurm can evaluate it.
bool meetsConstraint(const ClusterNode& node, const QString& constraint)
{
    static const QRegularExpression intricate(R"([\[(*]|&.*\||\|.*&)");
    static const QRegularExpression both("[&,]");
    if (constraint.isEmpty() || constraint.contains(intricate))
        return true;
    const auto has = [&node](const QString& feature) { return node.features.contains(feature); };
    return constraint.contains('|') ? std::ranges::any_of(constraint.split('|'), has)
                                    : std::ranges::all_of(constraint.split(both), has);
}

QStringList gathered(const QList<ClusterNode>& nodes, const std::function<QStringList(const ClusterNode&)>& part)
{
    QStringList all;
    for (const ClusterNode& node : nodes)
        all << part(node);
    return all;
}

QStringList gpuTypesOf(const ClusterNode& node)
{
    return textsOf(node.machine.gpus, &Gpu::name);
}

std::optional<FieldError> unknownName(const ClusterStatus& cluster, const Compute& compute, const SlurmOptions& options)
{
    const QStringList partitions = textsOf(cluster.partitions, &Partition::name);
    for (const QString& name : options.partition.split(',', Qt::SkipEmptyParts)) {
        if (!partitions.contains(name))
            return FieldError{"slurm.partition", Tr::tr("%1 has no partition %2.").arg(cluster.cluster, inQuotes(name))
                                                     + suggestion(name, partitions)};
    }
    const QStringList names = textsOf(cluster.nodes, [](const ClusterNode& node) { return node.machine.name; });
    for (const QString& name : compute.nodeNames) {
        if (!names.contains(name))
            return FieldError{"compute.nodeNames", Tr::tr("%1 has no node %2.").arg(cluster.cluster, inQuotes(name))
                                                       + suggestion(name, names)};
    }
    if (cluster.nodesFor({options.partition}, compute.nodeNames).isEmpty())
        return FieldError{compute.nodeNames.isEmpty() ? "slurm.partition" : "compute.nodeNames",
                          Tr::tr("The partition has no such node.")};
    if (!cluster.nodesFor(options, compute.nodeNames).isEmpty())
        return std::nullopt;
    const QStringList features =
        distinct(gathered(cluster.nodesFor({options.partition}, compute.nodeNames), &ClusterNode::features));
    return FieldError{"slurm.constraint",
                      Tr::tr("No node that the job may use has %1.").arg(inQuotes(options.constraint))
                          + suggestion(options.constraint, features)};
}

/// The context and the namespace are never left to the kubeconfig, where a change would put running jobs out of sight.
QList<FieldError> checkKubernetesAccess(const ClusterAccess& access)
{
    static const QRegularExpression ownFolders(R"(^/(trainyard|trainyard-secrets|mnt/pvc|mnt/nfs)(/|$)|^/mnt/?$)");
    QList<FieldError> errors;
    if (access.context.isEmpty())
        errors << FieldError{"context", Tr::tr("Give a context of your kubeconfig.")};
    if (access.space.isEmpty())
        errors << FieldError{"namespace", Tr::tr("Give the namespace in which you may create jobs.")};
    for (const auto& [key, name] :
         {std::pair("namespace", access.space), {"volume", access.volume}, {"storageClass", access.storageClass}}) {
        if (const std::optional<QString> error = objectNameError(name))
            errors << FieldError{key, *error};
    }
    if (!access.volume.isEmpty() && (!access.storageClass.isEmpty() || access.volumeSize > 0))
        errors << FieldError{
            "volume", Tr::tr("A storage class and a size are for the claim that Trainyard makes if you name none.")};
    if (!access.kubeconfig.isEmpty() && !isAnchored(access.kubeconfig))
        errors << FieldError{"kubeconfig", Tr::tr("Give a path that starts with “/” or “~/”.")};
    if (access.workFolder.startsWith('~') || access.workFolder.contains('{') || access.workFolder.contains(ownFolders))
        errors << FieldError{"workFolder", Tr::tr("Give a free place in a pod, such as %1.").arg(defaultPodWorkFolder)};
    if (!access.ssh.isEmpty())
        errors << FieldError{"ssh", Tr::tr("Kubernetes is reached through kubectl, not ssh.")};
    return errors;
}

} // namespace

QString ClusterAccess::workFolderOrDefault() const
{
    if (!workFolder.isEmpty())
        return workFolder;
    if (isKubernetes())
        return defaultPodWorkFolder;
    return defaultWorkFolder;
}

QList<FieldError> ClusterAccess::check() const
{
    static const QRegularExpression host(R"(^(ssh://)?([\w.@\\][\w.@\\-]*@)?[\w\[][\w.:\[\]-]*\z)");
    static const QRegularExpression folder(R"(^(~|/[\w.+@-]|~/)([\w./+@-]|\{user\})*\z)");
    QList<FieldError> errors = isKubernetes() ? checkKubernetesAccess(*this) : QList<FieldError>();
    if (isSlurm() && !(context + space + kubeconfig + volume + storageClass).isEmpty())
        errors << FieldError{"engine", Tr::tr("A context, a namespace and a volume are for Kubernetes.")};
    if (!ssh.isEmpty() && !ssh.contains(host))
        errors << FieldError{"ssh", Tr::tr("Give only the host, such as login.example.org or me@hpc. A port, a key or "
                                           "a jump host belongs in ~/.ssh/config.")};
    if (!workFolder.isEmpty()
        && (!workFolder.contains(folder) || workFolder == "~" || workFolder == "~/" || workFolder.contains("..")))
        errors << FieldError{"workFolder", Tr::tr("Give a folder of its own that starts with “/” or “~/”, with no "
                                                  "spaces or special signs, such as /scratch/{user}/trainyard.")};
    if (pollInterval && (*pollInterval < std::chrono::seconds(1) || *pollInterval > std::chrono::minutes(10)))
        errors << FieldError{"pollInterval", Tr::tr("Give a time from 1s to 10m.")};
    return errors;
}

bool ClusterNode::takesJobs() const
{
    static const QRegularExpression working("^(ready|idle|mix|alloc|comp|plan|power|res)[^*]*$");
    return state.contains(working);
}

QString label(ClusterState state)
{
    return std::array{Tr::tr("Not connected"),         Tr::tr("Connecting"),
                      Tr::tr("Waits for sign-in"),     Tr::tr("Connected"),
                      Tr::tr("Slurm does not answer"), Tr::tr("Unreachable")}
        .at(static_cast<size_t>(state));
}

const ClusterStep* ClusterStatus::failedStep() const
{
    const auto failed = std::ranges::find(steps, false, &ClusterStep::ok);
    return failed == steps.end() ? nullptr : &*failed;
}

const Partition* ClusterStatus::partition(const QString& name) const
{
    const auto found = std::ranges::find_if(partitions, [first = name.section(',', 0, 0)](const Partition& one) {
        return first.isEmpty() ? one.isDefault : one.name == first;
    });
    return found == partitions.end() ? nullptr : &*found;
}

QList<ClusterNode> ClusterStatus::nodesFor(const SlurmOptions& options, const QStringList& nodeNames) const
{
    QStringList wanted = options.partition.split(',', Qt::SkipEmptyParts);
    if (wanted.isEmpty() && partition({}))
        wanted << partition({})->name;
    QList<ClusterNode> allowed = nodes;
    allowed.removeIf([&](const ClusterNode& node) {
        const bool isIn = wanted.isEmpty() || std::ranges::any_of(wanted, [&node](const QString& name) {
                              return node.partitions.contains(name);
                          });
        return !isIn || !meetsConstraint(node, options.constraint)
               || (!nodeNames.isEmpty() && !nodeNames.contains(node.machine.name));
    });
    return allowed;
}

QList<FieldError> ClusterStatus::neverFits(const Compute& compute, const SlurmOptions& options) const
{
    if (nodes.isEmpty() || autoscales)
        return {};
    if (const std::optional<FieldError> error = unknownName(*this, compute, options))
        return {*error};

    const Resources request = compute.resources.value_or(Resources{});
    const QList<ClusterNode> allowed = nodesFor(options, compute.nodeNames);
    Resources most{0};
    for (const ClusterNode& node : allowed) {
        if (node.machine.neverFits(request, compute.gpuType).isEmpty())
            return {};
        const auto gpus = std::ranges::count_if(node.machine.gpus,
                                                [&compute](const Gpu& gpu) { return gpu.isOfType(compute.gpuType); });
        most = {std::max(most.milliCpus, node.machine.total.milliCpus),
                std::max(most.memory, node.machine.total.memory), std::max(most.gpus, static_cast<int>(gpus))};
    }
    const QString where =
        partition(options.partition) ? Tr::tr("the partition %1").arg(partition(options.partition)->name) : cluster;
    const QStringList types = distinct(gathered(allowed, gpuTypesOf));
    if (request.gpus > 0 && most.gpus == 0 && !types.isEmpty())
        return {{"compute.gpuType", Tr::tr("There is no GPU of type %1 in %2.").arg(inQuotes(compute.gpuType), where)
                                        + suggestion(compute.gpuType, types)}};
    const char* field = "compute.cpus";
    if (request.gpus > most.gpus)
        field = "compute.gpus";
    else if (request.memory > most.memory)
        field = "compute.memory";
    return {{field,
             Tr::tr("No node in %1 has %2. The most is %3.")
                 .arg(where, describeResources(request, compute.gpuType), describeResources(most, compute.gpuType))}};
}

QString ClusterStatus::inventory() const
{
    if (nodes.isEmpty())
        return {};
    const QStringList gpus = gathered(nodes, gpuTypesOf);
    QStringList counts;
    for (const QString& type : distinct(gpus))
        counts << QString("%1 × %2").arg(gpus.count(type)).arg(type);
    const QString size = counted(static_cast<double>(nodes.size()), Tr::tr("node"), Tr::tr("nodes"));
    return joined({size, counts.join(", ")});
}

const ClusterStatus* findStatus(const QList<ClusterStatus>& statuses, const QString& cluster)
{
    const auto found = std::ranges::find_if(statuses, [&cluster](const ClusterStatus& status) {
        return status.cluster.compare(cluster, Qt::CaseInsensitive) == 0;
    });
    return found == statuses.end() ? nullptr : &*found;
}

Machine ClusterStatus::whole() const
{
    Machine all{cluster};
    for (const ClusterNode& node : nodes) {
        all.total += node.machine.total;
        all.reserved += node.machine.reserved;
    }
    return all;
}

} // namespace ty
