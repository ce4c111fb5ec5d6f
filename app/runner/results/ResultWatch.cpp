#include "app/runner/results/ResultWatch.h"

#include "app/common/protocol/CheckpointFiles.h"
#include "app/common/protocol/CheckpointSearch.h"
#include "app/common/system/Text.h"
#include "models/readers/Words.h"

#include <algorithm>
#include <cstring>
#include <deque>
#include <fcntl.h>
#include <sys/inotify.h>
#include <sys/stat.h>
#include <unistd.h>

namespace ty::runner {
namespace {

// A working folder may be a whole home, or hold a data set.
constexpr int deepestFolder = 8;
constexpr size_t mostOldFolders = 1000;
constexpr size_t mostFolders = 4000;
constexpr int mostEntries = 2000;
constexpr size_t mostOldFiles = 500;
constexpr size_t mostOtherFiles = 5000;

bool looksLikeLogs(const std::string& name)
{
    return std::ranges::any_of(
        std::array{"log", "run", "tensorboard", "tb", "out", "exp", "result", "summar", "work_dir", "wandb"},
        [lower = sys::lowerCase(name)](const char* part) { return lower.find(part) != std::string::npos; });
}

/// What `events.out.tfevents.TIME.HOST.PID.N` says. Some writers end it at the host.
struct EventFileName {
    std::int64_t time = 0;
    pid_t pid = 0;

