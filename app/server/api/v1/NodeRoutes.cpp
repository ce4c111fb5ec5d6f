#include "app/server/api/v1/NamedCluster.h"
#include "app/server/jobs/queue/Dispatcher.h"
#include "app/server/jobs/queue/NodeReports.h"
#include "app/server/jobs/queue/QueueService.h"

namespace ty::server {
namespace {

Async<Answer> listNodes(RouteCall& call, Dispatcher& dispatcher, EngineRegistry& engines, QueueService& ownQueue,
                        JobRepository& repository)
{
    if (capabilitiesIn(call).placesJobs) {
        CO_TRY(checkCluster(call));
        co_await dispatcher.gpusChecked().on(call.owner());
        NodeReport node = ownQueue.node();
        node.hideFrom(call.member);
        co_return http::Response::json(Page<NodeReport>{{node}});
    }
    Engine& engine = *CO_TRY(engines.clusterFor(call.member, call.text("cluster")));
    CO_TRY(co_await engine.connection().connected().on(call.owner()));
    CO_TRY(co_await engine.refresh().on(call.owner()));
    co_return http::Response::json(Page<NodeReport>{nodeReportsOf(engine, repository.onClusters(), call.member)});
}

Answer setGpuMode(RouteCall& call, Dispatcher& dispatcher, QueueService& ownQueue, QueuePolicyStore& policies)
{
    const Machine machine = dispatcher.machine();
    const auto gpu =
        std::ranges::find(machine.gpus, call.innerId, [](const Gpu& g) { return QString::number(g.index); });
    if (call.id != machine.name || clusterIn(call) != localCluster)
        return Error{ErrorCode::NotFound,
                     Tr::tr("There is no node named %1.").arg(inQuotes(call.id)) + suggestion(call.id, {machine.name})};
    if (gpu == machine.gpus.end())
        return Error{ErrorCode::NotFound,
                     Tr::tr("The node %1 has no GPU %2.").arg(inQuotes(call.id), inQuotes(call.innerId))};
    TRY(checkCluster(call));
    const DocumentNode document = TRY(parseDocument(call.body()));
    const std::optional<GpuMode> mode = fromKey<GpuMode>(document.value("mode").text);
    if (!mode)
        return Error::at({{"mode", Tr::tr("Give one of: %1.").arg(allKeys<GpuMode>().join(", "))}});
    policies.change(localCluster, [&](QueueRules& rules) {
        rules.gpus.removeIf([&gpu](const GpuRule& rule) { return rule.gpu == gpu->index; });
        rules.gpus << GpuRule{{}, gpu->index, *mode};
    });
    call.audit("gpu.mode", call.id + '/' + call.innerId,
               Tr::tr("Set GPU %1 of %2 to %3.").arg(call.innerId, call.id, keyOf(*mode)));
    return http::Response::json(ownQueue.node());
}

} // namespace

QList<Route> nodeRoutes()
{
    return {{"GET", "/nodes", Needs::Member, {"cluster"}, listNodes},
            {"PUT", "/nodes/{name}/gpus/{index}", Needs::Admin, {"cluster"}, setGpuMode}};
}

} // namespace ty::server
