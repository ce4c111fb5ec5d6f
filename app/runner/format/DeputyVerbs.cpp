#include "app/runner/format/Contents.h"

#include <fcntl.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>

#include <algorithm>
#include <filesystem>

namespace ty::run {
namespace {

std::int64_t modifiedMsOf(const struct stat& status)
{
    return status.st_mtim.tv_sec * 1000 + status.st_mtim.tv_nsec / 1'000'000;
}

bool liesWithin(const std::filesystem::path& path, const std::vector<std::string>& roots)
{
    std::error_code absent;
    const std::string real = std::filesystem::canonical(path, absent).string() + '/';
    return roots.empty() || std::ranges::any_of(roots, [&](const std::string& root) {
               const std::string top = std::filesystem::canonical(root, absent);
               return !top.empty() && real.starts_with(top + '/');
           });
}

void addFacts(Reply& reply, const std::string& name, const struct stat& status)
{
    reply.words.insert(reply.words.end(), {name, std::to_string(status.st_mode), std::to_string(status.st_size),
                                           std::to_string(modifiedMsOf(status))});
}

/// The same in every version, so that an upload can go on after an upgrade.
std::string draftFor(const std::filesystem::path& path)
{
    std::uint64_t hash = 0xcbf29ce484222325;
    for (const std::string name = path.filename(); const unsigned char byte : name)
        hash = (hash ^ byte) * 0x100000001b3;
    return path.parent_path() / (".trainyard-" + std::to_string(hash) + ".part");
}

} // namespace

Reply describePath(const Request& request)
{
    namespace fs = std::filesystem;
    std::error_code fault;
    const fs::path real = fs::canonical(request.path, fault);
    struct stat status = {};
    if (fault || ::stat(real.c_str(), &status) != 0)
        return {fault ? fault.value() : errno};
    if (!liesWithin(real, request.words))
        return {EXDEV};

    Reply reply;
    addFacts(reply, real, status);
    if (!S_ISDIR(status.st_mode) || request.number == 0)
        return reply;
    std::error_code gone;
    for (fs::directory_iterator entry(real, fault), end;
         !fault && entry != end && std::ssize(reply.words) / 4 <= request.number; entry.increment(fault)) {
        if ((entry->is_symlink(gone) && !liesWithin(entry->path(), request.words))
            || ::stat(entry->path().c_str(), &status) != 0)
            status = {};
        addFacts(reply, entry->path().filename(), status);
    }
    reply.error = fault.value();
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
        reply.words.insert(reply.words.end(), {std::to_string(status.st_size), std::to_string(modifiedMsOf(status)),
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
    if (S_ISREG(present.st_mode) && present.st_size == size && modifiedMsOf(present) == modifiedMs)
        return held(size, true);

    std::error_code fault;
    if (std::filesystem::create_directories(std::filesystem::path(request.path).parent_path(), fault); fault)
        return {fault.value()};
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

} // namespace ty::run
