#include "app/runner/ContainerInit.h"
#include "app/runner/Preparation.h"
#include "app/runner/Session.h"
#include "app/runner/Supervisor.h"
#include "app/runner/Tunnel.h"
#include "app/runner/ViewerHost.h"
#include "app/runner/format/Deputy.h"

#include <clocale>
#include <cstdio>
#include <filesystem>

namespace {

constexpr const char* usage = R"(trainyard-runner supervises one task of a Trainyard job. The server starts it.

  trainyard-runner run FOLDER                     run the task that FOLDER/launch.json describes
  trainyard-runner exec FOLDER SIZE [COMMAND...]  open a session in it; SIZE is "COLUMNS ROWS", or "" for pipes
  trainyard-runner source test|checkout           try the data source that standard input describes
  trainyard-runner view FOLDER private|shared     run the viewer that FOLDER/launch.json describes
  trainyard-runner tunnel MARKER PORT             join standard input and output to a task's port
  trainyard-runner deputy                         open files for a team server, whose socket is standard input
  trainyard-runner --version
)";

int dispatch(const std::vector<std::string>& arguments)
{
    using namespace ty;
    const std::string verb = arguments.empty() ? "" : arguments[0];
    if (verb == "--version" || verb == "--help") {
        std::fputs(verb == "--help" ? usage : "trainyard-runner " TRAINYARD_VERSION "\n", stdout);
        return 0;
    }
    if (verb == "deputy") {
        sys::dropInheritedState();
        return run::serveAsDeputy();
    }
    if (arguments.size() >= 2) {
        const run::RunFolder folder{std::filesystem::absolute(arguments[1])};
        const std::vector<std::string> command(arguments.begin() + std::min<std::ptrdiff_t>(3, std::ssize(arguments)),
                                               arguments.end());
        if (verb == "enter" && arguments.size() >= 4) {
            const run::Secrets secrets = runner::readSecrets(sys::File(std::stoi(command.front())).fd());
            runner::startProgram({folder,
                                  runner::readLaunch(folder),
                                  arguments[2] == "task",
                                  {command.begin() + 1, command.end()},
                                  secrets});
        }
        sys::dropInheritedState();
        if (verb == "run" && arguments.size() == 2)
            return runner::supervise(folder);
        if ((verb == "exec" || verb == "session") && arguments.size() >= 3)
            return runner::serveSession(folder, arguments[2], command, verb == "session");
        if (verb == "view" && arguments.size() == 3)
            return runner::hostViewer(folder, arguments[2] != "shared");
        if (verb == "tunnel" && arguments.size() == 3)
            return runner::serveTunnel(std::stoull(arguments[1]), std::stoi(arguments[2]));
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
        return dispatch({argv + 1, argv + argc});
    } catch (const std::exception& error) {
        std::fprintf(stderr, "trainyard-runner: %s\n", error.what());
        return 1;
    }
}
