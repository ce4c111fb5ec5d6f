#include "app/common/system/File.h"

#include <algorithm>
#include <array>
#include <cerrno>
#include <csignal>
#include <fcntl.h>
#include <poll.h>
#include <sys/mman.h>
#include <sys/signalfd.h>
#include <sys/un.h>
#include <system_error>
#include <tuple>
#include <unistd.h>

namespace ty::sys {

File::~File()
{
    const int cause = errno;
    if (m_fd >= 0)
        ::close(m_fd);
    errno = cause;
}

File File::open(const std::string& path, int flags)
{
    return File(::open(path.c_str(), flags | O_CLOEXEC, 0600));
}

File File::openRegular(const std::string& path)
{
    // Without O_NONBLOCK, opening a FIFO would wait for a writer.
    File file = open(path, O_RDONLY | O_NOFOLLOW | O_NONBLOCK);
    struct stat status = {};
    if (file && (::fstat(file.fd(), &status) != 0 || !S_ISREG(status.st_mode)))
        return {};
    return file;
}

File File::inMemory(std::string_view bytes)
{
    File file(::memfd_create("trainyard", MFD_CLOEXEC));
    writeAll(file.fd(), bytes);
    ::lseek(file.fd(), 0, SEEK_SET);
    return file;
}

std::int64_t File::size() const
{
    struct stat status = {};
    return ::fstat(m_fd, &status) == 0 ? status.st_size : 0;
}

std::string File::readAt(std::int64_t offset, std::int64_t length) const
{
    std::string bytes(std::max<std::int64_t>(length, 0), '\0');
    std::int64_t done = 0;
    while (done < length) {
        const ssize_t count = ::pread(m_fd, bytes.data() + done, length - done, offset + done);
        if (count > 0)
            done += count;
        else if (count == 0 || errno != EINTR)
            break;
    }
    bytes.resize(done);
    return bytes;
}

Pipe Pipe::make()
{
    std::array ends{-1, -1};
    if (::pipe2(ends.data(), O_CLOEXEC) != 0)
        throwLastError("pipe");
    return {File(ends[0]), File(ends[1])};
}

File localSocket(const std::string& path, SocketCall bindOrConnect, const std::string& what)
{
    sockaddr_un address = {.sun_family = AF_UNIX};
    path.copy(address.sun_path, sizeof address.sun_path - 1);
    File socket(::socket(AF_UNIX, SOCK_SEQPACKET | SOCK_CLOEXEC, 0));
    if (bindOrConnect(socket.fd(), reinterpret_cast<const sockaddr*>(&address), sizeof address) != 0)
        throwLastError(what);
    return socket;
}

File catchSignals(std::initializer_list<int> numbers)
{
    sigset_t caught;
    ::sigemptyset(&caught);
    for (const int number : numbers)
        ::sigaddset(&caught, number);
    ::sigprocmask(SIG_BLOCK, &caught, nullptr);
    return File(::signalfd(-1, &caught, SFD_CLOEXEC | SFD_NONBLOCK));
}

bool Signal::asksForEnd() const
{
    return number == SIGTERM || number == SIGINT;
}

std::vector<Signal> takeSignals(const File& signalFile)
{
    std::vector<Signal> taken;
    for (signalfd_siginfo info = {}; ::read(signalFile.fd(), &info, sizeof info) == sizeof info;)
        taken.push_back({static_cast<int>(info.ssi_signo), static_cast<pid_t>(info.ssi_pid), info.ssi_uid});
    return taken;
}

bool isToldToEnd(const File& signalFile, std::initializer_list<int> also)
{
    return std::ranges::any_of(takeSignals(signalFile), [&also](const Signal& signal) {
        return signal.asksForEnd() || std::ranges::count(also, signal.number) > 0;
    });
}

bool waitForEndSignal(const File& signalFile, int timeoutMs)
{
    pollfd wait = {signalFile.fd(), POLLIN, 0};
    ::poll(&wait, 1, timeoutMs);
    return isToldToEnd(signalFile);
}

void setNonBlocking(int fd)
{
    ::fcntl(fd, F_SETFL, ::fcntl(fd, F_GETFL) | O_NONBLOCK);
}

size_t writeAll(int fd, std::string_view bytes)
{
    size_t done = 0;
    while (done < bytes.size()) {
        const ssize_t count = ::write(fd, bytes.data() + done, bytes.size() - done);
        if (count > 0)
            done += count;
        else if (errno != EINTR)
            break;
    }
    return done;
}

std::int64_t readSome(int fd, std::string& buffer)
{
    std::array<char, 65536> chunk; // Not zeroed: this is the hot path of log capture.
    const ssize_t count = ::read(fd, chunk.data(), chunk.size());
    if (count < 0)
        return errno == EAGAIN || errno == EINTR ? -1 : 0;
    buffer.append(chunk.data(), count);
    return count;
}

std::optional<std::string> readSmallFile(const std::string& path)
{
    constexpr size_t limit = 16 << 20;
    const File file = File::open(path, O_RDONLY | O_NONBLOCK);
    if (!file)
        return std::nullopt;
    std::string bytes;
    while (bytes.size() < limit && readSome(file.fd(), bytes) > 0) {
    }
    return bytes;
}

bool writeControlFile(const std::string& path, std::string_view text)
{
    const File file = File::open(path, O_WRONLY);
    return file && writeAll(file.fd(), text) == text.size();
}

bool writeAtomically(const std::string& path, std::string_view bytes, IfExists ifExists)
{
    std::uint32_t suffix = 0; // Not the pid, which repeats among nodes that share a folder.
    std::ignore = ::getentropy(&suffix, sizeof suffix);
    const std::string draft = path + ".new" + std::to_string(suffix);
    const File file = File::open(draft, O_WRONLY | O_CREAT | O_EXCL);
    const bool written = file && writeAll(file.fd(), bytes) == bytes.size() && ::fdatasync(file.fd()) == 0;
    // link() is the one way to create a whole file exclusively that also works over NFS.
    const bool placed = written && (ifExists == IfExists::Fail ? ::link : ::rename)(draft.c_str(), path.c_str()) == 0;
    const int cause = errno;
    ::unlink(draft.c_str());
    if (const File folder = File::open(path.substr(0, path.rfind('/') + 1) + '.', O_RDONLY); placed && folder)
        ::fsync(folder.fd());
    errno = cause;
    return placed;
}

bool createFile(const std::string& path)
{
    return static_cast<bool>(File::open(path, O_WRONLY | O_CREAT));
}

bool exists(const std::string& path)
{
    return ::access(path.c_str(), F_OK) == 0;
}

std::int64_t modifiedMsOf(const struct stat& status)
{
    return status.st_mtim.tv_sec * 1000 + status.st_mtim.tv_nsec / 1'000'000;
}

std::int64_t modifiedNsOf(const struct stat& status)
{
    return status.st_mtim.tv_sec * 1'000'000'000 + status.st_mtim.tv_nsec;
}

std::string lastErrorText()
{
    return std::generic_category().message(errno);
}

void throwLastError(const std::string& what)
{
    throw std::system_error(errno, std::generic_category(), what);
}

} // namespace ty::sys
