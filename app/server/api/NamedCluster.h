#pragma once

#include "app/server/api/Route.h"

// What the routes share that take the parameter `cluster`.
namespace ty::server {

bool namesSlurm(const RouteCall& call);
bool namesKubernetes(const RouteCall& call);
/// Of the clusters whose queue is Trainyard's, as the library spells it.
QString clusterIn(const RouteCall& call);
/// Also gives what is wrong with the other parameters that have been read.
Result<> checkCluster(RouteCall& call);
/// A cluster's rules or a quota, for the audit log.
QString settingsText(const Node& settings);
/// Answers with what `shape` makes of the queue of the cluster that the call names.
Result<> respondFromSlurm(const RouteCall& call, const std::function<http::Response(const SlurmQueue&)>& shape);

/// For the audit log: " on CLUSTER", or nothing for the server's own.
QString onCluster(const RouteCall& call);

} // namespace ty::server
