#include "models/presentation/Fit.h"

#include "models/core/Text.h"

namespace ty {
namespace {

/// Only its scheduler knows when a job starts, so this says no more than what is free.
Fit fitOnCluster(const JobSpec& part, const SlurmOptions& options, const ClusterStatus& cluster)
{
    const Compute compute = part.compute.value_or(Compute{});
    if (const QList<FieldError> errors = cluster.neverFits(compute, options); !errors.isEmpty())
        return {Fit::Never, Tr::tr("Can never fit"), errors.first().message};
    if (cluster.state != ClusterState::Ready)
        return {Fit::Unknown, label(cluster.state), cluster.message};
    if (cluster.nodes.isEmpty() || cluster.autoscales)
        return {Fit::Unknown, Tr::tr("May fit"), Tr::tr("Only the cluster knows whether a node has room.")};
    if (part.isDistributed())
        return {Fit::Unknown, Tr::tr("Fits a node"), Tr::tr("The tasks start when there is room for all.")};
    const bool isFree = std::ranges::any_of(cluster.nodesFor(options, compute.nodeNames), [&](const ClusterNode& node) {
        return node.takesJobs() && !node.machine.shortfall(part.resources(), compute.gpuType);
    });
    return isFree ? Fit{Fit::StartsNow, Tr::tr("Free now"),
                        Tr::tr("A node has room. The cluster decides which job gets it.")}
                  : Fit{Fit::Waits, Tr::tr("Waits"), Tr::tr("No node has this much free right now.")};
}

} // namespace

Fit Fit::of(const JobSpec& part, const Library& library, const Machine& machine, const QList<ClusterStatus>& clusters)
{
    if (!part.isOnCluster()) {
        Compute all = part.compute.value_or(Compute{});
        all.resources = totalOf(part.tasks());
        return of(all, machine);
    }
    const LibraryItem* item = library.find(LibraryKind::Cluster, part.cluster);
    const ClusterStatus* status = findStatus(clusters, part.cluster);
    const SlurmOptions defaults = item ? item->spec.slurmOptions() : SlurmOptions{};
    const bool isSlurm = item && item->access.isSlurm();
    return fitOnCluster(part, isSlurm ? defaults.overlaidWith(part.slurmOptions()) : SlurmOptions{},
                        status ? *status : ClusterStatus{});
}

Fit Fit::of(const Compute& compute, const Machine& machine)
{
    if (const QList<FieldError> errors = machine.neverFits(compute); !errors.isEmpty())
        return {Never, Tr::tr("Can never fit"), errors.first().message};
    if (const std::optional<QString> lack = machine.shortfall(compute.resources.value_or(Resources{}), compute.gpuType))
        return {Waits, Tr::tr("Waits"), *lack};
    if (machine.waitingJobs > 0)
        return {Waits, Tr::tr("Waits"), Tr::tr("It is free, but other jobs are in line.")};
    return {StartsNow, Tr::tr("Starts now"), {}};
}

} // namespace ty
