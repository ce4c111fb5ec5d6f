#pragma once

#include "app/runner/agent/Entry.h"
#include "models/readers/Extraction.h"

#include <filesystem>
#include <functional>
#include <map>
#include <set>

namespace ty::runner {

/// Lists the task's files that may hold results. In a folder that other runs use too, whose a file is can only be
/// told while the writer is alive, so the folders are watched from before the task starts.
class ResultWatch {
public:
    using Processes = std::function<std::vector<pid_t>()>;

    ResultWatch(const Entry& entry, Processes processes);

    int fd() const { return m_notices.fd(); }
    void readNotices();
    /// Now and then: takes note of the task's processes, and of folders that have come to exist.
    void tick();
    void finish();
    bool hasListedResults() const { return !m_listed.empty(); }
    /// The checkpoint files that the task has begun since the last call.
    std::vector<fs::path> takeNewCheckpoints() { return std::exchange(m_newCheckpoints, {}); }
    /// How a listed file is to be read.
    readers::Extraction::Source sourceFor(const std::string& path, readers::RunNames& names) const;

private:
    struct Place {
        std::filesystem::path path;
        int depth = 0;
        bool isShared = false;
    };

    /// A file that was there before the task. It becomes the task's if that writes to it.
    struct OldFile {
        std::int64_t modifiedNs = 0;
        bool isShared = false;
        readers::FileMark mark;
    };

    void considerOldFiles();
    void list(const fs::path& file, bool isShared);
    void scanRoots(bool again);
    void scan(const Place& top);
    std::optional<Place> placeBelow(const Place& parent, const std::string& name) const;
    void consider(const std::filesystem::path& file, bool isShared);
    bool isWrittenByTask(const std::filesystem::path& file);
    /// Nothing if no Python of the task keeps a list.
    std::optional<bool> isWrittenByPython(const fs::path& file);
    std::vector<pid_t> noteProcesses();
    void keepListedFiles() const;

    const Entry& m_entry;
    Processes m_processes;
    sys::File m_notices;
    std::map<int, Place> m_watched;
    std::vector<Place> m_roots;
    std::set<std::filesystem::path> m_foundRoots;
    std::set<std::filesystem::path> m_listed;
    std::map<std::filesystem::path, std::int64_t> m_seen; ///< With the time of each file's birth.
    std::map<fs::path, OldFile> m_oldFiles;
    std::vector<fs::path> m_newCheckpoints;
    std::set<fs::path> m_pythonWrites;
    std::int64_t m_pythonWritesRead = 0;
    size_t m_otherFiles = 0;               ///< How many have been considered that are no event files.
    std::array<std::set<pid_t>, 2> m_pids; ///< As the task sees them, since the last two ticks.
    std::int64_t m_startedMs = run::wallClockMs();
    std::int64_t m_startedAt = m_startedMs / 1000;
    bool m_hasStarted = false;
};

} // namespace ty::runner
