#include "app/common/protocol/Frames.h"
#include "app/runner/Verbs.h"

#include "app/common/protocol/Cluster.h"
#include <csignal>
#include <thread>
#include <unistd.h>

namespace ty::runner {
namespace {

/// The account's own shell may be csh or fish, so it only ever sees this constant. The command follows as a line of
/// input.
constexpr const char* lineReader = R"(IFS= read -r line; eval "$line")";

/// The program's own output starts after this, on both streams.
constexpr std::string_view startMark = "<trainyard-starts-here>";

/// For a POSIX shell in which `$nl` is a line feed.
std::string quotedOnOneLine(const std::string& word)
{
    std::string quoted = "'";
    for (const char c : word) {
        if (c == '\'')
            quoted += R"('\'')";
        else if (c == '\n')
            quoted += R"('"$nl"')";
        else
            quoted += c;
    }
    return quoted + '\'';
}

/// The start-up files get no stream of ours, so they can neither print into one nor read from one.
std::string loginLine(const std::vector<std::string>& words)
{
    const std::string mark = "printf %s '" + std::string(startMark) + '\'';
    const std::string inner = "exec 0<&7 1>&8 2>&9 7<&- 8>&- 9>&-; " + mark + "; " + mark + R"( >&2; exec "$@")";
    std::string line = R"(nl=$(printf '\n_'); nl=${nl%_}; cd; exec bash -lc )" + quotedOnOneLine(inner) + " trainyard";
    for (const std::string& word : words)
        line += ' ' + quotedOnOneLine(word);
    return line + " 7<&0 8>&1 9>&2 </dev/null >/dev/null 2>&1\n";
}

std::vector<std::string> commandThrough(const run::Gateway& gateway)
{
    if (gateway.host.empty())
        return {"/bin/sh", "-c", lineReader};
    std::vector<std::string> command{gateway.ssh, "-T", "-S", gateway.socket};
    for (const char* option : {"ControlMaster=no", "BatchMode=yes", "ConnectTimeout=20", "ServerAliveInterval=10",
                               "ClearAllForwardings=yes", "RemoteCommand=none", "LogLevel=ERROR"})
        command.insert(command.end(), {"-o", option});
    if (!gateway.mayDial) // A try that must fail counts against the account at many sites.
        command.insert(command.end(), {"-o", "ProxyCommand=false"});
    command.insert(command.end(), {"--", gateway.host, "exec /bin/sh -c '" + std::string(lineReader) + '\''});
    return command;
}

void feed(const sys::File& to, std::string bytes)
{
    while (sys::writeAll(to.fd(), bytes) == bytes.size()) {
        bytes.clear();
        if (sys::readSome(STDIN_FILENO, bytes) == 0)
            return;
    }
}

} // namespace

int runRemotely(const run::Gateway& gateway, const std::vector<std::string>& words)
{
    std::array pipes{sys::Pipe::make(), sys::Pipe::make(), sys::Pipe::make()};
    const pid_t pid =
        sys::spawn(commandThrough(gateway), {pipes[0].readEnd.fd(), pipes[1].writeEnd.fd(), pipes[2].writeEnd.fd()},
                   [&gateway] { sys::replaceVariables(gateway.variables); });
    pipes[0].readEnd = {};
    pipes[1].writeEnd = {};
    pipes[2].writeEnd = {};
    std::signal(SIGPIPE, SIG_IGN);
    std::thread(feed, std::move(pipes[0].writeEnd), loginLine(words)).detach();

    std::array<std::optional<std::string>, 2> noise{"", ""};
    const int code =
        sys::listenTo(pid, {pipes[1].readEnd.fd(), pipes[2].readEnd.fd()}, [&](size_t stream, std::string bytes) {
            if (std::optional<std::string>& held = noise.at(stream)) {
                const size_t mark = held->append(bytes).find(startMark);
                if (mark == std::string::npos)
                    return;
                bytes = held->substr(mark + startMark.size());
                held.reset();
            }
            if (sys::writeAll(stream == 0 ? STDOUT_FILENO : STDERR_FILENO, bytes) != bytes.size() && stream == 0)
                ::_exit(1);
        });
    if (!noise[0])
        return code;
    sys::writeAll(STDERR_FILENO, noise[1].value_or(""));
    return 255;
}

int runWithin(const std::string& job, const std::string& node, const std::vector<std::string>& arguments)
{
    std::vector<std::string> command{"srun",         "--jobid=" + job, "--nodelist=" + node, "--overlap",
                                     "--nodes=1",    "--ntasks=1",     "--unbuffered",       "--quiet",
                                     "--export=ALL", "--mpi=none",     "--cpu-bind=none"};
    command.insert(command.end(), {"/bin/sh", "-c", run::runnerOfNode, sys::ownProgram()});
    command.insert(command.end(), arguments.begin(), arguments.end());
    sys::Pipe errors = sys::Pipe::make();
    const pid_t pid = sys::spawn(command, {STDIN_FILENO, STDOUT_FILENO, errors.writeEnd.fd()});
    errors.writeEnd = {};
    std::string said;
    const int code =
        sys::listenTo(pid, {-1, errors.readEnd.fd()}, [&said](size_t, const std::string& bytes) { said += bytes; });
    said = said.substr(0, said.find('\n'));
    if (code != 0 && arguments.front() == "exec")
        sys::writeAll(STDOUT_FILENO,
                      run::encodeFrame(run::Channel::Failure,
                                       "The job's node could not be reached, or the job has ended. " + said));
    else
        sys::writeAll(STDERR_FILENO, said);
    return code;
}

} // namespace ty::runner
