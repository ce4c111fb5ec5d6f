#include "app/common/protocol/AccountAgent.h"
#include "app/common/protocol/CheckpointSearch.h"
#include "app/common/protocol/RunFolder.h"
#include "app/common/system/ProcessScope.h"
#include "app/common/system/Tree.h"

#include <algorithm>
#include <array>
#include <csignal>
#include <fcntl.h>
#include <set>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>

namespace ty::run {
namespace {

bool liesWithin(const fs::path& path, const std::vector<std::string>& roots)
{
    std::error_code absent;
    const std::string real = fs::canonical(path, absent).string() + '/';
    return roots.empty() || std::ranges::any_of(roots, [&](const std::string& root) {
               const std::string top = fs::canonical(root, absent);
               return !top.empty() && real.starts_with(top + '/');
           });
}

void addDetails(Reply& reply, const std::string& name, const struct stat& status)
{
    reply.words.insert(reply.words.end(), {name, std::to_string(status.st_mode), std::to_string(status.st_size),
                                           std::to_string(sys::modifiedMsOf(status))});
}

/// The same in every version, so that an upload can go on after an upgrade.
std::string draftFor(const fs::path& path)
{
    std::uint64_t hash = 0xcbf29ce484222325;
    for (const std::string name = path.filename(); const unsigned char byte : name)
        hash = (hash ^ byte) * 0x100000001b3;
    return path.parent_path() / (".trainyard-" + std::to_string(hash) + ".part");
}

// These three verbs carry a file's facts and bytes in the message, so that they also work on another computer.
Reply describePath(const Request& request)
{
    std::error_code error;
    const fs::path real = fs::canonical(request.path, error);
    struct stat status = {};
    if (error || ::stat(real.c_str(), &status) != 0)
        return {error ? error.value() : errno};
    if (!liesWithin(real, request.words))
        return {EXDEV};

    Reply reply;
    addDetails(reply, real, status);
    if (!S_ISDIR(status.st_mode) || request.number == 0)
        return reply;
    std::error_code gone;
    for (fs::directory_iterator entry(real, error), end;
         !error && entry != end && std::ssize(reply.words) / 4 <= request.number; entry.increment(error)) {
        if ((entry->is_symlink(gone) && !liesWithin(entry->path(), request.words))
            || ::stat(entry->path().c_str(), &status) != 0)
            status = {};
        addDetails(reply, entry->path().filename(), status);
    }
    reply.error = error.value();
    return reply;
}

Reply readParts(const Request& request)
{
    Reply reply;
    std::int64_t room = request.number;
    std::string reopened;
    for (size_t at = 0; at + 3 <= request.words.size(); at += 3) {
        const std::string& path = request.words[at];
        // NFS remembers that a file was absent until its folder is opened again.
        if (const std::string folder = path.substr(0, path.rfind('/')); std::exchange(reopened, folder) != folder)
            sys::File::open(folder, O_RDONLY | O_DIRECTORY);
        const sys::File file = sys::File::openRegular(path);
        struct stat status = {};
        if (!file || ::fstat(file.fd(), &status) != 0) {
            reply.words.insert(reply.words.end(), {"-1", "0", ""});
            continue;
        }
        const std::int64_t asked = std::stoll(request.words[at + 1]);
        const std::int64_t offset = asked < 0 ? std::max<std::int64_t>(status.st_size + asked, 0) : asked;
        const std::int64_t wanted = std::min<std::int64_t>(std::stoll(request.words[at + 2]), status.st_size - offset);
        reply.words.insert(reply.words.end(),
                           {std::to_string(status.st_size), std::to_string(sys::modifiedMsOf(status)),
                            file.readAt(offset, std::min(wanted, room))});
        room -= std::ssize(reply.words.back());
    }
    return reply;
}

// The pieces gather in a hidden file beside the path. If there are several, a second has the original's size and time,
// by which it is known again.
Reply storePiece(const Request& request)
{
    const auto held = [](std::int64_t bytes, bool isWhole) {
        return Reply{0, {std::to_string(bytes), isWhole ? "1" : "0"}};
    };
    const std::int64_t size = std::stoll(request.words.at(0));
    const std::int64_t modifiedMs = std::stoll(request.words.at(1));
    struct stat present = {};
    ::stat(request.path.c_str(), &present);
    if (S_ISDIR(present.st_mode))
        return {EISDIR};
    if (S_ISREG(present.st_mode) && present.st_size == size && sys::modifiedMsOf(present) == modifiedMs)
        return held(size, true);

    std::error_code error;
    if (fs::create_directories(fs::path(request.path).parent_path(), error); error)
        return {error.value()};
    const std::string draft = draftFor(request.path);
    const sys::File file = sys::File::open(draft, O_WRONLY | O_CREAT | O_APPEND | O_NOFOLLOW | O_NONBLOCK);
    // Some cluster file systems have no locks at all.
    if (!file || (::flock(file.fd(), LOCK_EX | LOCK_NB) != 0 && errno == EWOULDBLOCK))
        return {errno};

    const std::string origin = request.words.at(0) + ' ' + request.words.at(1);
    const std::string originFile = draft + ".of";
    const bool isResumed = file.size() > 0 && sys::File::openRegular(originFile).readAt(0, 64) == origin;
    const bool isNoted = std::ssize(request.text) != size;
    if (!isResumed && (::ftruncate(file.fd(), 0) != 0 || (isNoted && !sys::writeAtomically(originFile, origin))))
        return {errno};
    if (file.size() == request.number && sys::writeAll(file.fd(), request.text) != request.text.size())
        return {errno};
    if (file.size() != size)
        return held(file.size(), false);

    perform({Verb::Stamp, draft, modifiedMs, request.words.at(2)}); // Not every file system keeps these.
    if (::rename(draft.c_str(), request.path.c_str()) != 0)
        return {errno};
    ::unlink(originFile.c_str());
    return held(size, true);
}

Reply replyOf(bool worked)
{
    return {worked ? 0 : errno};
}

Reply inspectPath(const std::string& path)
{
    struct stat status = {};
    if (::stat(path.c_str(), &status) != 0)
        return {errno};
    int rights = 0;
    for (const int right : {R_OK, W_OK, X_OK})
        rights |= ::access(path.c_str(), right) == 0 ? right : 0;
    return {0, {std::to_string(status.st_mode), std::to_string(rights)}};
}

Reply listFolder(const std::string& path, size_t most)
{
    Reply reply;
    std::error_code error;
    for (fs::directory_iterator entry(path, error), end; !error && entry != end && reply.words.size() < most;
         entry.increment(error))
        reply.words.push_back(entry->path().filename());
    reply.error = error.value();
    return reply;
}

Reply listEntries(const fs::path& folder)
{
    if (!sys::File::open(folder, O_PATH | O_DIRECTORY | O_NOFOLLOW))
        return {errno};
    const Reply names = listFolder(folder, std::numeric_limits<size_t>::max());
    Reply reply{names.error};
    for (const std::string& name : names.words) {
        struct stat status = {};
        if (::lstat((folder / name).c_str(), &status) != 0)
            continue;
        addDetails(reply, name, status);
        std::error_code gone;
        reply.words.push_back(S_ISLNK(status.st_mode) ? fs::read_symlink(folder / name, gone) : "");
    }
    return reply;
}

Reply makeFolders(const std::string& path, mode_t mode)
{
    std::error_code showsBelow;
    fs::create_directories(fs::path(path).parent_path(), showsBelow);
    return replyOf(::mkdir(path.c_str(), mode) == 0 || errno == EEXIST);
}

/// Visits the regular files, and follows no link.
void walkTree(const std::string& path, const std::function<void(const fs::path&, const struct stat&)>& visit)
{
    std::error_code error;
    if (fs::is_symlink(path, error))
        return;
    for (fs::recursive_directory_iterator entry(path, fs::directory_options::skip_permission_denied, error), end;
         !error && entry != end; entry.increment(error)) {
        if (struct stat status = {}; ::lstat(entry->path().c_str(), &status) == 0 && S_ISREG(status.st_mode))
            visit(entry->path(), status);
    }
}

/// A file with several names counts once.
std::int64_t bytesBelow(const std::string& path)
{
    std::int64_t bytes = 0;
    std::set<std::pair<dev_t, ino_t>> counted;
    walkTree(path, [&](const fs::path&, const struct stat& status) {
        if (status.st_nlink == 1 || counted.emplace(status.st_dev, status.st_ino).second)
            bytes += status.st_size;
    });
    return bytes;
}

} // namespace

Reply perform(const Request& request)
{
    const char* path = request.path.c_str();
    Reply reply;
    switch (request.verb) {
    case Verb::Open: // Without O_NONBLOCK, opening a FIFO would wait for its other end.
        reply.file = sys::File::open(request.path, static_cast<int>(request.number) | O_NONBLOCK | O_NOCTTY);
        reply.error = reply.file ? 0 : errno;
        return reply;
    case Verb::Inspect:
        return inspectPath(request.path);
    case Verb::List:
        return listFolder(request.path, request.number);
    case Verb::MakeFolders:
        return makeFolders(request.path, request.number);
    case Verb::Write:
        return replyOf(sys::writeAtomically(request.path, request.text));
    case Verb::Rename:
        return replyOf(::rename(path, request.text.c_str()) == 0);
    case Verb::Link:
        return replyOf(::symlink(request.text.c_str(), path) == 0);
    case Verb::HardLink:
        return replyOf(::link(request.text.c_str(), path) == 0);
    case Verb::Stamp: {
        const long finer = request.words.empty() ? 0 : std::stol(request.words.front());
        const timespec time = {request.number / 1000, request.number % 1000 * 1'000'000 + finer};
        const bool hasMode = ::chmod(path, std::stoi(request.text)) == 0;
        return replyOf(::utimensat(AT_FDCWD, path, std::array{time, time}.data(), 0) == 0 && hasMode);
    }
    case Verb::Remove:
        return replyOf(sys::removeTree(request.path));
    case Verb::Measure:
        return {0, {std::to_string(bytesBelow(request.path))}};
    case Verb::Find:
        walkTree(request.path, [&](const fs::path& file, const struct stat&) {
            if (file.filename().native().find(request.text) != std::string::npos)
                reply.words.push_back(file);
        });
        return reply;
    case Verb::Checkpoints:
        return {.words = {serialize(findCheckpoints(request.path, static_cast<Inspection>(request.number != 0)))}};
    case Verb::Signal: // To kill(), 0 and below mean whole groups.
        return replyOf(request.number > 1 && ::kill(static_cast<pid_t>(request.number), std::stoi(request.text)) == 0);
    case Verb::Survivors:
        for (const pid_t pid :
             sys::ProcessScope{static_cast<std::uint64_t>(request.number), request.path}.livingMembers())
            reply.words.push_back(std::to_string(pid));
        return reply;
    case Verb::Describe:
        return describePath(request);
    case Verb::Entries:
        return listEntries(request.path);
    case Verb::Read:
        return readParts(request);
    case Verb::Piece:
        return storePiece(request);
    case Verb::Run:
        break;
    }
    return {ENOSYS};
}

} // namespace ty::run
