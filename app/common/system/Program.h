#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <sys/resource.h>
#include <sys/types.h>
#include <vector>

namespace ty::sys {

/// What one process of a task runs, and how it behaves.
struct Program {
    enum class Kind {
        Work,    ///< Anything that is not known to be one of the others. It may be a training.
        Shell,   ///< sh, bash and the like.
        Utility, ///< Passes text on or waits, as tee and sleep do.
        Helper,  ///< Serves or monitors until it is ended, as TensorBoard does.
    };

    pid_t pid = 0;
    pid_t parent = 0;
    std::uint64_t startTime = 0;
    std::vector<std::string> arguments;   ///< Of a zombie, only the program's name.
    char state = 'S';                     ///< As in ps.
    bool isFork = false;                  ///< A copy of its parent, which has started no program of its own.
    bool isInBackground = false;          ///< A shell has started it or an ancestor with `&`.
    bool isInSessionsGroup = false;       ///< Its process group is that of its session's leader.
    bool handlesTerm = false;             ///< It catches, blocks or waits for SIGTERM.
    bool isLoaderWorker = false;          ///< A worker of PyTorch's DataLoader.
    bool isRank = false;                  ///< It runs under torchrun or mpirun.
    bool reachesOtherNodes = false;       ///< An mpirun with its variables would start ranks in other tasks.
    bool hasTermTrap = false;             ///< A shell whose script has set a trap for SIGTERM.
    bool hasExitTrap = false;             ///< A shell whose script has set one for its exit.
    bool hasChannels = false;             ///< It holds a pipe or a socket besides its standard streams.
    std::string inputPipe;                ///< The pipe that is its standard input, if any: "pipe:[123]".
    std::vector<std::string> outputPipes; ///< Those that are its standard output and error.
    double cpuSeconds = 0;
    std::int64_t writtenBytes = 0;

    static std::optional<Program> of(pid_t pid);

    Kind kind() const;
    /// The program's file name: "python3".
    std::string name() const;
    /// The file name or module that an interpreter runs: "train.py". Empty for `python -c`, else the same as name().
    std::string script() const;
    /// "python3 train.py". It has no further arguments, since those may be secret.
    std::string label() const;
    bool isPython() const;
    /// Whether another program has started it to share its work, as multiprocessing does.
    bool isWorker() const;
};

/// Leaves out the processes that have gone.
std::vector<Program> programsOf(const std::vector<pid_t>& processes);
/// The parent first, as far as the ancestors are among `programs`.
std::vector<const Program*> ancestorsOf(const Program& program, const std::vector<Program>& programs);

/// The commands of Kind::Helper, as an extended regular expression.
std::string helperPattern();

struct EndedChild {
    Program program;
    int status = 0;
    rusage usage = {};
};

/// Reaps one child of this process, if any has ended. Does not wait.
std::optional<EndedChild> reapChild();

/// Whether the process has been sent this signal, and has not yet taken it.
bool hasPendingSignal(pid_t pid, int signal);

} // namespace ty::sys
