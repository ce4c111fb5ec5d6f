#include "app/common/system/Termination.h"
#include "app/runner/Verbs.h"
#include "app/runner/agent/Entry.h"
#include "app/runner/container/ControlSocket.h"
#include "app/runner/supervisor/Workload.h"

#include <csignal>
#include <poll.h>
#include <sys/wait.h>
#include <thread>
#include <unistd.h>

namespace ty::runner {
namespace {

void obey(const ControlSocket::Message& message, Workload& workload, sys::Termination& termination)
{
    if (message.kind == ControlSocket::Message::Signal) {
        ::kill(-1, message.value);
        return;
    }
    workload.giveUp();
    if (message.kind == ControlSocket::Message::Terminate) {
        std::vector<pid_t> others = sys::allProcesses();
        std::erase(others, 1);
        termination.begin(others);
    }
}

bool hasChildren()
{
    siginfo_t info = {};
    return ::waitid(P_ALL, 0, &info, WEXITED | WNOHANG | WNOWAIT) == 0;
}

} // namespace

int serveContainer(const run::RunFolder& folder)
{
    // Outside a container, a signal to every process would reach all of the user's.
    if (::getpid() != 1)
        throw std::runtime_error(
            "init must be a container's first process, so podman or docker must not add their own.");
    ControlSocket::Descriptors descriptors;
    ControlSocket control = ControlSocket::connect(folder, descriptors);
    const Entry entry{.folder = folder,
                      .launch = readLaunch(folder),
                      .isTask = true,
                      .secrets = run::readSecrets(descriptors[1].fd())};
    sys::setOwnMarker(entry.launch.marker);

    // An event file is named after its writer's number, which would be the same in every container.
    for (std::uint64_t spent = 0; !entry.launch.sharedFolders.empty() && spent < entry.launch.marker % 2000; ++spent)
        std::thread([] {}).join();

    const sys::File signals = sys::catchSignals({SIGCHLD, SIGTERM, SIGINT});
    const pid_t task = startTask(entry, descriptors[0]);
    descriptors = {};

    Workload workload(entry, task, [] { return sys::descendantsOf(1); });
    sys::Termination termination;
    bool hasReported = false;
    while (control.fd() >= 0 && (!hasReported || hasChildren())) {
        auto timeout = std::chrono::ceil<std::chrono::milliseconds>(workload.nextAt() - Clock::now());
        timeout = std::min(timeout, termination.isPending() ? sys::Termination::checkInterval : std::chrono::hours(1));
        std::array<pollfd, 2> waits{{{control.fd(), POLLIN, 0}, {signals.fd(), POLLIN, 0}}};
        ::poll(waits.data(), waits.size(), std::max(static_cast<int>(timeout.count()), 0));
        termination.proceed();
        while (const std::optional<ControlSocket::Message> message = control.receive())
            obey(*message, workload, termination);
        if (sys::isToldToEnd(signals))
            control.send({ControlSocket::Message::ToldToEnd});
        while (const std::optional<sys::EndedChild> child = sys::reapChild())
            workload.reaped(*child);
        workload.lookIfDue();
        if (workload.status() && !std::exchange(hasReported, true))
            control.send({ControlSocket::Message::Exited, *workload.status()});
    }
    return 0;
}

} // namespace ty::runner
