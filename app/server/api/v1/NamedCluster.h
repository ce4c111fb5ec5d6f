#pragma once

#include "app/server/api/Route.h"

// What the routes share that take the parameter `cluster`.
namespace ty::server {

/// The cluster's name as the library spells it, or the local cluster's if there is no such cluster.
QString clusterIn(const RouteCall& call);
/// Also gives what is wrong with the other parameters that have been read.
Result<> checkCluster(RouteCall& call);
/// A cluster's rules or a quota, for the audit log.
QString settingsText(const DocumentNode& settings);

/// For the audit log: " on CLUSTER", or nothing for the server's own.
QString onCluster(const RouteCall& call);

const Capabilities& capabilitiesIn(const RouteCall& call);

} // namespace ty::server
