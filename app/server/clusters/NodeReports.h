#pragma once

#include "models/domain/Job.h"
#include "models/domain/Member.h"
#include "models/domain/Queue.h"

namespace ty::server {

/// The cluster's nodes, each with those of the jobs' tasks that it holds.
QList<NodeReport> nodeReportsOf(const ClusterStatus& cluster, const QList<Job>& jobs, const Member& reader);

} // namespace ty::server
