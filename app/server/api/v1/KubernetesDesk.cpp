#include "app/server/api/v1/ClusterDesk.h"
#include "app/server/api/v1/NamedCluster.h"
#include "app/server/engines/kubernetes/KubeConnection.h"

namespace ty::server {
namespace {

class KubernetesDesk : public ClusterDesk {
public:
    /// A member who may not work has no connection, and so is told nothing of the nodes.
    Result<> showQueue(RouteCall& call, qsizetype limit) const override
    {
        const Result<ClusterConnection*> connection = call.connection(clusterIn(call));
        Queue queue = call.services.queue.viewOf(
            connection ? (*connection)->status()
                       : ClusterStatus{.cluster = clusterIn(call), .engine = EngineKind::Kubernetes},
            limit);
        queue.hideFrom(call.member);
        if (connection && (*connection)->status().hasFiles() && !(*connection)->status().nodes.isEmpty())
            qobject_cast<KubeConnection*>(*connection)->refreshNodes(*connection, [](const Result<>&) {
            }); // For the next look.
        call.respondWhenStored(http::Response::json(queue));
        return {};
    }

    Result<> showNodes(RouteCall& call) const override
    {
        return call.whenConnected(call.connection(call.text("cluster")), [call](ClusterConnection& connection) {
            qobject_cast<KubeConnection*>(&connection)->refreshNodes(&call.exchange, [call](const Result<>& fresh) {
                fresh ? call.exchange.respond(knownNodes(call)) : call.settle(fresh);
            });
            return Result<>();
        });
    }

    Result<> checkPolicy(const QueuePolicy& policy) const override
    {
        if (policy.preemption)
            return Error::at(
                {{"preemption", Tr::tr("Kubernetes preempts by itself. Give the urgent job a priority class.")}});
        return {};
    }

    Result<> moveInQueue(RouteCall& call, const QString& job, const QueueMove& move) const override
    {
        if (!call.member.isAdmin())
            return Error{ErrorCode::Forbidden, Tr::tr("Only an admin can reorder this queue.")};
        const Result<Job> moved = call.services.queue.move(job, move, call.caller.member);
        if (!moved)
            return moved.error();
        call.audit("job.move", *moved, Tr::tr("Moved %1."));
        return showQueue(call, usualQueueLimit);
    }
};

} // namespace

const ClusterDesk& kubernetesDesk()
{
    static const KubernetesDesk desk;
    return desk;
}

} // namespace ty::server
