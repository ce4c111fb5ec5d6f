#include "app/server/jobs/files/SnapshotWriter.h"

#include "app/common/system/Copy.h"
#include "app/server/host/ContentDigest.h"
#include "app/server/jobs/files/SealedFiles.h"

#include <QCache>
#include <QThread>

#include <fcntl.h>
#include <mutex>
#include <sys/stat.h>

namespace ty::server {
namespace {

using StoredKind = run::SnapshotEntry::Kind;

[[noreturn]] void throwAt(const fs::path& path, int error = errno)
{
    throw fs::filesystem_error({}, path, std::error_code(error, std::generic_category()));
}

/// What changes whenever a file is written. Nobody can set the last time back.
struct FileStamp {
    std::array<qint64, 5> numbers;

    explicit FileStamp(const struct stat& status)
        : numbers{static_cast<qint64>(status.st_dev), static_cast<qint64>(status.st_ino), status.st_size,
                  nanosecondsOf(status.st_mtim), nanosecondsOf(status.st_ctim)}
    {
    }

    static qint64 nanosecondsOf(const timespec& time) { return time.tv_sec * 1'000'000'000 + time.tv_nsec; }
    bool operator==(const FileStamp&) const = default;
};

size_t qHash(const FileStamp& stamp, size_t seed)
{
    return qHashRange(stamp.numbers.begin(), stamp.numbers.end(), seed);
}

/// The contents of the files that have been stored lately.
class ContentCache {
public:
    std::string find(const FileStamp& stamp)
    {
        const std::scoped_lock lock(m_mutex);
        const std::string* content = m_contents.object(stamp);
        return content ? *content : std::string();
    }

    void add(const FileStamp& stamp, const std::string& content)
    {
        const std::scoped_lock lock(m_mutex);
        m_contents.insert(stamp, new std::string(content));
    }

private:
    std::mutex m_mutex;
    QCache<FileStamp, std::string> m_contents{150'000};
};

ContentCache& contentCache()
{
    // Never destroyed, since work on the pool may outlast everything else.
    static ContentCache& cache = *new ContentCache;
    return cache;
}

/// Nothing if the file is gone, or has changed while it was read.
std::optional<run::SnapshotEntry> tryToStore(const CodeEntry& file, const fs::path& snapshot)
{
    const fs::path objects = snapshot.parent_path() / run::objectsName;
    const fs::path target = snapshot / file.path;
    const std::time_t startedAt = std::time(nullptr);
    const sys::File source = sys::File::openRegular(file.source);
    struct stat before = {};
    if (!source && errno == ENOENT)
        return std::nullopt;
    if (!source || ::fstat(source.fd(), &before) != 0)
        throwAt(file.source);

    const FileStamp stamp(before);
    // The files of a `.git` are given their time, and any other has the one that it has now.
    const bool isGits = std::ranges::count(file.path, fs::path(".git")) > 0;
    run::SnapshotEntry entry{.path = file.path,
                             .mode = file.mode,
                             .size = before.st_size,
                             .modifiedNs = isGits ? file.modifiedNs : FileStamp::nanosecondsOf(before.st_mtim),
                             .content = contentCache().find(stamp)};
    if (entry.hasObject() && run::linkObject(objects, entry, target))
        return entry;

    const sys::File copy = sys::File::open(target, O_WRONLY | O_CREAT | O_EXCL);
    struct stat after = {};
    if (!copy || !sys::copyBytes(source, copy) || ::fstat(source.fd(), &after) != 0)
        throwAt(target);
    // Earlier results may be those of a run that is still going, and are taken as they are.
    if (FileStamp(after) != stamp && !file.isResult) {
        fs::remove(target);
        return std::nullopt;
    }
    entry.size = copy.size();
    entry.content = entry.size > 0 ? contentOf(target) : std::string();
    run::shareObject(objects, entry, target);
    // A file that was written a moment ago could be written again within the same tick of the file system's clock.
    if (FileStamp(after) == stamp && before.st_ctim.tv_sec < startedAt - 1)
        contentCache().add(stamp, entry.content);
    return entry;
}

/// An editor that saves takes the file away for a moment. Nothing if it stays away.
std::optional<run::SnapshotEntry> storeFile(CodeEntry file, const fs::path& snapshot)
{
    constexpr int tries = 4;
    for (int i = 0; i < tries; ++i) {
        // What is still being written at the last try is some run's output.
        file.isResult |= i == tries - 1;
        if (std::optional<run::SnapshotEntry> entry = tryToStore(file, snapshot))
            return entry;
        QThread::msleep(10);
    }
    return std::nullopt;
}

void makeStoredFolder(const fs::path& path)
{
    fs::create_directory(path);
    fs::permissions(path, static_cast<fs::perms>(0755));
}

} // namespace

std::optional<run::Manifest> storeEntries(const std::vector<CodeEntry>& entries, const fs::path& snapshot,
                                          const StillWanted& isWanted)
{
    run::Manifest manifest;
    makeStoredFolder(snapshot);
    for (const CodeEntry& entry : entries) {
        if (isWanted && !isWanted())
            return std::nullopt;
        if (entry.path == run::manifestName || entry.path == sealedFilesName)
            continue;
        if (entry.kind == CodeEntry::Kind::Folder) {
            makeStoredFolder(snapshot / entry.path);
            manifest.push_back({StoredKind::Folder, entry.path, entry.mode});
        } else if (entry.kind == CodeEntry::Kind::Link) {
            fs::create_symlink(entry.source, snapshot / entry.path);
            manifest.push_back({.kind = StoredKind::Link, .path = entry.path, .content = entry.source});
        } else if (std::optional<run::SnapshotEntry> file = storeFile(entry, snapshot)) {
            manifest.push_back(std::move(*file));
        }
    }
    return manifest;
}

run::Manifest storeInPlace(const fs::path& snapshot)
{
    fs::remove_all(snapshot / run::manifestName);
    fs::remove_all(snapshot / sealedFilesName);
    run::Manifest manifest = run::listTree(snapshot);
    makeStoredFolder(snapshot);
    for (run::SnapshotEntry& entry : manifest) {
        const fs::path path = snapshot / entry.path;
        if (entry.kind == StoredKind::Folder)
            makeStoredFolder(path);
        if (entry.kind != StoredKind::File)
            continue;
        entry.content = entry.size > 0 ? contentOf(path) : std::string();
        run::shareObject(snapshot.parent_path() / run::objectsName, entry, path);
    }
    return manifest;
}

} // namespace ty::server
