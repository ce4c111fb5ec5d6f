#include "app/server/api/tensorone/Infrastructure.h"

#include <QRegularExpression>

namespace ty::server::tensorone {
namespace {

constexpr QLatin1String defaultGpu("rtx-4090");
constexpr qint64 defaultMemory = 32 * GiB;

/// GPUs of one kind that a job can have.
struct Offer {
    QString cluster; ///< Empty for the server.
    Gpu gpu;
    int count = 0;
};

QList<Offer> offersOf(const Machine& machine, const QList<LibraryItem>& cards)
{
    QList<Offer> offers;
    const auto offerFor = [&offers](const QString& cluster, const Gpu& gpu) -> Offer& {
        const auto found = std::ranges::find_if(
            offers, [&](const Offer& offer) { return offer.cluster == cluster && offer.gpu.name == gpu.name; });
        return found == offers.end() ? offers.emplace_back(Offer{cluster, gpu}) : *found;
    };
    for (const Gpu& gpu : machine.gpus)
        ++offerFor({}, gpu).count;
    for (const LibraryItem& card : cards) {
        if (!card.spec.isOnCluster() || card.spec.resources().gpus == 0)
            continue;
        Offer& offer = offerFor(card.spec.cluster, {.name = card.spec.gpuType()});
        offer.count = std::max(offer.count, card.spec.resources().gpus);
    }
    return offers;
}

QString listed(const QList<Offer>& offers)
{
    QStringList names;
    for (const Offer& offer : offers)
        names << Tr::tr("%1 × %2 on %3")
                     .arg(QString::number(offer.count), offer.gpu.name.isEmpty() ? "GPU" : offer.gpu.shortName(),
                          offer.cluster.isEmpty() ? Tr::tr("the server") : offer.cluster);
    return names.isEmpty() ? Tr::tr("There is no GPU at all. Leave out gpuType and gpuCount to run on the CPU.")
                           : Tr::tr("There are: %1.").arg(names.join(", "));
}

/// The card with just so many of these GPUs, or else the first with any, in proportion.
JobSpec sizeFor(const QList<LibraryItem>& cards, const Offer& offer, int gpus)
{
    QList<JobSpec> fitting;
    for (const LibraryItem& card : cards) {
        if ((card.spec.isOnCluster() ? card.spec.cluster : QString()) == offer.cluster
            && (card.spec.resources().gpus > 0) == (gpus > 0) && offer.gpu.isOfType(card.spec.gpuType()))
            fitting << card.spec;
    }
    const auto exact = std::ranges::find(fitting, gpus, [](const JobSpec& card) { return card.resources().gpus; });
    JobSpec size =
        exact != fitting.end() ? *exact : fitting.value(0, {.compute = Compute{.resources = Resources{.gpus = gpus}}});
    Compute& compute = *size.compute;
    if (const Resources own = size.resources(); own.gpus != gpus) {
        compute.name.clear();
        compute.resources = Resources{own.milliCpus * gpus / own.gpus, own.memory * gpus / own.gpus / MiB * MiB, gpus};
        if (compute.pricePerHour)
            *compute.pricePerHour *= static_cast<double>(gpus) / own.gpus;
    }
    return size;
}

/// The word by which the queue finds the most of the server's GPUs of this type, and no other. One model can have
/// several names, and one name can be part of another.
QString queuesWordFor(const QString& type, const Machine& machine)
{
    QStringList words{type, type.section('-', 0, -2), type.section('-', -1)};
    for (const Gpu& gpu : machine.gpus)
        words << gpu.shortName();
    return *std::ranges::max_element(words, {}, [&](const QString& word) {
        QList<Gpu> found = machine.gpus;
        found.removeIf([&word](const Gpu& gpu) { return !gpu.isOfType(word); });
        return !word.isEmpty() && std::ranges::all_of(found, [&type](const Gpu& gpu) { return isOfType(gpu, type); })
                   ? found.size()
                   : 0;
    });
}

qint64 readSize(const Field& in)
{
    const Result<qint64> size = parseSize(in.text());
    if (in.isGiven() && (!size || *size == 0))
        in.refuse(size ? Tr::tr("Give a size such as 32GB.") : size.error().message);
    return size ? *size : 0;
}

} // namespace

bool isOfType(const Gpu& gpu, const QString& type)
{
    static const QRegularExpression size(R"([-_ ](\d+) ?gb\b)", QRegularExpression::CaseInsensitiveOption);
    const auto gigabytesIn = [](const QString& name) { return size.match(name).captured(1).toDouble(); };
    const double wanted = gigabytesIn(type);
    const double own =
        gigabytesIn(gpu.name) > 0 ? gigabytesIn(gpu.name) : static_cast<double>(gpu.memory.value_or(0)) / GiB;
    return gpu.isOfType(QString(type).remove(size))
           && (wanted == 0 || own == 0 || std::abs(own - wanted) < wanted / 10);
}

Infrastructure Infrastructure::read(const Field& in)
{
    if (in["nodeCount"].whole(1) > 1)
        in["nodeCount"].unsupported();
    return {in["gpuType"].text().trimmed(), in["gpuCount"].whole(1, 8), readSize(in["memory"]),
            readSize(in["storage"])};
}

Result<Infrastructure::Placed> Infrastructure::place(const RouteCall& call, const QString& project, bool spreads,
                                                     Dispatcher& dispatcher) const
{
    const Machine machine = dispatcher.machine();
    const QList<LibraryItem> cards = call.library().usableIn(LibraryKind::Compute, project);
    const QList<Offer> all = offersOf(machine, cards);
    const bool asksForGpu = !gpuType.isEmpty() || gpuCount;
    const int gpus = asksForGpu || !machine.gpus.isEmpty() ? gpuCount.value_or(1) : 0;
    QList<Offer> offers = all;
    offers.removeIf(
        [&](const Offer& offer) { return !isOfType(offer.gpu, gpuType) || (!asksForGpu && !offer.cluster.isEmpty()); });
    if (asksForGpu && offers.isEmpty())
        return Error::at({{gpuType.isEmpty() ? "infrastructure.gpuCount" : "infrastructure.gpuType",
                           (gpuType.isEmpty() ? QString() : Tr::tr("No GPU is of the type %1. ").arg(inQuotes(gpuType)))
                               + listed(all)}});
    const auto countHere = [&machine](const QString& type) {
        return std::ranges::count_if(machine.gpus, [&type](const Gpu& gpu) { return isOfType(gpu, type); });
    };
    const QString type = gpuType.isEmpty() && countHere(defaultGpu) >= gpus ? defaultGpu : gpuType;
    std::ranges::stable_sort(offers, {}, [&](const Offer& offer) {
        return std::tuple((offer.cluster.isEmpty() ? countHere(type) : offer.count) < gpus, !offer.cluster.isEmpty(),
                          !isOfType(offer.gpu, type));
    });
    const Offer offer = offers.value(0);

    const int tasks = spreads ? std::max(gpus, 1) : 1;
    Placed placed{sizeFor(cards, offer, gpus / tasks)};
    Compute& compute = *placed.spec.compute;
    const Compute card = compute;
    if (memory > 0 || (offer.cluster.isEmpty() && machine.total.memory >= 2 * defaultMemory))
        compute.resources->memory = (memory > 0 ? memory : defaultMemory) / tasks / MiB * MiB;
    compute.storage = storage > 0 ? storage / tasks / MiB * MiB : compute.storage;
    if (gpus > 0 && offer.cluster.isEmpty())
        compute.gpuType = type.isEmpty() ? type : queuesWordFor(type, machine);
    if (compute.resources != card.resources)
        compute.name.clear();
    if (tasks > 1)
        placed.spec.deployment = Deployment{DeploymentType::MasterWorker, tasks - 1};
    if (gpus == 0)
        placed.notice = Tr::tr("Runs on the CPU, since the request names no GPU and the server has none.");
    else if (type.isEmpty())
        placed.notice =
            Tr::tr("Takes GPUs of any type, since the request names none and the default, %1, is not at hand.")
                .arg(defaultGpu);
    return placed;
}

} // namespace ty::server::tensorone
