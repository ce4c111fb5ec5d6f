#pragma once

#include "app/server/api/Route.h"

namespace ty::server {

/// How the routes of the queue and the nodes are answered for one kind of cluster. The call's parameters have been
/// read.
class ClusterDesk {
public:
    virtual ~ClusterDesk() = default;

    static const ClusterDesk& of(EngineKind engine);

    virtual Result<> showQueue(RouteCall& call, qsizetype limit) const = 0;
    virtual Result<> showNodes(RouteCall& call) const = 0;
    /// Why the queue cannot have these rules.
    virtual Result<> checkPolicy(const QueuePolicy& /*policy*/) const { return {}; }

    /// Answers with the queue. `job` may be the cluster's own id of a job that is not Trainyard's.
    virtual Result<> moveInQueue(RouteCall& call, const QString& job, const QueueMove& move) const = 0;
    /// These two are for the job that the call names, and answer with it. Here they change Trainyard's own line.
    virtual Result<> moveJob(RouteCall& call, const QueueMove& move) const;
    virtual Result<> setUrgent(RouteCall& call, bool isUrgent) const;
};

const ClusterDesk& localDesk();
const ClusterDesk& slurmDesk();
const ClusterDesk& kubernetesDesk();

/// For the cluster that the parameter `cluster` names.
const ClusterDesk& deskFor(const RouteCall& call);

/// What the site has last seen of the nodes of that cluster.
http::Response knownNodes(const RouteCall& call);

constexpr qsizetype usualQueueLimit = 1000;

} // namespace ty::server
