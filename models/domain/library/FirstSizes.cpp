#include "models/domain/library/FirstSizes.h"

#include "models/core/Text.h"

#include <QRegularExpression>

namespace ty {
namespace {

/// Whole GiB, and never all of it: the desktop needs some too.
qint64 memoryShare(const Machine& machine, double part)
{
    return static_cast<qint64>(static_cast<double>(machine.total.memory) * 0.9 * part) / GiB * GiB;
}

} // namespace

void addFirstSizes(Library& library, const Machine& machine)
{
    const auto add = [&library](const QString& wanted, const QString& title, const Resources& resources,
                                const QString& gpuType = {}) {
        const QString name = library.freeNameFor(LibraryKind::Compute, wanted);
        library.items << LibraryItem{
            LibraryKind::Compute, name, title, {}, {.compute = Compute{name, resources, gpuType}}};
    };
    const qint64 cpus = machine.total.milliCpus / 1000;
    const QStringList everyGpu = textsOf(machine.gpus, &Gpu::shortName);
    const QStringList types = distinct(everyGpu);
    for (const QString& type : types) {
        const auto available = static_cast<int>(everyGpu.count(type));
        for (int count = 1; count <= available;
             count = count == available ? count + 1 : std::min(count * 2, available)) {
            // Half of the GPUs' share of the rest, so that jobs without a GPU can run beside them.
            const double part = 0.5 * count / static_cast<double>(everyGpu.size());
            const double milliCpus = static_cast<double>(machine.total.milliCpus) * part;
            const qint64 step = milliCpus >= 1000 ? 1000 : 10;
            add(QString("gpu-%1").arg(count), QString("%1 × %2").arg(count).arg(type),
                {static_cast<qint64>(milliCpus) / step * step, memoryShare(machine, part), count},
                types.size() > 1 ? type : QString());
        }
    }
    add("small", Tr::tr("One CPU"), {1000, memoryShare(machine, 0.5 / static_cast<double>(cpus))});
    if (cpus >= 4)
        add("half", Tr::tr("Half the CPUs"), {cpus / 2 * 1000, memoryShare(machine, 0.5)});
    if (cpus >= 2)
        add("all-cpus", Tr::tr("All CPUs"), {cpus * 1000, memoryShare(machine, 1)});
}

bool isFirstSize(const LibraryItem& size)
{
    static const QRegularExpression names(R"(^(small|half|all-cpus|gpu-\d+(-\d+)?)$)");
    return size.project.isEmpty() && size.spec.cluster.isEmpty() && size.revision == 1
           && names.match(size.name).hasMatch();
}

} // namespace ty
