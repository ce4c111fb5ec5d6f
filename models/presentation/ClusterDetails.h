#pragma once

#include "models/domain/queue/Queue.h"
#include "models/presentation/JobDetails.h"

namespace ty {

/// What was found on a cluster.
QList<Detail> clusterDetails(const ClusterStatus& status);
/// A node's GPUs, CPUs and memory, each as the share that jobs hold: "1 of 4 a100".
QStringList nodeShares(const Machine& node);
/// Without its tasks.
NodeReport reportOf(const ClusterNode& node);

} // namespace ty
