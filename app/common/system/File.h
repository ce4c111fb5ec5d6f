#pragma once

#include <cstdint>
#include <filesystem>
#include <optional>
#include <string>
#include <string_view>
#include <sys/socket.h>
#include <sys/stat.h>
#include <utility>
#include <vector>

namespace ty {
namespace fs = std::filesystem;
} // namespace ty

namespace ty::sys {

/// Owns a file descriptor. Functions that fail leave the cause in errno.
class File {
public:
    File() = default;
    explicit File(int fd) : m_fd(fd) {}
    File(File&& other) noexcept : m_fd(std::exchange(other.m_fd, -1)) {}
    File& operator=(File&& other) noexcept
    {
        std::swap(m_fd, other.m_fd);
        return *this;
    }
    ~File();

    /// Closed on exec. A new file gets mode 0600.
    static File open(const std::string& path, int flags);
    /// For reading what a job could have replaced: only a regular file, and never through a link.
    static File openRegular(const std::string& path);

    /// A file that holds `bytes` and is on no disk, ready to be read from its start.
    static File inMemory(std::string_view bytes);

    explicit operator bool() const { return m_fd >= 0; }
    int fd() const { return m_fd; }
    /// The caller closes it.
    int release() { return std::exchange(m_fd, -1); }
    std::int64_t size() const;
    /// Up to `length` bytes; fewer at the end of the file.
    std::string readAt(std::int64_t offset, std::int64_t length) const;

private:
    int m_fd = -1;
};

struct Pipe {
    File readEnd;
    File writeEnd;

    static Pipe make();
};

using SocketCall = int (*)(int, const sockaddr*, socklen_t);
/// A socket for whole messages. Throws with `what` if `bindOrConnect` fails.
File localSocket(const std::string& path, SocketCall bindOrConnect, const std::string& what);

/// Blocks the signals, and gives the signalfd that they arrive on instead.
File catchSignals(std::initializer_list<int> numbers);

struct Signal {
    int number = 0;
    pid_t sender = 0;
    uid_t user = 0;

    bool asksForEnd() const;
};

/// Takes the signals that have arrived on a signalfd.
std::vector<Signal> takeSignals(const File& signalFile);
/// Takes the signals, and says whether SIGTERM, SIGINT or one of `also` is among them.
bool isToldToEnd(const File& signalFile, std::initializer_list<int> also = {});
/// Waits for any signal or the timeout, and then answers as isToldToEnd().
bool waitForEndSignal(const File& signalFile, int timeoutMs);

void setNonBlocking(int fd);
/// Returns how many bytes were written: all, unless there was an error.
size_t writeAll(int fd, std::string_view bytes);
/// Appends one read's worth to `buffer`. Gives the count, 0 at the end or on an error, and -1 if nothing is ready.
std::int64_t readSome(int fd, std::string& buffer);
/// For small files, also those of /proc, which report no size.
std::optional<std::string> readSmallFile(const std::string& path);
/// Writes to an existing file in one go, as the control files of a cgroup need.
bool writeControlFile(const std::string& path, std::string_view text);

enum class IfExists { Replace, Fail };
/// A reader sees the whole file or none of it, also after a power cut.
bool writeAtomically(const std::string& path, std::string_view bytes, IfExists ifExists = IfExists::Replace);

/// Creates an empty file, or leaves an existing one as it is.
bool createFile(const std::string& path);
bool exists(const std::string& path);
std::int64_t modifiedMsOf(const struct stat& status);
std::int64_t modifiedNsOf(const struct stat& status);

std::string lastErrorText();
[[noreturn]] void throwLastError(const std::string& what);

} // namespace ty::sys
