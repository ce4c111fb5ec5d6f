#pragma once

#include "models/domain/cluster/Cluster.h"
#include "models/domain/library/LibraryItem.h"

namespace ty::server {

/// Compute resources for what a cluster has: for each kind of node in each partition, one GPU and a whole node.
QList<LibraryItem> computeCardsFor(const ClusterStatus& cluster);

} // namespace ty::server
