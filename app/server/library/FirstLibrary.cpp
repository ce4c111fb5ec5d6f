#include "app/server/library/FirstLibrary.h"

#include "app/server/library/EnvironmentSearch.h"
#include "models/domain/JobName.h"
#include "models/domain/Text.h"

namespace ty::server {
namespace {

constexpr QLatin1String fashionMnist("fashion-mnist");
constexpr QLatin1String fashionMnistFolder("/usr/share/datasets/fashion-mnist");

void addEnvironments(Library& library, const Account& account)
{
    const auto add = [&library](const Environment& environment, const QString& title, const QString& description) {
        library.items << LibraryItem{
            LibraryKind::Environment, environment.name, title, description, {.environment = environment}};
    };
    add({"host", EnvironmentKind::Host}, Tr::tr("This computer"), Tr::tr("The programs installed here"));
    add({"system-python", EnvironmentKind::Host, "/usr/bin"}, Tr::tr("System Python"), {});
    library.items << newEnvironments(account, library);
}

/// Whole GiB, and never all of it: the desktop needs some too.
qint64 memoryShare(const Machine& machine, double part)
{
    return static_cast<qint64>(static_cast<double>(machine.total.memory) * 0.9 * part) / GiB * GiB;
}

void addComputeSizes(Library& library, const Machine& machine)
{
    const auto add = [&library](const QString& wanted, const QString& title, const Resources& resources,
                                const QString& gpuType = {}) {
        const QString name = library.freeNameFor(LibraryKind::Compute, wanted);
        library.items << LibraryItem{
            LibraryKind::Compute, name, title, {}, {.compute = Compute{name, resources, gpuType}}};
    };
    const qint64 cpus = machine.total.milliCpus / 1000;
    QStringList types;
    for (const Gpu& gpu : machine.gpus)
        types << gpu.shortName();
    const QStringList everyGpu = types;
    types.removeDuplicates();
    for (const QString& type : std::as_const(types)) {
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

} // namespace

Library firstLibrary(const Account& account, const Machine& machine)
{
    Library library;
    library.items << LibraryItem{LibraryKind::Project,
                                 defaultProject,
                                 defaultProject,
                                 Tr::tr("Jobs that name no other project"),
                                 {.project = defaultProject}};
    addEnvironments(library, account);
    addComputeSizes(library, machine);
    library.items << LibraryItem{
        LibraryKind::Data,
        fashionMnist,
        Tr::tr("Fashion-MNIST"),
        Tr::tr("70,000 pictures of clothes, by Zalando Research"),
        {.data = QList<DataSource>{{.name = fashionMnist, .path = fashionMnistFolder, .format = "idx"}}}};
    for (LibraryItem& item : library.items)
        item.revision = 1;
    return library;
}

} // namespace ty::server
