#pragma once

#include "app/server/api/Route.h"

// What the routes share that take the parameter `cluster`.
namespace ty::server {

/// As the library spells it. The server's own for a name that is no cluster's.
QString clusterIn(const RouteCall& call);
/// Also gives what is wrong with the other parameters that have been read.
Result<> checkCluster(RouteCall& call);
/// A cluster's rules or a quota, for the audit log.
QString settingsText(const DocumentNode& settings);

/// For the audit log: " on CLUSTER", or nothing for the server's own.
QString onCluster(const RouteCall& call);

const Capabilities& capabilitiesIn(const RouteCall& call);

} // namespace ty::server
