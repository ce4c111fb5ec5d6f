#include "app/common/system/Tree.h"

#include "app/common/system/Process.h"

#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

namespace ty::sys {
namespace {

/// A bind mount has the device of the folder that it shows, but an id of its own.
std::pair<dev_t, std::int64_t> mountOf(int fd)
{
    struct stat status = {};
    ::fstat(fd, &status);
    return {status.st_dev, readLabelledNumber("/proc/self/fdinfo/" + std::to_string(fd), "mnt_id:\t").value_or(0)};
}

} // namespace

bool removeEntry(const File& folder, const std::string& name)
{
    const File place(::openat(folder.fd(), name.c_str(), O_PATH | O_NOFOLLOW | O_CLOEXEC));
    struct stat status = {};
    if (!place || ::fstat(place.fd(), &status) != 0)
        return errno == ENOENT;
    if (!S_ISDIR(status.st_mode))
        return ::unlinkat(folder.fd(), name.c_str(), 0) == 0;
    if (mountOf(place.fd()) != mountOf(folder.fd())) {
        errno = EBUSY;
        return false;
    }
    const std::string opened = "/proc/self/fd/" + std::to_string(place.fd());
    ::chmod(opened.c_str(), 0700);
    std::error_code error;
    for (fs::directory_iterator entry(opened, error), end; !error && entry != end; entry.increment(error))
        removeEntry(place, entry->path().filename());
    return ::unlinkat(folder.fd(), name.c_str(), AT_REMOVEDIR) == 0;
}

bool isMountPoint(const std::string& folder)
{
    return mountOf(File::open(folder, O_PATH).fd()) != mountOf(File::open(folder + "/..", O_PATH).fd());
}

bool removeTree(const std::string& path)
{
    fs::path whole = path;
    if (!whole.has_filename())
        whole = whole.parent_path();
    const File folder = File::open(whole.has_parent_path() ? whole.parent_path() : ".", O_PATH | O_DIRECTORY);
    if (!folder)
        return errno == ENOENT;
    return removeEntry(folder, whole.filename());
}

} // namespace ty::sys
