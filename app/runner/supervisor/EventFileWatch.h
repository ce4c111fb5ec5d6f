#pragma once

#include "app/runner/agent/Entry.h"

#include <filesystem>
#include <functional>
#include <map>
#include <set>

namespace ty::runner {

/// Lists the TensorBoard event files that the task creates. In a folder that other runs use too, that can only be
/// told while the writer is alive, so the folders are watched from before the task starts.
class EventFileWatch {
public:
    using Processes = std::function<std::vector<pid_t>()>;

    EventFileWatch(const Entry& entry, Processes processes);

    int fd() const { return m_notices.fd(); }
    void readNotices();
    /// Now and then: takes note of the task's processes, and of folders that have come to exist.
    void tick();
    void finish();

private:
    struct Place {
        std::filesystem::path path;
        int depth = 0;
        bool isShared = false;
    };

    void scanRoots(bool again);
    void scan(const Place& top);
    std::optional<Place> placeBelow(const Place& parent, const std::string& name) const;
    void consider(const std::filesystem::path& file, bool isShared);
    bool isWrittenByTask(const std::filesystem::path& file);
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
    std::array<std::set<pid_t>, 2> m_pids;                ///< As the task sees them, since the last two ticks.
    std::int64_t m_startedAt = run::wallClockMs() / 1000;
    bool m_hasStarted = false;
};

} // namespace ty::runner
