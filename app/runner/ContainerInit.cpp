#include "app/runner/ContainerInit.h"

#include "app/runner/Entry.h"
#include "app/runner/Termination.h"
#include "app/runner/container/Lifeline.h"

#include <csignal>
#include <thread>

#include <poll.h>
#include <sys/wait.h>
#include <unistd.h>

namespace ty::runner {

int serveContainer(const run::RunFolder& folder)
{
    // Outside a container, a signal to every process would reach all of the user's.
    if (::getpid() != 1)
        throw std::runtime_error(
            "init must be a container's first process, so podman or docker must not add their own.");
    Lifeline::Descriptors descriptors;
    Lifeline line = Lifeline::connect(folder, descriptors);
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

    Termination termination;
    while (line.fd() >= 0) {
        std::array<pollfd, 2> waits{{{line.fd(), POLLIN, 0}, {signals.fd(), POLLIN, 0}}};
        ::poll(waits.data(), waits.size(),
               termination.isPending() ? static_cast<int>(Termination::checkInterval.count()) : -1);
        termination.proceed();
        while (const std::optional<Lifeline::Message> message = line.receive()) {
            std::vector<pid_t> others = sys::allProcesses();
            std::erase(others, 1);
            message->value == SIGTERM ? termination.begin(others) : void(::kill(-1, message->value));
        }
        if (sys::isToldToEnd(signals))
            line.send({Lifeline::Message::ToldToEnd});
        int status = 0;
        pid_t ended = 0;
        while ((ended = ::waitpid(-1, &status, WNOHANG)) > 0) {
            if (ended == task)
                line.send({Lifeline::Message::Exited, status});
        }
        if (ended < 0)
            break;
    }
    return 0;
}

} // namespace ty::runner
