#pragma once

#include <string>
#include <vector>

// mpirun starts a daemon on each other node, and would use ssh for that, which many clusters forbid. Here it leaves the
// command in a folder, and the job's worker on that node runs it: inside the allocation, the environment and the
// container, and counted in that worker's metrics.
namespace ty::runner {

/// In place of ssh: takes options, a host and a command, and gives the command's exit code.
int postMpiCommand(const std::vector<std::string>& arguments);

/// The `mpi-host` verb: runs the commands that are left for this node, until it is stopped.
[[noreturn]] void serveMpiCommands();

} // namespace ty::runner
