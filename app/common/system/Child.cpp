#include "app/common/system/Child.h"

#include "app/common/system/File.h"
#include "app/common/system/Process.h"

#include <chrono>
#include <csignal>
#include <poll.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

namespace ty::sys {

pid_t spawn(const std::vector<std::string>& command, std::array<int, 3> streams, const std::function<void()>& prepare)
{
    const pid_t pid = ::fork();
    if (pid < 0)
        throwLastError(command.front());
    if (pid > 0)
        return pid;
    ::prctl(PR_SET_PDEATHSIG, SIGTERM);
    restoreDefaultSignals();
    for (int stream = 0; stream < 3; ++stream)
        ::dup2(streams.at(stream), stream);
    if (prepare)
        prepare();
    execute(command);
    writeAll(STDERR_FILENO, command.front() + " could not be started: " + lastErrorText() + '\n');
    ::_exit(127);
}

void setVariable(const std::string& name, const std::string& value)
{
    ::setenv(name.c_str(), value.c_str(), 1);
}

void setVariables(const Variables& variables)
{
    for (const auto& [name, value] : variables)
        setVariable(name, value);
}

void replaceVariables(const Variables& variables)
{
    ::clearenv();
    setVariables(variables);
}

Variables ownVariables()
{
    Variables variables;
    for (char** entry = environ; entry && *entry; ++entry) {
        const std::string_view text = *entry;
        if (const size_t sign = text.find('='); sign != std::string_view::npos)
            variables.emplace_back(text.substr(0, sign), text.substr(sign + 1));
    }
    return variables;
}

std::string variable(const char* name)
{
    const char* value = ::getenv(name);
    return value ? value : "";
}

int exitCodeOf(int waitStatus)
{
    return WIFEXITED(waitStatus) ? WEXITSTATUS(waitStatus) : 128 + WTERMSIG(waitStatus);
}

int listenTo(pid_t child, std::array<int, 2> pipes, const Listener& hear, std::int64_t limitMs,
             const std::function<void()>& tick)
{
    using Steady = std::chrono::steady_clock;
    const Steady::time_point deadline = Steady::now() + std::chrono::milliseconds(limitMs);
    std::array<pollfd, 2> waits{{{pipes[0], POLLIN, 0}, {pipes[1], POLLIN, 0}}};
    int status = 0;
    for (bool hasEnded = false;;) {
        hasEnded = hasEnded || ::waitpid(child, &status, WNOHANG) != 0;
        if (!hasEnded && limitMs > 0 && Steady::now() > deadline) {
            ::kill(child, SIGKILL);
            ::waitpid(child, nullptr, 0);
            return -1;
        }
        const int timeoutMs = waits[0].fd < 0 && waits[1].fd < 0 ? 1 : 200;
        if (::poll(waits.data(), waits.size(), hasEnded ? 0 : timeoutMs) <= 0 && hasEnded)
            return exitCodeOf(status);
        for (size_t stream = 0; stream < waits.size(); ++stream) {
            std::string bytes;
            if (waits.at(stream).revents != 0 && readSome(waits.at(stream).fd, bytes) == 0)
                waits.at(stream).fd = -1;
            if (!bytes.empty())
                hear(stream, bytes);
        }
        if (tick)
            tick();
    }
}

} // namespace ty::sys
