#include "app/runner/cluster/Hand.h"

#include "app/runner/cluster/Child.h"
#include "app/runner/format/Restart.h"
#include "app/runner/system/File.h"

#include <unistd.h>

#include <filesystem>

namespace ty::runner {

pid_t Hand::start(const std::string& secrets) const
{
    std::filesystem::create_directories(folder.path);
    if (!sys::writeAtomically(folder.launch(), run::serialize(launch)))
        throw std::system_error(errno, std::generic_category(), folder.launch());
    const sys::File input = sys::File::inMemory(secrets + '\n');
    return spawn({sys::ownProgram(), "run", folder.path}, {input.fd(), STDOUT_FILENO, STDERR_FILENO});
}

std::optional<run::TaskResult> Hand::result() const
{
    return run::parse<run::TaskResult>(sys::readSmallFile(folder.result()).value_or(""));
}

void Hand::followRestarts()
{
    while (result().value_or(run::TaskResult{}).restarts)
        *this = {run::nextFolder(folder, launch), run::nextLaunch(folder, launch, 0, 0)};
}

bool Hand::hasNewOrders()
{
    const auto changes = [](bool& known, const std::string& path) {
        const bool isThere = ::access(path.c_str(), F_OK) == 0;
        return std::exchange(known, isThere) != isThere;
    };
    const bool stops = changes(isAskedToStop, folder.stop());
    return changes(isAskedToPause, folder.pause()) || stops;
}

bool Hand::hasClaimed() const
{
    return ::access(folder.claim().c_str(), F_OK) == 0;
}

} // namespace ty::runner
