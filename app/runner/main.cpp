#include "app/common/protocol/AccountAgent.h"
#include "app/common/protocol/Pod.h"
#include "app/common/protocol/Snapshot.h"
#include "app/runner/Verbs.h"
#include "app/runner/agent/Entry.h"
#include "app/runner/kubernetes/FileTransfer.h"

#include <clocale>
#include <cstdio>
#include <unistd.h>

using namespace ty;

namespace {

constexpr const char* usage = R"(trainyard-runner supervises one task of a Trainyard job. The server starts it.

  trainyard-runner run FOLDER                     run the task that FOLDER/launch.json describes
  trainyard-runner exec FOLDER SIZE [COMMAND...]  open a session in it; SIZE is "COLUMNS ROWS", or "" for pipes
  trainyard-runner source test|checkout           try the data source that standard input describes
  trainyard-runner view FOLDER private|shared     run the viewer that FOLDER/launch.json describes
  trainyard-runner tunnel MARKER PORT [ACTIVITY]  join standard input and output to a task's port
  trainyard-runner deputy                         open files for a team server, whose socket is standard input
  trainyard-runner end JOB-FOLDER term|kill       end a job whose Unix account has been removed
  trainyard-runner --version

On the way to a Slurm cluster, and on it:

  trainyard-runner ssh-master GATEWAY             hold the connection to a login host
  trainyard-runner remote GATEWAY COMMAND...      run a command there
  trainyard-runner agent                          read files and run Slurm's commands for a server
  trainyard-runner complete FOLDER                add to a snapshot the files that earlier ones have brought
  trainyard-runner within JOB NODE ARGUMENT...    run this program inside a job's allocation
  trainyard-runner node FOLDER HOST...            run this node's tasks of FOLDER/plan.json
  trainyard-runner mpi-host                       run what mpirun starts on this node

On the way to a Kubernetes cluster, and in a pod:
  trainyard-runner with GATEWAY COMMAND...        run kubectl with the account's variables
  trainyard-runner source send                    write the source that standard input describes to standard output
  trainyard-runner lend PROGRAM                   the same for a program and its libraries
  trainyard-runner receive PATH                   make PATH from what either has written
  trainyard-runner pod                            run the pod's task
  trainyard-runner keep                           link the pod to the job's others, and keep its log for the server
)";

std::optional<int> dispatchForCluster(const std::string& verb, const std::vector<std::string>& arguments)
{
    const auto from = [&arguments](int first) { return std::vector(arguments.begin() + first, arguments.end()); };
    const auto gateway = [&arguments] { return run::parse<run::Gateway>(arguments[1]).value(); };
    if (verb == "mpi-host")
        runner::serveMpiCommands();
    if (verb == "agent")
        return runner::serveAsAgent();
    if (verb == "complete" && arguments.size() == 2) {
        run::completeSnapshot(arguments[1]);
        return 0;
    }
    if (verb == "ssh-master" && arguments.size() == 2)
        return runner::holdConnection(gateway());
    if (verb == "remote" && arguments.size() >= 3)
        return runner::runRemotely(gateway(), from(2));
    if (verb == "node" && arguments.size() >= 3)
        return runner::superviseNode({arguments[1]}, from(2));
    if (verb == "within" && arguments.size() >= 4)
        return runner::runWithin(arguments[1], arguments[2], from(3));
    return std::nullopt;
}

std::optional<int> dispatchForPod(const std::string& verb, const std::vector<std::string>& arguments)
{
    if (verb == "pod")
        return runner::supervisePod();
    if (verb == "keep")
        return runner::keepPod();
    if (verb == "receive" && arguments.size() == 2)
        return runner::receiveFiles(arguments[1]);
    if (verb == "lend" && arguments.size() == 2) {
        runner::sendTool(arguments[1]);
        return 0;
    }
    if (verb == "with" && arguments.size() >= 3) {
        sys::replaceVariables(run::parse<run::Gateway>(arguments[1]).value().variables);
        sys::execute({arguments.begin() + 2, arguments.end()});
        sys::throwLastError(arguments[2]);
    }
    return std::nullopt;
}

int dispatch(const std::vector<std::string>& arguments)
{
    const std::string verb = arguments.empty() ? "" : arguments[0];
    if (verb == "--version" || verb == "--help") {
        std::fputs(verb == "--help" ? usage : "trainyard-runner " TRAINYARD_VERSION "\n", stdout);
        return 0;
    }
    const bool comesBack = (verb == "enter" || verb == "inside") && arguments.size() >= 4;
    if (!comesBack)
        sys::dropInheritedState();
    if (verb == "deputy")
        return run::serveAsAccountAgent(STDIN_FILENO, run::perform);
    if (verb == "end" && arguments.size() == 3)
        return runner::endJob(arguments[1], arguments[2] == "kill");
    if (const std::optional<int> code = dispatchForCluster(verb, arguments))
        return *code;
    if (const std::optional<int> code = dispatchForPod(verb, arguments))
        return *code;
    if (arguments.size() >= 2) {
        const run::RunFolder folder{fs::absolute(arguments[1])};
        const std::vector<std::string> command(arguments.begin() + std::min<std::ptrdiff_t>(3, std::ssize(arguments)),
                                               arguments.end());
        if (comesBack) {
            const run::Secrets secrets = run::readSecrets(sys::File(std::stoi(command.front())).fd());
            const runner::Entry entry{
                folder, run::readLaunch(folder), arguments[2] == "task", {command.begin() + 1, command.end()}, secrets,
                true};
            if (verb == "inside")
                runner::enter(entry);
            else
                runner::startProgram(entry);
        }
        if (verb == "run" && arguments.size() == 2)
            return runner::supervise(folder);
        if ((verb == "exec" || verb == "session") && arguments.size() >= 3)
            return runner::serveSession(folder, arguments[2], command, verb == "session");
        if (verb == "view" && arguments.size() == 3)
            return runner::hostViewer(folder, arguments[2] != "shared");
        if (verb == "tunnel" && arguments.size() >= 3)
            return runner::serveTunnel(std::stoull(arguments[1]), std::stoi(arguments[2]),
                                       command.empty() ? "" : command.front());
        if (verb == "init")
            return runner::serveContainer(folder);
        if (verb == "source")
            return runner::serveSource(arguments[1]);
    }
    std::fputs(usage, stderr);
    return 2;
}

} // namespace

int main(int argc, char** argv)
{
    std::setlocale(LC_CTYPE, "C.UTF-8"); // Without it, libarchive cannot give a name that has an accent.
    try {
        if (fs::path(argv[0]).filename() == run::mpiAgentName)
            return runner::postMpiCommand({argv + 1, argv + argc});
        if (std::string_view(argv[0]) == run::pod::lentTool)
            runner::becomeLentTool(fs::path(argv[0]).parent_path(), {argv + 1, argv + argc});
        if (argc == 2 && !sys::variable(runner::askpassVariable).empty())
            return runner::passQuestion(argv[1]);
        return dispatch({argv + 1, argv + argc});
    } catch (const std::exception& error) {
        std::fprintf(stderr, "trainyard-runner: %s\n", error.what());
        return 1;
    }
}
