#include "app/server/api/v1/ClusterDesk.h"
#include "app/server/api/v1/NamedCluster.h"

namespace ty::server {
namespace {

Result<> listNodes(RouteCall& call)
{
    return call.check() ? deskFor(call).showNodes(call) : call.check();
}

Result<> setGpuMode(RouteCall& call)
{
    const Machine machine = call.services.dispatcher.machine();
    const auto gpu =
        std::ranges::find(machine.gpus, call.innerId, [](const Gpu& g) { return QString::number(g.index); });
    if (call.id != machine.name || clusterIn(call) != localCluster)
        return Error{ErrorCode::NotFound,
                     Tr::tr("There is no node named %1.").arg(inQuotes(call.id)) + suggestion(call.id, {machine.name})};
    if (gpu == machine.gpus.end())
        return Error{ErrorCode::NotFound,
                     Tr::tr("The node %1 has no GPU %2.").arg(inQuotes(call.id), inQuotes(call.innerId))};
    const Result<DocumentNode> document =
        checkCluster(call) ? parseDocument(call.exchange.request().body) : call.check().error();
    if (!document)
        return document.error();
    const std::optional<GpuMode> mode = fromKey<GpuMode>(document->value("mode").text);
    if (!mode)
        return Error::at({{"mode", Tr::tr("Give one of: %1.").arg(allKeys<GpuMode>().join(", "))}});
    call.services.rules.change(localCluster, [&](QueueRules& rules) {
        rules.gpus.removeIf([&gpu](const GpuRule& rule) { return rule.gpu == gpu->index; });
        rules.gpus << GpuRule{{}, gpu->index, *mode};
    });
    call.audit("gpu.mode", call.id + '/' + call.innerId,
               Tr::tr("Set GPU %1 of %2 to %3.").arg(call.innerId, call.id, keyOf(*mode)));
    call.respondWhenStored(http::Response::json(call.services.queue.node()));
    return {};
}

} // namespace

QList<Route> nodeRoutes()
{
    return {{"GET", "/nodes", Needs::Member, {"cluster"}, listNodes},
            {"PUT", "/nodes/{name}/gpus/{index}", Needs::Admin, {"cluster"}, setGpuMode}};
}

} // namespace ty::server
