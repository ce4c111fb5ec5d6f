#pragma once

#include "app/runner/system/File.h"

#include <chrono>
#include <vector>

// What the server does to an account's files and processes. For its own account it calls perform(). For a member's it
// sends the request to a runner that runs as the member, so the kernel decides what is allowed.
namespace ty::run {

enum class Verb {
    Open,        ///< `number` is the flags. Gives the file.
    Inspect,     ///< Gives the mode and the rights, as the bits of access(2).
    List,        ///< Gives the names.
    MakeFolders, ///< `number` is the mode of the last.
    Write,       ///< `text`, atomically.
    Rename,      ///< To `text`.
    Link,        ///< To `text`.
    Stamp,       ///< `number` is the time in milliseconds, and `text` the mode.
    Remove,      ///< With all below it.
    Measure,     ///< Gives the bytes of the regular files below it.
    Find,        ///< Gives the regular files below it that have `text` in their names.
    Checkpoints, ///< Gives the name, bytes, modifiedNs and changedMs of each.
    Signal,      ///< `number` is the process, and `text` the signal.
    Survivors,   ///< `number` is a marker and `path` a cgroup. Gives their processes.
};

struct Request {
    Verb verb = Verb::Inspect;
    std::string path;
    std::int64_t number = 0;
    std::string text;
};

struct Reply {
    int error = 0; ///< An errno.
    std::vector<std::string> words;
    sys::File file;

    /// 0 if that word is no number.
    std::int64_t number(size_t index) const;
};

Reply perform(const Request& request);

/// Nothing if the deputy at the socket's other end has gone, is too slow, or talks nonsense.
std::optional<Reply> askDeputy(const sys::File& socket, const Request& request, std::chrono::seconds patience);
/// Answers on the socket that is standard input, until that closes.
int serveAsDeputy();

} // namespace ty::run
