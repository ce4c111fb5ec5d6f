#include "models/presentation/ClusterDetails.h"

#include "models/core/Text.h"

namespace ty {
namespace {

QString describe(const Partition& partition)
{
    const QString traits =
        joined({partition.isDefault ? Tr::tr("default") : QString(),
                partition.maxTime ? Tr::tr("up to %1").arg(exactDuration(*partition.maxTime)) : QString(),
                partition.isUp ? QString() : Tr::tr("down")},
               ", ");
    return traits.isEmpty() ? partition.name : partition.name + " (" + traits + ')';
}

} // namespace

QList<Detail> clusterDetails(const ClusterStatus& status)
{
    const bool isReady = status.state == ClusterState::Ready;
    const QString runtime =
        status.containerRuntime.isEmpty() ? Tr::tr("No Apptainer or podman") : status.containerRuntime;
    const ClusterStep* failed = status.failedStep();
    QList<Detail> details{
        {Tr::tr("State"), joined({label(status.state), isReady ? QString() : status.message}, ". ")},
        {Tr::tr("Test failed"), isReady && failed ? failed->message : QString()},
        {Tr::tr("Last reached"),
         status.seenAt && !isReady ? toLocal(*status.seenAt).toString("yyyy-MM-dd HH:mm") : QString()},
        {Tr::tr("Account"),
         status.isOperator ? Tr::tr("%1, with an operator's rights").arg(status.account) : status.account},
        {Tr::tr("Slurm"), status.slurmVersion},
        {Tr::tr("Kubernetes"), status.kubernetesVersion},
        {Tr::tr("Containers"), status.slurmVersion.isEmpty() ? QString() : runtime},
        {Tr::tr("Size"), status.inventory()},
        {Tr::tr("Partitions"), linesOf(status.partitions, [](const Partition& one) { return describe(one); })}};
    return withValues(details);
}

QStringList nodeShares(const Machine& node)
{
    const auto share = [](double used, double total, const QString& unit = {}) {
        const auto rounded = [](double value) { return QString::number(std::round(value * 10) / 10); };
        return total > 0 ? joined({Tr::tr("%1 of %2").arg(rounded(used), rounded(total)), unit}, " ") : "–";
    };
    const QStringList types = distinct(textsOf(node.gpus, &Gpu::shortName));
    return {
        share(node.reserved.gpus, node.total.gpus, types.join(", ")), share(node.reserved.cpus(), node.total.cpus()),
        share(static_cast<double>(node.reserved.memory) / GiB, static_cast<double>(node.total.memory) / GiB, "GiB")};
}

NodeReport reportOf(const ClusterNode& node)
{
    return {.machine = node.machine,
            .state = node.state,
            .reason = node.reason,
            .partitions = node.partitions,
            .features = node.features};
}

} // namespace ty
