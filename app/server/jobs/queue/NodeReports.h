#pragma once

#include "app/server/engines/Engine.h"
#include "models/domain/access/Member.h"
#include "models/domain/job/Job.h"
#include "models/domain/queue/Queue.h"

namespace ty::server {

/// The cluster's nodes, each with those of the jobs' tasks that it holds.
QList<NodeReport> nodeReportsOf(const Engine& engine, const QList<Job>& jobs, const Member& reader);

} // namespace ty::server
