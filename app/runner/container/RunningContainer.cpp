#include "app/runner/container/RunningContainer.h"

#include "app/common/system/Text.h"
#include "app/runner/container/Image.h"
#include "app/runner/container/RunCommand.h"
#include "app/runner/transfer/Tool.h"

#include <csignal>
#include <fcntl.h>
#include <unistd.h>

namespace ty::runner {

RunningContainer::RunningContainer(const run::Launch& launch, const run::Secrets& secrets, const run::RunFolder& folder,
                                   sys::File output)
    : m_errorFile(folder.path + "/container.log"),
      m_descriptors{std::move(output),
                    sys::File::inMemory(run::serialize(run::Secrets{
                        secrets.variables,
                        withImageCommand(launch, secrets.arguments.empty() ? launch.arguments : secrets.arguments)}))},
      m_listener(ControlSocket::listen(folder))
{
    const RuntimeDetails details = RuntimeDetails::of(launch);
    if (!details.limitsCpus)
        m_missingLimits = "CPU";
    if (!details.limitsMemory && launch.container.memoryBytes > 0)
        m_missingLimits += m_missingLimits.empty() ? "memory" : " or memory";
    const ToolCall call{runCommand(launch, folder, details, sys::ownProgram())};

    m_clientPid = ::fork();
    if (m_clientPid < 0)
        sys::throwLastError("The container could not be started");
    if (m_clientPid > 0)
        return;
    ::setsid();
    const sys::File errors = sys::File::open(m_errorFile, O_WRONLY | O_CREAT);
    ::dup2(errors.fd(), STDOUT_FILENO);
    ::dup2(errors.fd(), STDERR_FILENO);
    if (::chdir(folder.path.c_str()) == 0) // After an out-of-memory kill, podman leaves a file in its working folder.
        becomeTool(launch, call);
    ::_exit(127);
}

std::string RunningContainer::complaint() const
{
    return ToolResult{.exitCode = 125, .lastErrors = sys::plainLines(sys::readSmallFile(m_errorFile).value_or(""))}
        .complaint();
}

std::optional<ControlSocket::Message> RunningContainer::receive()
{
    if (m_listener) {
        m_control = ControlSocket::accept(std::exchange(m_listener, {}), std::exchange(m_descriptors, {}));
        m_firstPid = m_control.peer();
        m_hasStarted = true;
    }
    return m_control.receive();
}

void RunningContainer::send(ControlSocket::Message message)
{
    // A container that is only now starting finds nobody to connect to, and ends.
    m_listener = {};
    m_descriptors = {};
    m_control.send(message);
}

void RunningContainer::end(ControlSocket::Message::Kind how)
{
    if (firstPid() > 0) // It may have been frozen from outside.
        ::kill(firstPid(), SIGCONT);
    send({how});
}

void RunningContainer::signalAll(int signal)
{
    send({ControlSocket::Message::Signal, signal});
    if (signal != SIGKILL)
        return;
    // The client gets time to remove the container.
    const auto now = std::chrono::steady_clock::now();
    m_giveUpAt = m_giveUpAt.value_or(now + std::chrono::seconds(20));
    if (now >= *m_giveUpAt)
        ::kill(m_clientPid, SIGKILL);
}

} // namespace ty::runner
