#include "app/runner/format/Checkpoints.h"

#include <sys/stat.h>

#include <algorithm>
#include <filesystem>
#include <set>

namespace ty::run {
namespace {

namespace fs = std::filesystem;

void addUp(const fs::path& path, CheckpointEntry& entry)
{
    struct stat status = {};
    if (::lstat(path.c_str(), &status) != 0)
        return;
    entry.bytes += S_ISREG(status.st_mode) ? status.st_size : 0;
    entry.modifiedNs = std::max(entry.modifiedNs, status.st_mtim.tv_sec * 1'000'000'000 + status.st_mtim.tv_nsec);
    entry.changedMs = std::max(entry.changedMs, status.st_ctim.tv_sec * 1000 + status.st_ctim.tv_nsec / 1'000'000);
    std::error_code fault;
    for (auto inner = S_ISDIR(status.st_mode) ? fs::directory_iterator(path, fault) : fs::directory_iterator();
         !fault && inner != fs::directory_iterator(); inner.increment(fault))
        addUp(inner->path(), entry);
}

/// The top-level entry that a link leads to or into, if any.
std::string targetOf(const fs::path& link)
{
    std::error_code fault;
    const fs::path inside = fs::weakly_canonical(link.parent_path() / fs::read_symlink(link, fault), fault)
                                .lexically_relative(fs::canonical(link.parent_path(), fault));
    return inside.empty() || *inside.begin() == ".." ? std::string() : inside.begin()->string();
}

bool isDraftOrLog(const std::string& name)
{
    const std::set<fs::path> endings{".tmp", ".temp", ".part", ".partial", ".log"};
    return endings.contains(fs::path(name).extension()) || name.starts_with("tmp-")
           || name.find("-checkpoint-tmp") != std::string::npos;
}

bool isNumbered(const std::string& name)
{
    const std::set<fs::path> endings{".h5", ".hdf5", ".t7", ".bz2"};
    const std::string stem = endings.contains(fs::path(name).extension()) ? fs::path(name).stem().string() : name;
    return stem.find_first_of("0123456789") != std::string::npos;
}

/// TensorFlow, Caffe and PaddlePaddle save one checkpoint as several files, which have this in common.
std::string setOf(const std::string& name)
{
    const std::set<std::string> endings{".index", ".meta", ".caffemodel", ".solverstate", ".pdparams", ".pdopt"};
    const std::string ending = fs::path(name).extension();
    return endings.contains(ending) || ending.starts_with(".data-") ? fs::path(name).stem().string() : name;
}

} // namespace

std::vector<CheckpointEntry> listCheckpoints(const std::string& folder)
{
    std::vector<CheckpointEntry> entries;
    std::set<std::string> linked;
    std::error_code fault;
    std::error_code gone;
    if (fs::is_symlink(folder, fault))
        return entries;
    for (fs::directory_iterator entry(folder, fault), end; !fault && entry != end; entry.increment(fault)) {
        const std::string name = entry->path().filename();
        if (const std::string target = entry->is_symlink(gone) ? targetOf(entry->path()) : ""; !target.empty())
            linked.insert(target);
        else if (!name.starts_with('.'))
            addUp(entry->path(), entries.emplace_back(CheckpointEntry{name}));
    }
    for (CheckpointEntry& entry : entries)
        entry.isNamedByLink = linked.contains(entry.name);
    // File times are coarse. Of two that tie, `step-10` is newer than `step-9`.
    std::ranges::sort(entries, std::greater(), [](const CheckpointEntry& entry) {
        return std::tuple(entry.modifiedNs, entry.name.size(), std::string_view(entry.name));
    });
    return entries;
}

std::vector<std::string> surplusOf(const std::vector<CheckpointEntry>& entries, int keep, std::int64_t settledByMs)
{
    const bool areNumbered = std::ranges::any_of(
        entries, [](const CheckpointEntry& entry) { return isNumbered(entry.name) && !isDraftOrLog(entry.name); });
    std::set<std::string> unsettled;
    for (const CheckpointEntry& entry : entries) {
        if (entry.changedMs > settledByMs)
            unsettled.insert(setOf(entry.name));
    }
    std::vector<std::string> names;
    std::set<std::string> kept;
    for (const CheckpointEntry& entry : entries) {
        const std::string set = setOf(entry.name);
        if (unsettled.contains(set) || isDraftOrLog(entry.name) || areNumbered != isNumbered(entry.name))
            continue;
        if (std::ssize(kept) < std::max(keep, 1))
            kept.insert(set);
        if (!kept.contains(set) && !entry.isNamedByLink)
            names.push_back(entry.name);
    }
    return names;
}

} // namespace ty::run
