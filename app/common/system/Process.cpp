#include "app/common/system/Process.h"

#include "app/common/system/Child.h"
#include "app/common/system/File.h"
#include "app/common/system/Text.h"

#include <algorithm>
#include <charconv>
#include <csignal>
#include <dirent.h>
#include <map>
#include <memory>
#include <sys/resource.h>
#include <unistd.h>

namespace ty::sys {
namespace {

const std::string& currentBootId()
{
    static const std::string id = readSmallFile("/proc/sys/kernel/random/boot_id").value_or("").substr(0, 36);
    return id;
}

/// The words of `text` as numbers. A word that is not one gives 0.
std::vector<std::int64_t> numbersIn(std::string_view text)
{
    std::vector<std::int64_t> numbers;
    for (size_t at = text.find_first_not_of(" \n"); at != std::string_view::npos;
         at = text.find_first_not_of(" \n", text.find_first_of(" \n", at)))
        std::from_chars(text.data() + at, text.data() + text.size(), numbers.emplace_back());
    return numbers;
}

std::vector<int> numberedEntries(const std::string& folder)
{
    std::vector<int> numbers;
    const auto close = [](DIR* handle) { ::closedir(handle); };
    const std::unique_ptr<DIR, decltype(close)> listing(::opendir(folder.c_str()));
    while (const dirent* entry = listing ? ::readdir(listing.get()) : nullptr) {
        const std::string_view name = entry->d_name;
        if (int number = 0; std::from_chars(name.begin(), name.end(), number).ec == std::errc())
            numbers.push_back(number);
    }
    return numbers;
}

} // namespace

std::optional<ProcessId> ProcessId::of(pid_t pid)
{
    const std::optional<ProcessStat> stat = statOf(pid);
    if (!stat)
        return std::nullopt;
    return ProcessId{pid, stat->startTime, currentBootId()};
}

bool ProcessId::isFromThisBoot() const
{
    return bootId == currentBootId();
}

bool ProcessId::isAlive() const
{
    const std::optional<ProcessStat> stat = statOf(pid);
    return isFromThisBoot() && stat && stat->startTime == startTime && !stat->isDead;
}

std::string procPath(pid_t pid)
{
    return "/proc/" + std::to_string(pid);
}

std::string readProcFile(pid_t pid, const char* name)
{
    return readSmallFile(procPath(pid) + '/' + name).value_or("");
}

std::optional<ProcessStat> statOf(pid_t pid)
{
    // The program's name, in parentheses, may itself hold spaces and parentheses.
    const std::string text = readProcFile(pid, "stat");
    const size_t nameEnd = text.rfind(") ");
    if (nameEnd == std::string::npos)
        return std::nullopt;
    const std::vector<std::int64_t> numbers = numbersIn(std::string_view(text).substr(nameEnd + 2));
    if (numbers.size() < 22)
        return std::nullopt;
    const auto field = [&numbers](size_t number) { return numbers[number - 3]; }; // As proc(5) numbers them.
    constexpr std::int64_t forkedWithoutExec = 0x40;                              // The kernel's PF_FORKNOEXEC.
    const size_t nameStart = text.find('(') + 1;
    const char state = text[nameEnd + 2];
    const auto ticks = static_cast<double>(field(14) + field(15) + field(16) + field(17));
    return ProcessStat{.parent = static_cast<pid_t>(field(4)),
                       // A process whose first thread has ended looks like a zombie while its other threads run on.
                       .isDead = (state == 'Z' || state == 'X') && field(20) <= 1,
                       .startTime = static_cast<std::uint64_t>(field(22)),
                       .cpuSeconds = ticks / static_cast<double>(::sysconf(_SC_CLK_TCK)),
                       .residentBytes = field(24) * ::sysconf(_SC_PAGESIZE),
                       .name = text.substr(nameStart, nameEnd - nameStart),
                       .state = state,
                       .isFork = (field(9) & forkedWithoutExec) != 0,
                       .isInSessionsGroup = field(5) == field(6)};
}

std::vector<pid_t> allProcesses()
{
    return numberedEntries("/proc");
}

std::vector<std::string> openFilesOf(pid_t pid)
{
    std::vector<std::string> files;
    const std::string folder = procPath(pid) + "/fd/";
    std::error_code closed;
    for (const int fd : numberedEntries(folder))
        files.push_back(fs::read_symlink(folder + std::to_string(fd), closed));
    return files;
}

std::uint64_t markerOf(pid_t pid)
{
    rlimit limit = {};
    return ::prlimit(pid, RLIMIT_LOCKS, nullptr, &limit) == 0 ? limit.rlim_cur : 0;
}

void setOwnMarker(std::uint64_t marker)
{
    if (rlimit limit = {}; ::getrlimit(RLIMIT_LOCKS, &limit) == 0) {
        limit.rlim_cur = marker;
        ::setrlimit(RLIMIT_LOCKS, &limit);
    }
}

std::vector<pid_t> descendantsOf(pid_t root, const std::vector<pid_t>& except)
{
    // The `children` files make the cost follow the tree and not the machine, but not every kernel has them.
    static const bool hasChildLists = ::access("/proc/thread-self/children", R_OK) == 0;
    std::map<pid_t, std::vector<pid_t>> children;
    if (!hasChildLists) {
        for (const pid_t pid : allProcesses())
            children[statOf(pid).value_or(ProcessStat{}).parent].push_back(pid);
    }

    std::vector<pid_t> tree{root};
    const auto add = [&tree, &except](const std::vector<pid_t>& pids) {
        for (const pid_t pid : pids) {
            if (std::ranges::count(except, pid) == 0 && markerOf(pid) != outsiderMarker)
                tree.push_back(pid);
        }
    };
    for (size_t i = 0; i < tree.size(); ++i) { // NOLINT(modernize-loop-convert): the vector grows.
        if (!hasChildLists) {
            add(std::exchange(children[tree[i]], {}));
            continue;
        }
        const std::string threads = procPath(tree[i]) + "/task/";
        for (const int thread : numberedEntries(threads))
            add(readPids(threads + std::to_string(thread) + "/children"));
    }
    tree.erase(tree.begin());
    return tree;
}

std::vector<pid_t> readPids(const std::string& path)
{
    std::vector<pid_t> pids;
    for (const std::int64_t number : numbersIn(readSmallFile(path).value_or(""))) {
        if (number > 1) // To kill(), 0 and below mean whole groups.
            pids.push_back(static_cast<pid_t>(number));
    }
    return pids;
}

std::optional<std::int64_t> readLabelledNumber(const std::string& path, const std::string& label)
{
    const std::string text = '\n' + readSmallFile(path).value_or("");
    const size_t at = text.find('\n' + label);
    if (at == std::string::npos)
        return std::nullopt;
    const std::vector<std::int64_t> numbers = numbersIn(std::string_view(text).substr(at + 1 + label.size(), 40));
    return numbers.empty() ? std::nullopt : std::optional(numbers.front());
}

void dropInheritedState()
{
    for (const int fd : numberedEntries("/proc/self/fd")) {
        if (fd > STDERR_FILENO)
            ::close(fd);
    }
    restoreDefaultSignals();
}

void restoreDefaultSignals()
{
    for (int signal = 1; signal < NSIG; ++signal)
        std::signal(signal, SIG_DFL);
    sigset_t none;
    ::sigemptyset(&none);
    ::sigprocmask(SIG_SETMASK, &none, nullptr);
}

std::string ownProgram()
{
    constexpr std::string_view suffix = " (deleted)";
    const std::string path = fs::read_symlink("/proc/self/exe");
    return path.ends_with(suffix) ? path.substr(0, path.size() - suffix.size()) : path;
}

std::optional<std::string> findProgram(const std::string& name)
{
    for (const std::string& folder : split(variable("PATH"), ':')) {
        if (const std::string path = fs::path(folder) / name; ::access(path.c_str(), X_OK) == 0)
            return path;
    }
    return std::nullopt;
}

void execute(const std::vector<std::string>& arguments)
{
    std::vector<char*> pointers(arguments.size() + 1);
    for (size_t i = 0; i < arguments.size(); ++i)
        pointers[i] = const_cast<char*>(arguments[i].c_str());
    errno = ENOENT;
    if (!arguments.empty())
        ::execvp(pointers[0], pointers.data());
}

} // namespace ty::sys
