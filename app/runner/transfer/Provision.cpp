#include "app/runner/transfer/Provision.h"

#include "app/common/system/Copy.h"
#include "app/common/system/Text.h"
#include "app/common/system/Tree.h"
#include "app/runner/transfer/Leases.h"
#include "app/runner/transfer/Remote.h"
#include "app/runner/transfer/Tool.h"

#include <fcntl.h>

namespace ty::runner {
namespace {

bool isLinkedIn(const run::Source& source)
{
    return !source.mountAt.empty() && !source.mountAt.starts_with('/');
}

fs::path placeOf(const run::Launch& launch, const run::Source& source)
{
    return (fs::path(launch.workdir) / source.mountAt / "").lexically_normal().parent_path();
}

void download(const TransferContext& context, const run::Source& source, const run::RunFolder& folder)
{
    CacheEntry entry(context, source);
    const std::string name = sys::inQuotes(source.name);
    try {
        const bool isNew = Remote::of(context, source)->update(entry);
        context.note(run::EventType::Notice, isNew ? "Downloaded " + name + '.' : "Took " + name + " from the cache.");
    } catch (const std::runtime_error& error) {
        if (entry.folder().empty() || !isOffline(error.what()))
            throw;
        const std::string pin = source.kind == "git" ? "a commit as its “ref”" : "its “checksum”";
        const bool canBePinned = source.kind == "git" || source.kind == "http";
        throw std::runtime_error(error.what() + std::string(". The cached copy may be outdated")
                                 + (canBePinned ? ". To use it without a connection, give " + pin : ""));
    }
    Leases(context.launch).take(entry.folder(), folder);
    fs::create_directories(fs::path(source.link).parent_path());
    fs::remove(source.link);
    fs::create_directory_symlink(entry.folder(), source.link);
}

void makeOwnCopy(const TransferContext& context, const run::Source& source)
{
    context.progress("Copying " + sys::inQuotes(source.name) + '.', -1);
    sys::removeTree(source.link);
    fs::create_directories(fs::path(source.link).parent_path());
    copyData(source.location, source.link);
}

/// In the job's own copy of the code, whatever is in the way is moved aside.
void linkInCopy(const run::Launch& launch, const fs::path& place, const fs::path& target)
{
    // The code may itself hold a link to a folder of the user's, in which nothing may be touched.
    const std::string parent = fs::weakly_canonical(place.parent_path()).string() + '/';
    if (!parent.starts_with(fs::canonical(launch.ownFolder()).string() + '/'))
        throw std::runtime_error(sys::inQuotes(place.parent_path()) + " leads outside the job's folder");
    fs::create_directories(place.parent_path());
    if (fs::is_symlink(place))
        fs::remove(place);
    else if (fs::exists(place))
        fs::rename(place, place.string() + ".replaced");
    fs::create_symlink(target, place);
}

/// In the user's own folder, nothing is replaced but a link that an earlier task has made.
void linkInPlace(const run::Launch& launch, const fs::path& place, const fs::path& target, const run::RunFolder& folder)
{
    const Leases leases(launch);
    const bool isOurs = fs::is_symlink(place) && leases.isKnown(place);
    if (std::error_code absent; !fs::equivalent(place, target, absent)) {
        if (isOurs && leases.isHeldByOthers(place))
            throw std::runtime_error("another job has other data at " + sys::inQuotes(place)
                                     + ". Run a snapshot of the code");
        if (!isOurs && fs::exists(fs::symlink_status(place)))
            throw std::runtime_error(sys::inQuotes(place) + " already exists. Move it, or run a snapshot of the code");
        fs::create_directories(place.parent_path());
        fs::remove(place);
        fs::create_symlink(target, place);
    } else if (!isOurs) {
        return;
    }
    leases.take(place, folder);
}

/// A pod cannot mount what it has only just been given.
void linkInPod(const fs::path& place, const fs::path& target)
{
    std::error_code error;
    fs::create_directories(place.parent_path(), error);
    if (!error && !fs::is_regular_file(place))
        fs::remove(place, error); // An empty folder that the image has for it.
    if (!error)
        fs::create_symlink(target, place, error);
    if (error)
        throw std::runtime_error(sys::inQuotes(place) + " could not be made: " + error.message()
                                 + ". Give a place in the job's folder");
}

} // namespace

void copyData(const fs::path& from, const fs::path& to)
{
    if (fs::is_directory(from)) {
        fs::create_directory(to);
        for (const fs::directory_entry& entry : fs::directory_iterator(from))
            copyData(entry, to / entry.path().filename());
    } else if (fs::is_regular_file(from)) {
        const sys::File source = sys::File::open(from, O_RDONLY);
        const sys::File copy = source ? sys::File::open(to, O_WRONLY | O_CREAT | O_EXCL) : sys::File();
        if (!copy || !sys::copyBytes(source, copy))
            sys::throwLastError(from);
        fs::permissions(to, fs::status(from).permissions() | fs::perms::owner_write);
        fs::last_write_time(to, fs::last_write_time(from));
    }
}

void provide(const TransferContext& context, const run::Source& source, const run::RunFolder& folder)
{
    if (source.kind != "path")
        download(context, source, folder);
    else if (!fs::exists(source.location))
        throw std::runtime_error(sys::inQuotes(source.location) + " does not exist");
    else if (source.isCopied())
        makeOwnCopy(context, source);
    if (isLinkedIn(source) && context.launch.isInPlace)
        linkInPlace(context.launch, placeOf(context.launch, source), realPlaceOf(source), folder);
    else if (isLinkedIn(source))
        linkInCopy(context.launch, placeOf(context.launch, source), realPlaceOf(source));
    else if (context.launch.isInPod && !source.mountAt.empty() && source.mountAt != source.location)
        linkInPod(source.mountAt, realPlaceOf(source));
}

void withdrawLinks(const run::Launch& launch)
{
    for (const run::Source& source : launch.sources) {
        if (source.isCopied())
            sys::removeTree(source.link);
        if (!launch.isInPlace || !isLinkedIn(source))
            continue;
        const Leases leases(launch);
        if (const fs::path place = placeOf(launch, source); leases.isKnown(place) && !leases.isHeldByOthers(place)) {
            if (fs::is_symlink(place))
                fs::remove(place);
            leases.forget(place);
        }
    }
}

std::string realPlaceOf(const run::Source& source)
{
    if (source.isCopied())
        return source.link;
    return source.kind == "path" ? source.location : fs::read_symlink(source.link).string();
}

} // namespace ty::runner
