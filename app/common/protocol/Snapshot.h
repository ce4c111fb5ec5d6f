#pragma once

#include "app/common/system/File.h"

#include <cstdint>
#include <filesystem>
#include <optional>
#include <string>
#include <vector>

// A snapshot is a folder that jobs copy from and never write to. Its files are hard links to objects, which are named
// by their content and shared by all snapshots beside it. What differs between two files of one content, the mode and
// the time, is in the snapshot's manifest.

namespace ty::run {

inline constexpr const char* manifestName = ".trainyard-manifest";
/// Beside the snapshots. An object with no other link is no longer needed.
inline constexpr const char* objectsName = ".objects";

/// Beside a job's copy. In the place of a secret file, a snapshot has a link that leads there.
inline constexpr const char* secretFilesName = "secret-files";

struct SnapshotEntry {
    enum class Kind : char { Folder = 'd', File = 'f', Link = 'l' };

    Kind kind = Kind::File;
    std::string path;
    int mode = 0755;
    std::int64_t size = 0;
    std::int64_t modifiedNs = 0;
    /// Where a link leads, or the SHA-256 of a file. A file has none if it is empty, or if its snapshot has no
    /// manifest.
    std::string content;

    bool hasObject() const { return kind == Kind::File && !content.empty(); }
    /// A program is another object than the same bytes are as text, since all links to a file have one mode.
    std::string objectName() const;
    /// The mode of the file in the snapshot: all may read it who can reach it, and nobody may write it.
    int storedMode() const;
    /// Whether this stands for data that stayed in the project, whose folder is `origin`.
    bool linksToProject(const std::string& origin) const;
    /// The link that stands for the secret file at `path`.
    static SnapshotEntry forSecretFile(const std::string& path);
    bool standsForSecretFile() const { return kind == Kind::Link && content == forSecretFile(path).content; }
    /// Whether a copy that now has this size and time may be unchanged. `precisionNs` is that of the time.
    bool matches(std::int64_t sizeNow, std::int64_t modifiedNowNs, std::int64_t precisionNs = 1) const;

    bool operator==(const SnapshotEntry&) const = default;
};

/// A folder comes before what is in it.
using Manifest = std::vector<SnapshotEntry>;

std::string serializeManifest(const Manifest& manifest);
/// Nothing if it is damaged, or has a path that would leave the snapshot.
std::optional<Manifest> parseManifest(std::string_view text);

// These throw a filesystem_error.

/// What is in a folder now. No link is followed.
Manifest listTree(const std::filesystem::path& folder);
/// That of a snapshot, or else a listing of it, since those of store format 9 have none.
Manifest manifestOf(const std::filesystem::path& snapshot);

/// Makes `file` another link to the entry's object. False if there is no such object, or it cannot be linked.
bool linkObject(const std::filesystem::path& objects, const SnapshotEntry& entry, const std::filesystem::path& file);
/// Makes a file of a new snapshot the entry's object, or replaces it by the object if there is one already.
void shareObject(const std::filesystem::path& objects, const SnapshotEntry& entry, const std::filesystem::path& file);

/// Does not throw.
void removeIfUnused(const std::filesystem::path& object);

/// Completes a snapshot of which only the manifest and the files without an object have been sent.
void completeSnapshot(const std::filesystem::path& snapshot);

} // namespace ty::run
