#pragma once

#include "app/common/system/File.h"

#include <chrono>
#include <functional>
#include <vector>

// What the server does to an account's files and processes. For its own account it calls perform(). For a member's it
// sends the request to a runner that runs as the member, so the kernel decides what is allowed. For an account on
// a cluster it sends it to the runner on the login host.
namespace ty::run {

enum class Verb {
    Open,        ///< `number` is the flags. Gives the file.
    Inspect,     ///< Gives the mode and the rights, as the bits of access(2).
    List,        ///< Gives the names.
    MakeFolders, ///< `number` is the mode of the last.
    Write,       ///< `text`, atomically.
    Rename,      ///< To `text`.
    Link,        ///< To `text`.
    Stamp,       ///< `number` is the time in milliseconds, and `text` the mode. A word adds nanoseconds.
    Remove,      ///< With all below it.
    Measure,     ///< Gives the bytes of the regular files below it.
    Find,        ///< Gives the regular files below it that have `text` in their names.
    Checkpoints, ///< Of a job's folder. `number` is the Inspection. Gives FoundCheckpoints.
    Signal,      ///< `number` is the process, and `text` the signal.
    Survivors,   ///< `number` is a marker and `path` a cgroup. Gives their processes.
    /// Gives the real path, mode, size and time, and of a folder the same, by name, for up to `number` entries. If
    /// `words` has folders, what leads out of them fails with EXDEV, or has the mode 0.
    Describe,
    /// `words` has a path, an offset and a length for each part, and `number` the most bytes in all. Gives the file's
    /// size, or -1, its time, and the bytes. A negative offset counts from the end.
    Read,
    /// Of an upload: `text` at the offset `number`. `words` has the file's size, time and mode. Gives how many bytes
    /// are there, and 1 if the file is whole.
    Piece,
    /// Only on a login host. `words` is the command, `text` its input and `number` its limit in milliseconds. Gives the
    /// exit code, or -1, and both outputs.
    Run,
    HardLink, ///< To `text`.
    Entries,  ///< Of a folder, and through no link. Gives the name, mode, size, time and link target of each.
};

struct Request {
    Verb verb = Verb::Inspect;
    std::string path;
    std::int64_t number = 0;
    std::string text;
    std::vector<std::string> words;
};

struct Reply {
    int error = 0; ///< An errno.
    std::vector<std::string> words;
    sys::File file;

    /// 0 if that word is no number.
    std::int64_t number(size_t index) const;
};

Reply perform(const Request& request);

/// Nothing if the account agent at the socket's other end has gone, is too slow, or talks nonsense.
std::optional<Reply> askAccountAgent(const sys::File& socket, const Request& request, std::chrono::seconds timeout);
/// Answers the requests on standard input, until that closes.
int serveAsAccountAgent(int output, const std::function<Reply(const Request&)>& answer);

} // namespace ty::run
