#pragma once

#include "app/common/protocol/Launch.h"

// What the server asks of the runners that carry its work to a Slurm cluster.
namespace ty::run {

/// For `sh -c` on a node, with the login host's runner as `$0`. It runs the runner for the node's processor.
inline constexpr const char* runnerOfNode = R"(own=$0.$(uname -m); [ -e "$own" ] || own=$0; exec "$own" "$@")";

/// The way to a cluster's login host.
struct Gateway {
    std::string ssh;      ///< The program.
    std::string host;     ///< Empty if this computer is the login host.
    std::string socket;   ///< Of the connection that all share.
    Variables variables;  ///< Of ssh, or of the login shell on this computer.
    bool mayDial = false; ///< Whether to connect anew where the host allows no more sessions on the shared one.
};

/// The first byte of a question that ssh asks.
constexpr char asksForSecret = 's';
constexpr char asksForConsent = 'c';

struct PlacedLaunch {
    int node = 0;  ///< Its place among the nodes of the allocation.
    Launch launch; ///< Its GPUs are places among those that the job has on that node.
};

/// All tasks of an allocation, before Slurm has said where that is.
struct Plan {
    int version = formatVersion;
    std::vector<PlacedLaunch> tasks;
};

/// Stands for a node's name in the variables and the files of a plan.
inline std::string hostPlaceholder(int node)
{
    return "trainyard-node-" + std::to_string(node) + "-to-come";
}

/// The files of one submission to Slurm. They lie in the folder of its first attempt.
struct BatchFolder {
    std::string path;

    // Written by the server.
    std::string script() const { return path + "/job.sh"; }
    std::string plan() const { return path + "/plan.json"; }
    /// Secret set-up lines, if any, and then a line for each task of the plan. The script removes it as it starts.
    std::string secrets() const { return path + "/secrets"; }

    /// What sbatch has printed, and then its exit code. Whoever creates this file is the only one to call sbatch.
    std::string reply() const { return path + "/sbatch.out"; }
    /// The id of the only Slurm job that may run the script.
    std::string id() const { return path + "/slurm-id"; }
    std::string output() const { return path + "/slurm.out"; }
    std::string failed() const { return path + "/failed"; }
};

/// What the runner is called when mpirun uses it in place of ssh.
constexpr const char* mpiAgentName = "mpi-agent";
constexpr const char* mpiMailboxVariable = "TRAINYARD_MPI_MAILBOX";

} // namespace ty::run
