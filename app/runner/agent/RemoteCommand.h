#pragma once

#include "app/common/protocol/Cluster.h"

namespace ty::runner {

/// The `remote` verb: runs a program on the login host, with the variables of a login shell there, and joins its
/// standard streams to ours. No word is taken as shell, and nothing that a banner or a start-up file prints comes
/// through. Gives the program's exit code, or 255 if the host was not reached.
int runRemotely(const run::Gateway& gateway, const std::vector<std::string>& words);

/// The `within` verb, on the login host: runs this runner with these arguments on a node of a running Slurm job.
int runWithin(const std::string& job, const std::string& node, const std::vector<std::string>& arguments);

} // namespace ty::runner
