#include "app/runner/supervisor/ChildRunner.h"

#include "app/common/protocol/Restart.h"

#include <csignal>
#include <unistd.h>

namespace ty::runner {

pid_t ChildRunner::start(const std::string& secrets) const
{
    fs::create_directories(folder.path);
    if (!sys::writeAtomically(folder.launch(), run::serialize(launch)))
        sys::throwLastError(folder.launch());
    const sys::File input = sys::File::inMemory(secrets + '\n');
    return sys::spawn({sys::ownProgram(), "run", folder.path}, {input.fd(), STDOUT_FILENO, STDERR_FILENO});
}

void ChildRunner::followRestarts()
{
    while (result().value_or(run::TaskResult{}).restarts)
        *this = {folder.inAttempt(launch.attempt + 1), run::nextLaunch(folder, launch, 0, 0)};
}

bool ChildRunner::hasNewOrders()
{
    const auto changes = [](bool& known, const std::string& path) {
        const bool isThere = sys::exists(path);
        return std::exchange(known, isThere) != isThere;
    };
    const bool stops = changes(isAskedToStop, folder.stop());
    return changes(isAskedToPause, folder.pause()) || stops;
}

void ChildRunner::wakeForStop(pid_t runner) const
{
    if (isAskedToStop)
        ::kill(runner, SIGCONT);
}

} // namespace ty::runner
