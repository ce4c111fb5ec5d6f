#include "app/server/backup/TreeCopy.h"

#include "app/common/system/Copy.h"
#include "models/core/Text.h"

#include <fcntl.h>
#include <set>
#include <unistd.h>

namespace ty::server {
namespace {

using run::Verb;

[[noreturn]] void fail(const TreeCopy::Place& to, int error)
{
    throw std::system_error(error, std::generic_category(), to.path);
}

void make(const TreeCopy::Place& to, const run::Request& request)
{
    if (const int error = to.account.ask(request).error)
        fail(to, error);
}

/// Without the set-user-ID bit, since the copy may have another owner.
void stamp(const TreeCopy::Place& to, const struct stat& status)
{
    const std::int64_t milliseconds = std::max<std::int64_t>(sys::modifiedMsOf(status), 0);
    make(to, {Verb::Stamp,
              to.path,
              milliseconds,
              std::to_string(status.st_mode & 0777),
              {std::to_string(status.st_mtim.tv_nsec % 1'000'000)}});
}

} // namespace

void TreeCopy::copy(const Place& from, const Place& to, const std::string& except)
{
    if (m_cancelled)
        return;
    const sys::File source = from.account.open(from.path, O_PATH | O_NOFOLLOW);
    struct stat status = {};
    if (!source || ::fstat(source.fd(), &status) != 0) {
        noteUnread(from, errno);
    } else if (S_ISLNK(status.st_mode)) {
        std::string target(PATH_MAX, '\0');
        target.resize(std::max<ssize_t>(::readlinkat(source.fd(), "", target.data(), target.size()), 0));
        for (const auto& [before, after] : m_movedFolders) {
            if (target.starts_with(before)) {
                target.replace(0, before.size(), after);
                break;
            }
        }
        make(to, {Verb::Link, to.path, 0, target});
    } else if (S_ISDIR(status.st_mode)) {
        copyFolder(from, to, except);
        stamp(to, status);
    } else if (S_ISREG(status.st_mode)) {
        if (copyFile(from, to, status))
            stamp(to, status);
        m_copied(status.st_size);
    }
}

void TreeCopy::redirectLinks(const QStringList& before, const QString& after)
{
    for (const QString& folder : before)
        m_movedFolders[folder.toStdString() + '/'] = after.toStdString() + '/';
}

void TreeCopy::copyFolder(const Place& from, const Place& to, const std::string& except)
{
    make(to, {Verb::MakeFolders, to.path, 0700});
    if (!S_ISDIR(to.account.statusOf(to.path).st_mode))
        fail(to, ENOTDIR);
    const run::Reply listing = from.account.ask({Verb::List, from.path, std::numeric_limits<int>::max()});
    if (listing.error != 0)
        noteUnread(from, listing.error);
    // Backwards by name, so that a log's index is copied before the log, and never runs ahead of it.
    for (const std::string& name : std::set<std::string, std::greater<>>(listing.words.begin(), listing.words.end())) {
        const bool isEntry = !name.empty() && name != "." && name != ".."
                             && name.find_first_of(std::string_view("/\0", 2)) == std::string::npos;
        if (isEntry && name != except)
            copy(from / name, to / name);
    }
}

/// Gives whether it has made a new file.
bool TreeCopy::copyFile(const Place& from, const Place& to, const struct stat& status)
{
    const sys::File source = from.account.openRegular(from.path);
    if (!source) {
        noteUnread(from, errno);
        return false;
    }
    const auto read = [&] { return source.readAt(0, status.st_size); };
    if (run::isSecretCopy({from.path, status.st_size, (status.st_mode & S_IROTH) != 0, read}, m_secretFiles))
        return false;
    if (status.st_nlink > 1) {
        const auto [first, isFirst] = m_copies.try_emplace({status.st_dev, status.st_ino, status.st_mtime}, to.path);
        if (!isFirst && to.account.ask({Verb::HardLink, to.path, 0, first->second}).error == 0)
            return false;
    }
    const sys::File copy = to.account.open(to.path, O_WRONLY | O_CREAT | O_EXCL);
    if (!copy && errno == EEXIST) // Two disks may each have the same object of a snapshot.
        return false;
    if (!copy || !sys::copyBytes(source, copy))
        fail(to, errno);
    return true;
}

void TreeCopy::noteUnread(const Place& from, int error)
{
    if (error == ENOENT) // A running job may remove a file at any moment.
        return;
    const QString cause = error == Account::unreachable ? Tr::tr("its Unix account cannot be used")
                                                        : fromUtf8(std::generic_category().message(error));
    m_unread << fromUtf8(from.path) + " (" + cause + ')';
}

} // namespace ty::server
