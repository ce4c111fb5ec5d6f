#include "app/common/protocol/CheckpointSearch.h"

#include "app/common/protocol/CheckpointFiles.h"
#include "app/common/protocol/CheckpointName.h"
#include "app/common/protocol/Checkpoints.h"
#include "app/common/protocol/RunFolder.h"
#include "app/common/system/Text.h"

#include <algorithm>
#include <limits>
#include <map>
#include <utility>

namespace ty::run {
namespace {

std::vector<fs::directory_entry> entriesOf(const fs::path& folder)
{
    constexpr size_t mostEntries = 5000;
    std::vector<fs::directory_entry> entries;
    std::error_code error;
    for (fs::directory_iterator entry(folder, error), end; !error && entry != end && entries.size() < mostEntries;
         entry.increment(error))
        entries.push_back(*entry);
    std::ranges::sort(entries);
    return entries;
}

void appendList(const std::string& path, std::vector<std::string>& entries)
{
    const sys::File list = sys::File::openRegular(path);
    std::ranges::copy(sys::split(list.readAt(0, list.size()), '\0'), std::back_inserter(entries));
}

bool isOwnFolder(const fs::directory_entry& entry)
{
    std::error_code gone;
    return !entry.is_symlink(gone) && entry.is_directory(gone);
}

bool isMlflowArtifact(const FoundCheckpoint& checkpoint)
{
    return checkpoint.path.find("/mlruns/") != std::string::npos;
}

class CheckpointSearch {
public:
    CheckpointSearch(const fs::path& home, Inspection inspection)
        : m_inspection(inspection), m_checkpointFolder(home / "checkpoints/")
    {
        std::vector<std::string> listed;
        std::vector<std::string> brought;
        for (const fs::directory_entry& attempt : entriesOf(home / "attempts")) {
            for (const fs::directory_entry& task : entriesOf(attempt)) {
                const RunFolder folder{task.path()};
                if (struct stat claim = {}; ::lstat(folder.claim().c_str(), &claim) == 0)
                    m_startedNs = std::min(m_startedNs, sys::modifiedNsOf(claim));
                appendList(folder.checkpointFiles(), listed);
                appendList(folder.firstCheckpoint(), brought);
            }
        }
        const std::vector<CheckpointEntry> entries = listCheckpoints(home / "checkpoints");
        searchCheckpointFolder(home / "checkpoints", entries);
        // A script that saves there has said what its checkpoints are. Its other models are its products.
        if (std::ranges::any_of(
                entries, [&](const CheckpointEntry& entry) { return std::ranges::count(brought, entry.name) == 0; }))
            return;
        for (const char* name : {"output", "work"}) {
            if (std::error_code gone; !fs::is_symlink(home / name, gone))
                search(home / name, home / name);
        }
        for (const std::string& file : listed)
            addModelFile(file, {});
    }

    FoundCheckpoints found()
    {
        FoundCheckpoints result;
        for (auto& [key, checkpoint] : m_found) {
            if (describe(checkpoint))
                result.all.push_back(std::move(checkpoint));
        }
        const std::vector<FoundCheckpoint> described = result.all;
        std::erase_if(result.all, [&described](const FoundCheckpoint& copy) {
            const auto isOriginal = [&copy](const FoundCheckpoint& one) {
                return !isMlflowArtifact(one) && one.bytes == copy.bytes
                       && fs::path(one.path).filename() == fs::path(copy.path).filename();
            };
            return isMlflowArtifact(copy) && std::ranges::any_of(described, isOriginal);
        });
        // File times are coarse. Of two that tie, `step-10` is newer than `step-9`.
        std::ranges::sort(result.all, std::greater(), [](const FoundCheckpoint& one) {
            return std::tuple(one.modifiedNs, one.path.size(), std::string_view(one.path));
        });
        return result;
    }

private:
    /// Whatever else lies there is a checkpoint too, since the folder is for nothing else.
    void searchCheckpointFolder(const fs::path& folder, const std::vector<CheckpointEntry>& entries)
    {
        if (entries.empty())
            return;
        const std::int64_t startedNs = std::exchange(m_startedNs, 0);
        search(folder, folder);
        m_startedNs = startedNs;
        for (const CheckpointEntry& entry : entries) {
            const std::string path = folder / entry.name;
            const auto isWithin = [&path](const std::string& file) {
                return file == path || file.starts_with(path + '/');
            };
            if (std::ranges::none_of(m_found,
                                     [&](const auto& one) { return std::ranges::any_of(one.second.files, isWithin); }))
                addWhole(path);
        }
    }

    void search(const fs::path& folder, const fs::path& top, int depth = 0)
    {
        constexpr int deepest = 8;
        if (depth > deepest || m_foldersLeft-- <= 0)
            return;
        for (const fs::directory_entry& entry : entriesOf(folder)) {
            if (!isOwnFolder(entry) && isModelFile(entry.path().lexically_relative(top)))
                addModelFile(entry.path(), top);
            else if (isOwnFolder(entry) && (isShardedCheckpoint(entry.path()) || isCountedEntry(entry.path())))
                addWhole(entry.path());
            else if (isOwnFolder(entry) && mayHoldCheckpoints(entry.path()))
                search(entry.path(), top, depth + 1);
        }
    }

