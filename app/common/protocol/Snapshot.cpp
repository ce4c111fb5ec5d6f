#include "app/common/protocol/Snapshot.h"

#include <algorithm>
#include <sstream>
#include <sys/stat.h>
#include <unistd.h>
#include <utility>

namespace ty::run {
namespace {

constexpr std::string_view manifestHeading = "trainyard snapshot 1\n";
constexpr std::int64_t secondNs = 1'000'000'000;

bool staysInSnapshot(const fs::path& path)
{
    return !path.empty() && path.is_relative() && std::ranges::count(path, fs::path("..")) == 0;
}

} // namespace

std::string SnapshotEntry::objectName() const
{
    return (mode & S_IXUSR) != 0 ? content + 'x' : content;
}

int SnapshotEntry::storedMode() const
{
    return (mode & S_IXUSR) != 0 ? 0555 : 0444;
}

bool SnapshotEntry::linksToProject(const std::string& origin) const
{
    return kind == Kind::Link && !origin.empty() && content == fs::path(origin) / path;
}

SnapshotEntry SnapshotEntry::forSecretFile(const std::string& path)
{
    const fs::path inCopy = fs::path("work") / path;
    const fs::path target = (fs::path(secretFilesName) / path).lexically_relative(inCopy.parent_path());
    return {.kind = Kind::Link, .path = path, .content = target};
}

bool SnapshotEntry::matches(std::int64_t sizeNow, std::int64_t modifiedNowNs, std::int64_t precisionNs) const
{
    // Lustre and others keep only seconds.
    const std::int64_t unit = modifiedNowNs % secondNs == 0 ? secondNs : precisionNs;
    return kind == Kind::File && size == sizeNow && modifiedNs / unit == modifiedNowNs / unit;
}

// Each entry is "KIND MODE SIZE TIME PATH" and then its content, both ended by a zero byte.
std::string serializeManifest(const Manifest& manifest)
{
    std::ostringstream text;
    text << manifestHeading;
    for (const SnapshotEntry& entry : manifest)
        text << static_cast<char>(entry.kind) << ' ' << entry.mode << ' ' << entry.size << ' ' << entry.modifiedNs
             << ' ' << entry.path << '\0' << entry.content << '\0';
    return text.str();
}

std::optional<Manifest> parseManifest(std::string_view text)
{
    if (!text.starts_with(manifestHeading))
        return std::nullopt;
    std::istringstream in(std::string(text.substr(manifestHeading.size())));
    Manifest manifest;
    for (char kind = 0; in.get(kind);) {
        SnapshotEntry entry{static_cast<SnapshotEntry::Kind>(kind)};
        in >> entry.mode >> entry.size >> entry.modifiedNs;
        in.ignore();
        std::getline(in, entry.path, '\0');
        std::getline(in, entry.content, '\0');
        if (!in.good() || std::string_view("dfl").find(kind) == std::string_view::npos || !staysInSnapshot(entry.path))
            return std::nullopt;
        manifest.push_back(std::move(entry));
    }
    return manifest;
}

Manifest listTree(const fs::path& folder)
{
    Manifest manifest;
    const size_t prefix = (folder / "").native().size();
    for (const fs::directory_entry& found : fs::recursive_directory_iterator(folder)) {
        const std::string path = found.path().native().substr(prefix);
        struct stat status = {};
        if (path == manifestName || ::lstat(found.path().c_str(), &status) != 0)
            continue;
        const int mode = static_cast<int>(status.st_mode & 0777);
        if (S_ISDIR(status.st_mode))
            manifest.push_back({SnapshotEntry::Kind::Folder, path, mode});
        else if (S_ISLNK(status.st_mode))
            manifest.push_back({.kind = SnapshotEntry::Kind::Link, .path = path, .content = fs::read_symlink(found)});
        else if (S_ISREG(status.st_mode))
            manifest.push_back({SnapshotEntry::Kind::File, path, mode, status.st_size, sys::modifiedNsOf(status)});
    }
    std::ranges::sort(manifest, {}, &SnapshotEntry::path);
    return manifest;
}

Manifest manifestOf(const fs::path& snapshot)
{
    const fs::path path = snapshot / manifestName;
    if (!fs::exists(path))
        return listTree(snapshot);
    const sys::File file = sys::File::openRegular(path);
    std::optional<Manifest> manifest = parseManifest(file.readAt(0, file.size()));
    if (!manifest)
        throw fs::filesystem_error({}, path, std::make_error_code(std::errc::bad_message));
    return std::move(*manifest);
}

bool linkObject(const fs::path& objects, const SnapshotEntry& entry, const fs::path& file)
{
    // A power cut may have left the object short.
    const fs::path object = objects / entry.objectName();
    std::error_code absent;
    return std::cmp_equal(fs::file_size(object, absent), entry.size) && ::link(object.c_str(), file.c_str()) == 0;
}

void shareObject(const fs::path& objects, const SnapshotEntry& entry, const fs::path& file)
{
    fs::permissions(file, static_cast<fs::perms>(entry.storedMode()));
    if (!entry.hasObject())
        return;
    const fs::path object = objects / entry.objectName();
    if (::link(file.c_str(), object.c_str()) == 0)
        return;
    if (const fs::path beside = file.parent_path() / ".trainyard-object"; linkObject(objects, entry, beside)) {
        fs::rename(beside, file);
        return;
    }
    // The object is damaged or has as many links as it may. On a file system without hard links, the file stays alone.
    ::unlink(object.c_str());
    std::ignore = ::link(file.c_str(), object.c_str());
}

void removeIfUnused(const fs::path& object)
{
    if (std::error_code gone; fs::hard_link_count(object, gone) == 1)
        fs::remove(object, gone);
}

void completeSnapshot(const fs::path& snapshot)
{
    const fs::path objects = snapshot.parent_path() / objectsName;
    fs::create_directories(objects);
    std::vector<SnapshotEntry> absent;
    for (const SnapshotEntry& entry : manifestOf(snapshot)) {
        if (entry.kind != SnapshotEntry::Kind::File)
            continue;
        if (fs::exists(snapshot / entry.path))
            shareObject(objects, entry, snapshot / entry.path);
        else
            absent.push_back(entry);
    }
    for (const SnapshotEntry& entry : absent) {
        if (!linkObject(objects, entry, snapshot / entry.path))
            fs::copy_file(objects / entry.objectName(), snapshot / entry.path);
    }
}

} // namespace ty::run