    explicit EventFileName(const std::string& name)
    {
        const std::vector<std::string> parts = sys::split(name.substr(name.find("tfevents")), '.');
        const auto numberIn = [](const std::string& part) {
            return part.find_first_not_of("0123456789") == std::string::npos ? std::strtoll(part.c_str(), nullptr, 10)
                                                                             : 0;
        };
        time = parts.size() > 1 ? numberIn(parts[1]) : 0;
        for (size_t i = 3; i + 1 < parts.size(); ++i) {
            if (numberIn(parts[i]) > 0 && !parts[i + 1].empty()
                && std::isdigit(static_cast<unsigned char>(parts[i + 1][0])) != 0)
                pid = static_cast<pid_t>(numberIn(parts[i]));
        }
    }
};

bool holdsOpen(pid_t pid, const fs::path& file)
{
    return std::ranges::count(sys::openFilesOf(pid), file.string()) > 0;
}

/// The pid in the process's own namespace, which in a container differs from the one that the runner sees.
pid_t ownNumberOf(pid_t pid)
{
    const std::string status = sys::readProcFile(pid, "status");
    const size_t end = status.find('\n', status.find("NSpid:"));
    return end == std::string::npos ? 0
                                    : static_cast<pid_t>(std::strtol(&status[status.rfind('\t', end)], nullptr, 10));
}

} // namespace

ResultWatch::ResultWatch(const Entry& entry, Processes processes)
    : m_entry(entry), m_processes(std::move(processes)), m_notices(::inotify_init1(IN_NONBLOCK | IN_CLOEXEC))
{
    for (const std::string& folder : entry.launch.ownFolders)
        m_roots.push_back({folder});
    for (const std::string& folder : entry.launch.sharedFolders)
        m_roots.push_back({folder, 0, true});
    sys::createFile(entry.folder.eventFiles());
    scanRoots(false);
    m_hasStarted = true;
}

void ResultWatch::scanRoots(bool again)
{
    for (const Place& root : m_roots) {
        if (std::error_code absent; !fs::is_directory(root.path, absent))
            m_foundRoots.erase(root.path);
        else if (m_foundRoots.insert(root.path).second || again)
            scan(root);
    }
}

std::optional<ResultWatch::Place> ResultWatch::placeBelow(const Place& parent, const std::string& name) const
{
    const fs::path path = parent.path / name;
    std::error_code gone;
    const bool isLink = fs::is_symlink(path, gone);
    const auto has = [&](const char* mark) { return fs::exists(path / mark, gone); };
    const bool isTrackers = parent.path.filename() == "wandb" || parent.path.parent_path().filename() == "mlruns";
    if (isTrackers && (isLink || !m_hasStarted)) // Those are earlier runs, of which there may be thousands.
        return std::nullopt;
    // The data folder has other jobs' files.
    if (parent.depth >= deepestFolder || (name.starts_with('.') && name != ".hydra") || name == "__pycache__"
        || name == "node_modules" || (isLink && !looksLikeLogs(name)) || !fs::is_directory(path, gone)
        || has("pyvenv.cfg") || has("conda-meta") || has("trainyard.db"))
        return std::nullopt;
    return Place{path, parent.depth + 1, parent.isShared || isLink};
}

/// Each folder is watched before it is read, so no file falls between the two.
void ResultWatch::scan(const Place& top)
{
    std::deque<Place> due{top};
    for (size_t left = m_hasStarted ? mostFolders : mostOldFolders; !due.empty() && left > 0; --left) {
        const Place place = due.front();
        due.pop_front();
        const bool hasRoom = m_watched.size() < mostFolders || looksLikeLogs(place.path.filename());
        const int watch =
            hasRoom ? ::inotify_add_watch(fd(), place.path.c_str(), IN_CREATE | IN_MOVED_TO | IN_ONLYDIR) : -1;
        if (std::error_code gone; m_watched.contains(watch) && m_watched[watch].path != place.path
                                  && fs::equivalent(m_watched[watch].path, place.path, gone))
            continue;
        if (watch >= 0)
            m_watched[watch] = place;
        std::error_code error;
        int entries = 0;
        for (fs::directory_iterator entry(place.path, error), end; !error && entry != end && ++entries < mostEntries;
             entry.increment(error)) {
            const std::string name = entry->path().filename();
            if (std::error_code gone; entry->is_regular_file(gone)) {
                consider(entry->path(), place.isShared);
            } else if (const std::optional<Place> below = placeBelow(place, name)) {
                if (looksLikeLogs(name) && place.depth < 2)
                    due.push_front(*below);
                else
                    due.push_back(*below);
            }
        }
    }
}

void ResultWatch::readNotices()
{
    std::string bytes;
    sys::readSome(fd(), bytes);
    inotify_event notice = {};
    for (size_t at = 0; at + sizeof notice <= bytes.size(); at += sizeof notice + notice.len) {
        std::memcpy(&notice, &bytes[at], sizeof notice);
        if ((notice.mask & IN_Q_OVERFLOW) != 0)
            scanRoots(true);
        if ((notice.mask & IN_IGNORED) != 0 && m_watched.contains(notice.wd)) {
            m_foundRoots.erase(m_watched[notice.wd].path);
            m_watched.erase(notice.wd);
        }
        if (notice.len == 0 || !m_watched.contains(notice.wd))
            continue;
        const Place parent = m_watched[notice.wd];
        const std::string name = &bytes[at + sizeof notice];
        const bool mayBeFolder = (notice.mask & IN_ISDIR) != 0 || looksLikeLogs(name);
        if (const std::optional<Place> below = mayBeFolder ? placeBelow(parent, name) : std::nullopt)
            scan(*below);
        else
            consider(parent.path / name, parent.isShared);
    }
}

void ResultWatch::tick()
{
    m_pids[1] = std::exchange(m_pids[0], {});
    noteProcesses();
    considerOldFiles();
    scanRoots(!m_notices); // An account may have only so many inotify instances.
}

void ResultWatch::finish()
{
    readNotices();
    considerOldFiles();
    scanRoots(true);
    if (m_entry.launch.node.empty()) // Of a job on a cluster, the server has its own copies.
        keepListedFiles();
}

void ResultWatch::keepListedFiles() const
{
    for (const fs::path& file : m_listed) {
        if (!readers::isEventFile(file.native()))
            continue;
        const fs::path kept = m_entry.folder.keptEventFile(file);
        std::error_code error;
        fs::create_directories(kept.parent_path(), error);
        fs::create_hard_link(file, kept, error);
        if (error == std::errc::cross_device_link)
            fs::copy_file(file, kept, error);
    }
}

std::vector<pid_t> ResultWatch::noteProcesses()
{
    std::vector<pid_t> tree = m_processes();
    for (const pid_t pid : tree)
        m_pids[0].insert(m_entry.launch.container.image.empty() ? pid : ownNumberOf(pid));
    return tree;
}

void ResultWatch::consider(const fs::path& file, bool isShared)
{
    const bool isEventFile = readers::isEventFile(file.native());
    const bool isWanted =
        readers::readerFor(file) || ((isShared || !m_entry.launch.resume.empty()) && run::isNamedLikeCheckpoint(file));
    // W&B keeps copies of the event files.
    const bool isCopy = isEventFile && file.native().find("/wandb/") != std::string::npos;
    struct statx status = {};
    if (!isWanted || isCopy
        || ::statx(AT_FDCWD, file.c_str(), AT_SYMLINK_NOFOLLOW, STATX_TYPE | STATX_BTIME | STATX_MTIME, &status) != 0
        || !S_ISREG(status.stx_mode))
        return;
    if (!isEventFile && !m_hasStarted) {
        const std::string name = sys::lowerCase(file.filename());
        const bool mayGrow = readers::isNamedLikeMetrics(name);
        if (m_oldFiles.size() < mostOldFiles || name.starts_with("mlflow"))
            m_oldFiles[file] = {status.stx_mtime.tv_sec * 1'000'000'000 + status.stx_mtime.tv_nsec, isShared,
                                mayGrow ? readers::FileMark::of(file) : readers::FileMark{}};
        return;
    }
    if (!isEventFile && (m_oldFiles.contains(file) || (!m_seen.contains(file) && ++m_otherFiles > mostOtherFiles)))
        return;
    const bool knowsBirth = (status.stx_mask & STATX_BTIME) != 0;
    const std::int64_t birth = knowsBirth ? status.stx_btime.tv_sec * 1'000'000'000 + status.stx_btime.tv_nsec : 0;
    const bool isKnown = m_seen.contains(file) && m_seen[file] == birth;
    m_seen[file] = birth;
    // An old file that has been moved here. The margin is for a file server's clock.
    const bool isOld = (knowsBirth ? status.stx_btime : status.stx_mtime).tv_sec < m_startedAt - 60;
    const bool isUnwritten = !isEventFile
                             && status.stx_mtime.tv_sec * 1000 + status.stx_mtime.tv_nsec / 1'000'000
                                    < m_startedMs - (m_entry.launch.node.empty() ? 20 : 5000);
    if (!isKnown && !isOld && !isUnwritten && m_hasStarted)
        list(file, isShared);
}

void ResultWatch::considerOldFiles()
{
    for (auto& [file, old] : m_oldFiles) {
        struct stat status = {};
        if (!m_seen.contains(file) && ::lstat(file.c_str(), &status) == 0
            && sys::modifiedNsOf(status) != old.modifiedNs) {
            m_seen[file] = 0;
            list(file, old.isShared);
        }
    }
}

void ResultWatch::list(const fs::path& file, bool isShared)
{
    const run::Launch& launch = m_entry.launch;
    const std::unique_ptr<readers::Reader> reader = readers::readerFor(file);
    const bool isEventFile = readers::isEventFile(file.native());
    // A database says itself whose each run is. What the tasks write into the job's own folder, the first one reads.
    const bool isDatabase = reader && reader->writing() == readers::Reader::Writing::Database;
    const bool needsWriter = isShared ? !isDatabase : !isEventFile && !launch.leads && !launch.isApart;
    if (needsWriter && !isWrittenByTask(file))
        return;
    if (!reader)
        m_newCheckpoints.push_back(file);
    if (!reader && !isShared) // Those are found by a walk through the job's folder.
        return;
    std::string list = m_entry.folder.checkpointFiles();
    if (reader) {
        list = isEventFile ? m_entry.folder.eventFiles() : m_entry.folder.resultFiles();
        m_listed.insert(file);
    }
    sys::writeAll(sys::File::open(list, O_WRONLY | O_CREAT | O_APPEND).fd(), file.string() + '\0');
}

readers::Extraction::Source ResultWatch::sourceFor(const std::string& path, readers::RunNames& names) const
{
    const run::Launch& launch = m_entry.launch;
    std::vector<std::string> roots = launch.ownFolders;
    roots.insert(roots.end(), launch.sharedFolders.begin(), launch.sharedFolders.end());
    readers::Extraction::Source source{path, names.of(fs::path(path).parent_path(), roots).value_or(".")};
    if (launch.isInPlace)
        source.filter.job = launch.job;
    if (const auto old = m_oldFiles.find(path); old != m_oldFiles.end()) {
        source.earlier = old->second.mark;
        source.filter.sinceMs = m_startedMs;
    }
    return source;
}

/// A library in C writes unheard, but usually into a folder that Python has made for it.
std::optional<bool> ResultWatch::isWrittenByPython(const fs::path& file)
{
    const sys::File list = sys::File::openRegular(m_entry.folder.pythonWrites());
    if (!list)
        return std::nullopt;
    std::string paths = list.readAt(m_pythonWritesRead, list.size() - m_pythonWritesRead);
    paths.resize(paths.rfind('\0') + 1);
    m_pythonWritesRead += std::ssize(paths);
    for (const std::string& path : sys::split(paths, '\0'))
        m_pythonWrites.insert(path);
    const bool isWrittenInC =
        isOneOf(file.extension().native(), {".h5", ".safetensors", ".index", ".wandb", ".ubj", ".cbm"})
        || file.extension().native().starts_with(".data-");
    const bool isInOwnCheckpoint =
        m_pythonWrites.contains(file.parent_path()) && (isWrittenInC || run::isNumberedCheckpoint(file.parent_path()));
    return m_pythonWrites.contains(file) || isInOwnCheckpoint;
}

bool ResultWatch::isWrittenByTask(const fs::path& file)
{
    const std::vector<pid_t> tree = noteProcesses();
    const EventFileName name(readers::isEventFile(file.native()) ? file.filename() : "tfevents");
    const bool namesWriter = name.pid > 0 && name.time >= m_startedAt - 1;
    const bool isOnHost = m_entry.launch.container.image.empty();
    if (std::array<char, 256> host{}; namesWriter && isOnHost && ::gethostname(host.data(), host.size() - 1) == 0
                                      && file.filename().string().find(host.data()) == std::string::npos)
        return false;
    if (namesWriter && (m_pids[0].contains(name.pid) || m_pids[1].contains(name.pid)))
        return true;
    std::error_code gone;
    const fs::path real = fs::weakly_canonical(file, gone);
    if (std::ranges::any_of(tree, [&real](pid_t pid) { return holdsOpen(pid, real); }))
        return true;
    if (namesWriter && sys::statOf(name.pid))
        return false;

    if (const std::optional<bool> isPythons =
            readers::isEventFile(file.native()) ? std::nullopt : isWrittenByPython(real))
        return *isPythons;

    // Its writer has gone, or has closed it. Then it is the task's, unless another task may have written it.
    const std::string workdir = fs::weakly_canonical(m_entry.launch.workdir, gone).string() + '/';
    return std::ranges::none_of(sys::allProcesses(), [&](pid_t pid) {
        const std::uint64_t marker = sys::markerOf(pid);
        const std::string place = fs::read_symlink(sys::procPath(pid) + "/cwd", gone).string() + '/';
        return marker != m_entry.launch.marker
               && ((sys::ProcessScope::isMarker(marker) && place.starts_with(workdir)) || holdsOpen(pid, real));
    });
}

} // namespace ty::runner
