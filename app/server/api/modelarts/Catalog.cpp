#include "app/server/api/modelarts/Catalog.h"

#include "app/server/api/modelarts/ModelArts.h"
#include "app/server/api/translation/Translation.h"
#include "models/core/Limits.h"

#include <QSysInfo>

namespace ty::server::modelarts {
namespace {

qint64 timesIn(const Machine& machine, const Compute& compute)
{
    const Resources each = compute.resources.value_or(Resources{});
    const qint64 gpus =
        std::ranges::count_if(machine.gpus, [&](const Gpu& gpu) { return gpu.isOfType(compute.gpuType); });
    const auto times = [](qint64 all, qint64 one) { return one > 0 ? all / one : limits::tasks; };
    return std::min({times(machine.total.milliCpus, each.milliCpus), times(machine.total.memory, each.memory),
                     times(gpus, each.gpus)});
}

QJsonObject sizeOf(qint64 bytes)
{
    const bool isWhole = bytes % GiB == 0;
    return {{"size", bytes / (isWhole ? GiB : MiB)}, {"unit", isWhole ? "GB" : "MB"}};
}

QJsonObject gpusOf(const JobSpec& place, const Dispatcher& dispatcher)
{
    const QList<Gpu> all = place.isOnCluster() ? QList<Gpu>() : dispatcher.machine().gpus;
    const auto found = std::ranges::find_if(all, [&place](const Gpu& gpu) { return gpu.isOfType(place.gpuType()); });
    const Gpu gpu = found == all.end() ? Gpu{.name = place.gpuType()} : *found;
    return {{"unit_num", place.resources().gpus},
            {"product_name", gpu.shortName()},
            {"memory", gpu.memory ? QString("%1GB").arg((*gpu.memory + GiB / 2) / GiB) : QString()}};
}

QString engineNameOf(const LibraryItem& item)
{
    return item.spec.framework.value_or(Framework::Custom) == Framework::Custom ? item.name
                                                                                : label(*item.spec.framework);
}

QString engineVersionOf(const LibraryItem& item)
{
    return item.version.isEmpty() ? item.name : item.version;
}

QJsonObject engineOf(const LibraryItem& item)
{
    return {{"engine_id", item.name},
            {"engine_name", engineNameOf(item)},
            {"engine_version", engineVersionOf(item)},
            {"v1_compatible", false},
            {"run_user", ""}};
}

Answer listFlavors(RouteCall& call, Dispatcher& dispatcher, EngineRegistry& engines)
{
    const QString type = call.text("flavor_type").toUpper();
    if (!QStringList{"", "CPU", "GPU", "ASCEND"}.contains(type))
        return Error::at({{"flavor_type", Tr::tr("Give CPU or GPU, not %1.").arg(inQuotes(call.text("flavor_type")))}});
    QJsonArray flavors;
    for (const LibraryItem& item : call.library().usableIn(LibraryKind::Compute, call.scope)) {
        QJsonObject flavor = flavorDetail(call, item.spec, dispatcher, engines);
        flavor["flavor_id"] = item.name;
        flavor["flavor_name"] = item.heading();
        flavor["max_num"] = mostNodes(call, item.spec, dispatcher, engines);
        if (type.isEmpty() || flavor["flavor_type"] == type)
            flavors << flavor;
    }
    return jsonReply({{"total_count", flavors.size()}, {"flavors", flavors}});
}

Answer listEngines(RouteCall& call)
{
    QJsonArray engines;
    for (const LibraryItem& item : call.library().usableIn(LibraryKind::Environment, call.scope)) {
        QJsonArray tags{QJsonObject{{"key", "kind"},
                                    {"value", keyOf(item.spec.environment->kind.value_or(EnvironmentKind::Host))}}};
        for (const QString& software : item.software)
            tags << QJsonObject{{"key", software.section(' ', 0, 0)}, {"value", software.section(' ', 1)}};
        const QString image = item.spec.environment->image;
        QJsonObject engine = engineOf(item);
        engine["tags"] = tags;
        engine["image_info"] = QJsonObject{{"cpu_image_url", image},
                                           {"gpu_image_url", image},
                                           {"image_version", image.section('/', -1).section(':', 1)}};
        engines << engine;
    }
    return jsonReply({{"total", engines.size()}, {"items", engines}});
}

} // namespace

int mostNodes(const RouteCall& call, const JobSpec& place, Dispatcher& dispatcher, EngineRegistry& engines)
{
    const Compute compute = place.compute.value_or(Compute{});
    if (!place.isOnCluster())
        return static_cast<int>(std::min<qint64>(timesIn(dispatcher.machine(), compute), limits::tasks));
    const Engine* engine = engines.clusterFor(call.member, place.cluster).value_or(nullptr);
    if (!engine || engine->status().nodes.isEmpty() || engine->status().autoscales) // Then only the cluster can tell.
        return limits::tasks;
    qint64 count = 0;
    for (const ClusterNode& node : engine->status().nodesFor(place.slurmOptions(), compute.nodeNames))
        count += timesIn(node.machine, compute);
    return static_cast<int>(std::min<qint64>(count, limits::tasks));
}

QString flavorTypeOf(const Compute& compute)
{
    return compute.resources.value_or(Resources{}).gpus > 0 ? "GPU" : "CPU";
}

QJsonObject flavorDetail(const RouteCall& call, const JobSpec& place, Dispatcher& dispatcher, EngineRegistry& engines)
{
    const Compute compute = place.compute.value_or(Compute{});
    const Resources resources = place.resources();
    QJsonObject info{{"max_num", mostNodes(call, place, dispatcher, engines)},
                     {"cpu", QJsonObject{{"arch", QSysInfo::buildCpuArchitecture().left(3)},
                                         {"core_num", (resources.milliCpus + 999) / 1000}}},
                     {"memory", sizeOf(resources.memory)},
                     {"disk", sizeOf(compute.storage)}};
    if (resources.gpus > 0)
        info["gpu"] = gpusOf(place, dispatcher);
    return {{"flavor_type", flavorTypeOf(compute)},
            {"billing", QJsonObject{{"code", compute.name}, {"unit_num", std::max(resources.gpus, 1)}}},
            {"flavor_info", info}};
}

std::optional<Environment> readEngine(const Field& engine, const RouteCall& call)
{
    const QString id = engine["engine_id"].text();
    const QString name = engine["engine_name"].text().trimmed();
    const QString version = engine["engine_version"].text().trimmed();
    if (const QString image = engine["image_url"].text().trimmed(); !image.isEmpty() && id.isEmpty())
        return Environment{.kind = EnvironmentKind::Container, .image = image};
    if (!id.isEmpty()) {
        const Result<LibraryItem> item = call.library().identified(LibraryKind::Environment, id, call.scope);
        if (!item)
            engine["engine_id"].refuse(item.error().message);
        return item ? std::optional(Environment{item->name}) : std::nullopt;
    }
    if (name.isEmpty() && version.isEmpty())
        return std::nullopt;

    QStringList all;
    QStringList matching;
    for (const LibraryItem& item : call.library().usableIn(LibraryKind::Environment, call.scope)) {
        all << QString("%1 (%2)").arg(engineNameOf(item), engineVersionOf(item));
        const auto fits = [&item](const QString& wanted, const QString& own) {
            return wanted.isEmpty() || sameKey(wanted, own) || sameKey(wanted, item.name);
        };
        // The built-in ones come last, and the first of them serves where none of the users' own does.
        if (fits(name, engineNameOf(item)) && fits(version, engineVersionOf(item))
            && (!item.builtIn || matching.isEmpty()))
            matching << item.name;
    }
    if (matching.size() == 1)
        return Environment{matching.first()};
    engine.refuse(
        matching.isEmpty()
            ? Tr::tr("No environment has this engine_name and engine_version. There are: %1.").arg(all.join(", "))
            : Tr::tr("Several environments match. Give one as engine_id: %1.").arg(matching.join(", ")));
    return std::nullopt;
}

QJsonObject writeEngine(const Environment& environment, const RouteCall& call)
{
    const Library library = call.library();
    const LibraryItem* item = library.find(LibraryKind::Environment, environment.name, call.scope);
    const LibraryItem unlisted{.name = environment.name};
    QJsonObject engine = engineOf(item ? *item : unlisted);
    engine["image_url"] = item && !environment.kind ? item->spec.environment->image : environment.image;
    return engine;
}

QList<Route> catalogRoutes()
{
    return {{"GET", "/v2/{project}/training-job-flavors", Needs::Member, {}, listFlavors},
            {"GET", "/v2/{project}/training-job-engines", Needs::Member, {}, listEngines},
            {"GET", "/v2/{project}/job/training-job-engines", Needs::Member, {}, listEngines}};
}

} // namespace ty::server::modelarts
