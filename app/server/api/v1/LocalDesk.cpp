#include "app/server/api/v1/ClusterDesk.h"
#include "app/server/api/v1/NamedCluster.h"
#include "models/core/Background.h"

namespace ty::server {
namespace {

class LocalDesk : public ClusterDesk {
public:
    Result<> showQueue(RouteCall& call, qsizetype limit) const override
    {
        if (!checkCluster(call))
            return call.check();
        call.services.database.committed().then(&call.exchange, [call, limit](const Result<>& saved) {
            if (!saved) {
                call.settle(saved);
                return;
            }
            call.respondFromPool([view = call.services.queue.view(limit), reader = call.member](const Cancelled&) {
                Queue queue = view();
                queue.hideFrom(reader);
                return http::Response::json(queue);
            });
        });
        return {};
    }

    Result<> showNodes(RouteCall& call) const override
    {
        if (!checkCluster(call))
            return call.check();
        call.services.dispatcher.afterLookingAtGpus(&call.exchange, [call] {
            NodeReport node = call.services.queue.node();
            node.hideFrom(call.member);
            call.exchange.respond(http::Response::json(Page<NodeReport>{{node}}));
        });
        return {};
    }

    /// That route is for clusters, so this tells that the call names none.
    Result<> moveInQueue(RouteCall& call, const QString&, const QueueMove&) const override
    {
        return call.connection(call.text("cluster")).error();
    }
};

} // namespace

const ClusterDesk& localDesk()
{
    static const LocalDesk desk;
    return desk;
}

} // namespace ty::server
