#pragma once

#include "app/common/protocol/Cluster.h"

namespace ty::runner {

/// The `node` verb, which srun starts once on each node of an allocation: starts a runner for each of the plan's tasks
/// that belong here, and waits for them. Standard input holds the secrets.
int superviseNode(const run::BatchFolder& folder, const std::vector<std::string>& hosts);

} // namespace ty::runner
