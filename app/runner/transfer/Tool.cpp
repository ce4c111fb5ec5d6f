#include "app/runner/transfer/Tool.h"

#include "app/common/system/Text.h"

#include <algorithm>
#include <array>
#include <fcntl.h>
#include <pty.h>
#include <unistd.h>

namespace ty::runner {
namespace {

sys::Pipe openTerminal()
{
    const winsize size = {.ws_row = 500, .ws_col = 200};
    int master = -1;
    int slave = -1;
    if (::openpty(&master, &slave, nullptr, nullptr, &size) != 0)
        return sys::Pipe::make();
    for (const int fd : {master, slave})
        ::fcntl(fd, F_SETFD, FD_CLOEXEC);
    return {sys::File(master), sys::File(slave)};
}

void takeLines(std::string& pending, bool isLast, const ToolCall& call, ToolResult& result)
{
    const size_t end = isLast || pending.size() > (1 << 20) ? pending.size() : pending.find_last_of("\r\n") + 1;
    for (const std::string& line : sys::plainLines(std::string_view(pending).substr(0, end))) {
        if (result.lastErrors.size() == 20)
            result.lastErrors.erase(result.lastErrors.begin());
        result.lastErrors.push_back(line);
        if (call.listen)
            call.listen(line);
    }
    pending.erase(0, end);
}

} // namespace

std::string ToolResult::complaint() const
{
    const auto isVerdict = [](const std::string& line) {
        return line.starts_with("fatal: ") || line.starts_with("Error") || line.starts_with("docker: ");
    };
    const auto verdict = std::ranges::find_if(lastErrors, isVerdict);
    std::string line;
    if (verdict != lastErrors.end())
        line = *verdict;
    else if (lastErrors.empty())
        line = "it ended with code " + std::to_string(exitCode);
    else
        line = lastErrors.back();
    // git only says that it could not read the repository. The line before is ssh's, and says why.
    if (verdict != lastErrors.end() && verdict != lastErrors.begin() && line.starts_with("fatal: Could not read from"))
        line = *(verdict - 1);
    for (const std::string_view lead : {"fatal: ", "docker: ", "Error: ", "Error response from daemon: "}) {
        if (line.starts_with(lead))
            line.erase(0, lead.size());
    }
    return line.substr(0, std::min<size_t>(line.find_last_not_of(". ") + 1, 600));
}

void becomeTool(const run::Launch& launch, const ToolCall& call)
{
    sys::restoreDefaultSignals();
    sys::replaceVariables(launch.toolVariables);
    sys::setVariables(call.variables);
    if (!launch.runtimeFolder.empty())
        sys::setVariable("XDG_RUNTIME_DIR", launch.runtimeFolder);
    std::vector<std::string> arguments = call.arguments;
    // Rootless podman leaves a process that all of the user's containers share, and that must outlive this task.
    if (arguments.front() == launch.container.runtime)
        sys::setOwnMarker(sys::outsiderMarker);
    if (const auto found = launch.tools.find(arguments.front()); found != launch.tools.end())
        arguments.front() = found->second;
    sys::execute(arguments);
    sys::writeAll(STDERR_FILENO, call.arguments.front() + " could not be started: " + sys::lastErrorText() + '\n');
}

ToolResult runTool(const run::Launch& launch, const ToolCall& call)
{
    const sys::File input = sys::File::inMemory(call.input);
    sys::Pipe output = sys::Pipe::make();
    sys::Pipe errors = call.wantsTerminal ? openTerminal() : sys::Pipe::make();
    const int printsTo = (call.wantsTerminal ? errors : output).writeEnd.fd();
    const pid_t pid = sys::spawn(call.arguments, {input.fd(), printsTo, errors.writeEnd.fd()}, [&] {
        becomeTool(launch, call);
        ::_exit(127);
    });
    output.writeEnd = {};
    errors.writeEnd = {};

    ToolResult result;
    std::string pending;
    const auto hear = [&](size_t stream, const std::string& bytes) {
        (stream == 0 ? result.output : pending) += bytes;
        takeLines(pending, false, call, result);
    };
    const auto tick = [&call] {
        if (call.listen)
            call.listen({});
    };
    result.exitCode = sys::listenTo(pid, {output.readEnd.fd(), errors.readEnd.fd()}, hear, 0, tick);
    takeLines(pending, true, call, result);
    return result;
}

bool isOffline(const std::string& complaint)
{
    return std::ranges::any_of(
        std::array{"could not resolve", "failed to connect", "connection refused", "timed out", "no such host",
                   "unreachable", "i/o timeout"},
        [text = sys::lowerCase(complaint)](const char* sign) { return text.find(sign) != std::string::npos; });
}

} // namespace ty::runner
