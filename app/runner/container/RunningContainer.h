#pragma once

#include "app/runner/container/ControlSocket.h"

#include <chrono>

namespace ty::runner {

/// A task's container, as its runner sees it from outside.
class RunningContainer {
public:
    /// Starts podman or docker. Throws if that does not work.
    RunningContainer(const run::Launch& launch, const run::Secrets& secrets, const run::RunFolder& folder,
                     sys::File output);

    /// podman's or docker's own process, a child of ours that lasts as long as the container.
    pid_t clientPid() const { return m_clientPid; }
    /// 0 unless the container's first process is known to be running.
    pid_t firstPid() const { return m_control.fd() >= 0 ? m_firstPid : 0; }
    bool hasStarted() const { return m_hasStarted; }
    /// Why the runtime did not start it.
    std::string complaint() const;
    /// Those of the task's limits that the runtime cannot apply here.
    const std::string& missingLimits() const { return m_missingLimits; }

    /// When this is readable, call receive().
    int fd() const { return m_listener ? m_listener.fd() : m_control.fd(); }
    std::optional<ControlSocket::Message> receive();
    void signalAll(int signal);
    /// Says that the task is to end, with Terminate or Ending.
    void end(ControlSocket::Message::Kind how);

private:
    void send(ControlSocket::Message message);

    std::string m_errorFile;
    std::string m_missingLimits;
    ControlSocket::Descriptors m_descriptors;
    sys::File m_listener;
    ControlSocket m_control;
    pid_t m_clientPid = 0;
    pid_t m_firstPid = 0;
    bool m_hasStarted = false;
    std::optional<std::chrono::steady_clock::time_point> m_giveUpAt;
};

} // namespace ty::runner