    bool isCountedEntry(const fs::path& folder) const
    {
        return folder.parent_path() / "" == m_checkpointFolder && !folder.filename().native().starts_with('.')
               && CheckpointName::parse(folder.filename());
    }

    /// What is older than the job came with its code.
    bool isJobsOwn(const fs::path& file) const
    {
        struct stat status = {};
        return ::lstat(file.c_str(), &status) == 0 && !S_ISLNK(status.st_mode)
               && sys::modifiedNsOf(status) >= m_startedNs;
    }

    void addModelFile(const fs::path& file, const fs::path& top)
    {
        if (!isJobsOwn(file) || (file.extension() == ".zip" && !isModelArchive(file)))
            return;
        const fs::path folder = file.parent_path();
        const fs::path above = folder.parent_path();
        if (folder != top && above != top && isNumberedCheckpoint(above)) {
            addWhole(above);
        } else if (folder != top && isNumberedCheckpoint(folder)) {
            addWhole(folder);
        } else if (isSavedModel(folder) && folder.filename() != "work") {
            addSavedModel(folder);
        } else {
            FoundCheckpoint& checkpoint = m_found[groupOf(file)];
            if (checkpoint.path.empty() || (isCompanion(checkpoint.path) && !isCompanion(file)))
                checkpoint.path = file;
            if (std::ranges::count(checkpoint.files, file.string()) == 0)
                checkpoint.files.push_back(file);
        }
    }

    /// Its sub-folders are other things, such as the checkpoints that led to it.
    void addSavedModel(const fs::path& folder)
    {
        if (m_found.contains(folder))
            return;
        FoundCheckpoint& checkpoint = m_found[folder] = {folder};
        for (const fs::directory_entry& entry : entriesOf(folder)) {
            if (!isOwnFolder(entry) && isJobsOwn(entry))
                checkpoint.files.push_back(entry.path());
        }
    }

    void addWhole(const fs::path& path)
    {
        constexpr size_t mostFiles = 20'000;
        if (m_found.contains(path))
            return;
        FoundCheckpoint& checkpoint = m_found[path] = {path};
        std::error_code error;
        if (!fs::is_directory(fs::symlink_status(path, error))) {
            checkpoint.files = {path};
            return;
        }
        for (fs::recursive_directory_iterator entry(path, error), end;
             !error && entry != end && checkpoint.files.size() < mostFiles; entry.increment(error)) {
            if (!isOwnFolder(*entry))
                checkpoint.files.push_back(entry->path());
        }
    }

    /// Returns false if it has gone, or was only a part of the code.
    bool describe(FoundCheckpoint& checkpoint) const
    {
        struct stat status = {};
        if (::lstat(checkpoint.path.c_str(), &status) != 0)
            return false;
        const auto noteTimes = [&] {
            checkpoint.modifiedNs = std::max(checkpoint.modifiedNs, sys::modifiedNsOf(status));
            checkpoint.changedMs =
                std::max(checkpoint.changedMs, status.st_ctim.tv_sec * 1000 + status.st_ctim.tv_nsec / 1'000'000);
        };
        if (checkpoint.files.empty())
            noteTimes();
        for (const std::string& file : checkpoint.files) {
            if (::lstat(file.c_str(), &status) != 0)
                continue;
            noteTimes();
            checkpoint.bytes += S_ISREG(status.st_mode) ? status.st_size : 0;
            if (m_inspection == Inspection::Contents && checkpoint.isComplete)
                checkpoint.isComplete = hasItsEnd(file);
        }
        checkpoint.isComplete &= checkpoint.bytes > 0 && hasAllParts(checkpoint.path, checkpoint.files);
        return checkpoint.modifiedNs >= m_startedNs || checkpoint.path.starts_with(m_checkpointFolder);
    }

    Inspection m_inspection;
    std::string m_checkpointFolder;
    std::int64_t m_startedNs = std::numeric_limits<std::int64_t>::max();
    int m_foldersLeft = 4000;
    std::map<std::string, FoundCheckpoint> m_found;
};

} // namespace

std::optional<FoundCheckpoint> FoundCheckpoints::toResumeFrom() const
{
    const auto rank = [](const FoundCheckpoint& checkpoint) {
        const fs::path path = checkpoint.path;
        return std::tuple(!checkpoint.isComplete, isNoState(path), isExport(path, checkpoint.files), isSideFile(path));
    };
    const auto first = std::ranges::min_element(all, {}, rank);
    if (first == all.end() || !first->isComplete || isNoState(first->path))
        return std::nullopt;
    return *first;
}

FoundCheckpoints findCheckpoints(const std::string& home, Inspection inspection)
{
    return CheckpointSearch(home, inspection).found();
}

bool isNamedLikeCheckpoint(const std::string& path)
{
    const fs::path whole = path;
    return isModelFile(whole.parent_path().filename() / whole.filename());
}

std::vector<std::string> companionsOf(const std::string& path)
{
    std::vector<std::string> companions;
    for (const fs::directory_entry& entry : entriesOf(fs::path(path).parent_path())) {
        if (entry.path() != path && !isOwnFolder(entry) && isNamedLikeCheckpoint(entry.path())
            && groupOf(entry.path()) == groupOf(path))
            companions.push_back(entry.path());
    }
    return companions;
}

} // namespace ty::run
