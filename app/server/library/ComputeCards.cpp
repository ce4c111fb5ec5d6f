#include "app/server/library/ComputeCards.h"

#include "models/core/Text.h"

namespace ty::server {
namespace {

constexpr qsizetype mostCards = 24;

/// The nodes of a partition that are alike.
struct NodeKind {
    QString gpuType;
    int gpus = 0;
    Resources size; ///< Of the smallest.
    QStringList features;
    int count = 0;
};

QList<NodeKind> kindsIn(const ClusterStatus& cluster, const QString& partition)
{
    QList<NodeKind> kinds;
    for (ClusterNode node : cluster.nodesFor({partition}, {})) {
        if (capabilitiesOf(cluster.engine).needsContainer) // The cluster's own containers need some.
            node.machine.total.milliCpus = node.machine.total.milliCpus / 10 * 9;
        QMap<QString, int> types;
        for (const Gpu& gpu : node.machine.gpus)
            ++types[gpu.name];
        if (types.isEmpty())
            types[{}] = 0;
        for (auto type = types.cbegin(); type != types.cend(); ++type) {
            auto kind = std::ranges::find_if(kinds, [&](const NodeKind& k) {
                return k.gpuType == type.key() && k.gpus == *type && k.features == node.features;
            });
            if (kind == kinds.end())
                kind = kinds.insert(kinds.cend(), {type.key(), *type, node.machine.total, node.features});
            kind->size = {std::min(kind->size.milliCpus, node.machine.total.milliCpus),
                          std::min(kind->size.memory, node.machine.total.memory), node.machine.total.gpus};
            ++kind->count;
        }
    }
    return kinds;
}

/// A feature that tells these nodes from the partition's others with the same GPUs.
QString constraintFor(const NodeKind& kind, const QList<NodeKind>& all)
{
    QStringList own = kind.features;
    bool hasRival = false;
    for (const NodeKind& other : all) {
        if (&other == &kind || other.gpuType != kind.gpuType)
            continue;
        hasRival = true;
        own.removeIf([&other](const QString& feature) { return other.features.contains(feature); });
    }
    return hasRival ? own.value(0) : QString();
}

/// The GPUs' share of the node. A tenth of the memory is left, since sites keep some back for the system.
Resources shareOf(const NodeKind& kind, int gpus)
{
    const qint64 cpus = kind.size.milliCpus / 1000;
    const qint64 taken = std::max<qint64>(gpus > 0 ? cpus * gpus / kind.size.gpus : std::min<qint64>(cpus, 4), 1);
    const qint64 usable = kind.size.memory / 10 * 9;
    const qint64 memory = gpus > 0 ? usable * gpus / kind.size.gpus : usable * taken / std::max<qint64>(cpus, 1);
    return {taken * 1000, memory / GiB * GiB, gpus};
}

} // namespace

QList<LibraryItem> computeCardsFor(const ClusterStatus& cluster)
{
    QList<LibraryItem> cards;
    const auto add = [&](const Partition& partition, const NodeKind& kind, const QString& constraint, int gpus) {
        const Resources resources = shareOf(kind, gpus);
        const QString type = gpus == 0 || kind.gpuType == "GPU" ? QString() : kind.gpuType;
        const QString name = joined({cluster.cluster, partition.isDefault ? QString() : partition.name, constraint,
                                     gpus == 0 ? "cpu" : QString("%1-%2").arg(kind.gpuType.toLower()).arg(gpus)},
                                    "-");
        const QString about = joined({counted(kind.count, Tr::tr("node"), Tr::tr("nodes")), kind.features.join(", ")});
        if (cards.size() < mostCards && std::ranges::count(cards, name, &LibraryItem::name) == 0)
            cards << LibraryItem{
                LibraryKind::Compute,
                name,
                gpus == 0 ? counted(resources.cpus(), Tr::tr("CPU"), Tr::tr("CPUs"))
                          : QString("%1 × %2").arg(gpus).arg(kind.gpuType),
                gpus == 0 && kind.gpus > 0 ? QString() : about,
                {.cluster = cluster.cluster,
                 .compute = Compute{name, resources, type},
                 .slurm = partition.name.isEmpty()
                              ? std::nullopt
                              : std::optional(SlurmOptions{.partition = partition.name, .constraint = constraint})}};
    };

    QList<Partition> partitions =
        capabilitiesOf(cluster.engine).hasPartitions ? cluster.partitions : QList{Partition{.isDefault = true}};
    std::ranges::stable_partition(partitions, &Partition::isDefault);
    for (const Partition& partition : std::as_const(partitions)) {
        const QList<NodeKind> kinds = kindsIn(cluster, partition.name);
        for (const NodeKind& kind : kinds) {
            add(partition, kind, constraintFor(kind, kinds), std::min(kind.gpus, 1));
            add(partition, kind, constraintFor(kind, kinds), kind.gpus);
        }
        if (partition.isDefault && !kinds.isEmpty())
            add(partition, kinds.first(), {}, 0);
    }
    return cards;
}

ComputeCardOffer::ComputeCardOffer(LibraryService& library) : m_library(library)
{
    connect(&library, &LibraryService::changed, this, [this] {
        m_offered.removeIf([this](const QString& name) { return !m_library.library().capabilitiesOf(name).isRemote; });
    });
}

void ComputeCardOffer::offer(const ClusterStatus& cluster)
{
    if (cluster.state != ClusterState::Ready || m_offered.contains(cluster.cluster))
        return;
    m_offered << cluster.cluster;
    const auto isOfCluster = [&cluster](const LibraryItem& item) { return item.spec.cluster == cluster.cluster; };
    if (std::ranges::any_of(m_library.library().ofKind(LibraryKind::Compute), isOfCluster))
        return;
    for (const LibraryItem& card : computeCardsFor(cluster))
        std::ignore = m_library.save(Member::singleUser({}), card); // A card whose name is taken is left out.
}

} // namespace ty::server
