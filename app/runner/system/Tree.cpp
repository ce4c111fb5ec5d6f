#include "app/runner/system/Tree.h"

#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

#include <filesystem>

namespace ty::sys {
namespace {

/// Data that a job has mounted into its folder is on another device, and is left alone.
bool removeOnDevice(int parent, const std::string& name, std::optional<dev_t> device)
{
    const File place(::openat(parent, name.c_str(), O_PATH | O_NOFOLLOW | O_CLOEXEC));
    struct stat status = {};
    if (!place || ::fstat(place.fd(), &status) != 0)
        return errno == ENOENT;
    if (!S_ISDIR(status.st_mode))
        return ::unlinkat(parent, name.c_str(), 0) == 0;
    if (status.st_dev != device.value_or(status.st_dev))
        return false;
    const std::string opened = "/proc/self/fd/" + std::to_string(place.fd());
    ::chmod(opened.c_str(), 0700);
    std::error_code fault;
    for (std::filesystem::directory_iterator entry(opened, fault), end; !fault && entry != end; entry.increment(fault))
        removeOnDevice(place.fd(), entry->path().filename(), status.st_dev);
    return ::unlinkat(parent, name.c_str(), AT_REMOVEDIR) == 0;
}

} // namespace

bool removeEntry(const File& folder, const std::string& name)
{
    struct stat status = {};
    return ::fstat(folder.fd(), &status) == 0 && removeOnDevice(folder.fd(), name, status.st_dev);
}

bool removeTree(const std::string& path)
{
    return removeOnDevice(AT_FDCWD, path, std::nullopt);
}

} // namespace ty::sys
