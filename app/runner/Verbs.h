#pragma once

#include "app/common/protocol/Cluster.h"
#include "app/common/protocol/RunFolder.h"

// The runner's entry points, which main() chooses among. Each gives the program's exit code.
namespace ty::runner {

/// The `run` verb: claims the folder, runs its task until no process of it is left, and writes the result.
int supervise(const run::RunFolder& folder);

/// The `exec` verb: runs a command, or a shell, in a running task's folder and environment, and carries it over the
/// standard streams as frames. `terminalSize` is "COLUMNS ROWS", or empty for plain pipes. For a task in a container,
/// it passes all that on to the runner inside.
int serveSession(const run::RunFolder& folder, const std::string& terminalSize, const std::vector<std::string>& command,
                 bool isInsideContainer);

/// The `source` verb, for the server. Standard input holds the secrets, and a launch with one source. `test` prints
/// what is there. `checkout` puts a repository or a bucket's folder into the launch's working folder, and prints the
/// commit. `send` writes the source to standard output, for a pod.
int serveSource(const std::string& action);

/// The `view` verb: runs the launch's command as a session of its own, and ends all of it when standard input ends.
/// With `isPrivate` it gets a network namespace, which only a tunnel of the same account can enter.
int hostViewer(const run::RunFolder& folder, bool isPrivate);

/// The `tunnel` verb: joins standard input and output to a TCP port on which a process with this marker listens, in
/// whichever network namespace that is. Throws if none does, so that a link never leads to someone else's program.
/// What comes in is reported as activity, if a file for that is given.
int serveTunnel(std::uint64_t marker, int port, const std::string& activityFile);

/// The `end` verb: asks the job's runners to end it, or with `kills` ends all of its processes at once. Gives 0 if none
/// was left.
int endJob(const std::string& jobFolder, bool kills);

/// The `init` verb, a container's first process: starts the task, and does inside what the runner outside asks.
/// When it returns, the kernel ends every process of the container.
int serveContainer(const run::RunFolder& folder);

// On the way to a Slurm cluster, and on it.

/// The `ssh-master` verb: holds the one connection to a login host until standard input ends. It speaks in frames.
/// Output has the connection's socket once that is up, ErrorOutput a question of ssh's, Input the answer, and Failure
/// what ssh said as it ended.
int holdConnection(const run::Gateway& gateway);

/// Set for ssh's askpass program, which is the runner too.
constexpr const char* askpassVariable = "TRAINYARD_ASKPASS";

/// Passes ssh's question to the runner that holds the connection, and prints the answer.
int passQuestion(const std::string& question);

/// The `remote` verb: runs a program on the login host, with the variables of a login shell there, and joins its
/// standard streams to ours. No word is taken as shell, and nothing that a banner or a start-up file prints comes
/// through. Gives the program's exit code, or 255 if the host was not reached.
int runRemotely(const run::Gateway& gateway, const std::vector<std::string>& words);

/// The `within` verb, on the login host: runs this runner with these arguments on a node of a running Slurm job.
int runWithin(const std::string& job, const std::string& node, const std::vector<std::string>& arguments);

/// The `agent` verb: an account agent on a login host, which answers on standard output and can also run programs.
int serveAsAgent();

/// The `node` verb, which srun starts once on each node of an allocation: starts a runner for each of the plan's tasks
/// that belong here, and waits for them. Standard input holds the secrets.
int superviseNode(const run::BatchFolder& folder, const std::vector<std::string>& hosts);

/// mpirun's replacement for ssh: takes options, a host and a command, and gives the command's exit code.
int postMpiCommand(const std::vector<std::string>& arguments);

/// The `mpi-host` verb: runs the commands that are left for this node, until it is stopped.
[[noreturn]] void serveMpiCommands();

// In a Kubernetes pod.

/// The `pod` verb, the first process of a pod's task container. It starts the task's runner once the sidecar says so,
/// tells it of new orders, and repeats its log for `kubectl logs`. Gives the exit code that Kubernetes should show.
int supervisePod();

/// The `keep` verb, the first process of a pod's second container, which survives when the task's is killed for its
/// memory. It lets the task start once all pods are there, links them, and stays until what the task has left is safe.
int keepPod();

} // namespace ty::runner
