#pragma once

#include "app/common/protocol/Cluster.h"

namespace ty::runner {

/// Completes a plan's launch with what only its node knows: the hosts, the GPUs, the programs, and the variables that
/// Slurm and the job's set-up lines have left.
run::Launch launchOnNode(const run::PlacedLaunch& placed, const std::vector<std::string>& hosts);

} // namespace ty::runner
