#include "app/common/protocol/Checkpoints.h"

#include "app/common/protocol/CheckpointName.h"
#include "app/common/system/File.h"

#include <algorithm>
#include <bit>
#include <limits>
#include <map>
#include <set>
#include <sys/stat.h>

namespace ty::run {
namespace {

void addUp(const fs::path& path, CheckpointEntry& entry)
{
    struct stat status = {};
    if (::lstat(path.c_str(), &status) != 0)
        return;
    entry.bytes += S_ISREG(status.st_mode) ? status.st_size : 0;
    entry.files += S_ISREG(status.st_mode) ? 1 : 0;
    entry.modifiedNs = std::max(entry.modifiedNs, sys::modifiedNsOf(status));
    entry.changedMs = std::max(entry.changedMs, status.st_ctim.tv_sec * 1000 + status.st_ctim.tv_nsec / 1'000'000);
    std::error_code error;
    for (auto inner = S_ISDIR(status.st_mode) ? fs::directory_iterator(path, error) : fs::directory_iterator();
         !error && inner != fs::directory_iterator(); inner.increment(error))
        addUp(inner->path(), entry);
}

/// The top-level entry that a link leads to or into, if any.
std::string targetOf(const fs::path& link)
{
    std::error_code error;
    const fs::path inside = fs::weakly_canonical(link.parent_path() / fs::read_symlink(link, error), error)
                                .lexically_relative(fs::canonical(link.parent_path(), error));
    return inside.empty() || *inside.begin() == ".." ? std::string() : inside.begin()->string();
}

struct FamilyMember {
    const CheckpointEntry* entry = nullptr;
    std::vector<std::uint64_t> progress;
    bool namesProgress = false;
};
using Families = std::map<std::string, std::vector<FamilyMember>>;

/// A save that has stalled or failed is settled too, but it is smaller or lacks files.
bool canReplace(const CheckpointEntry& newer, const CheckpointEntry& older)
{
    return newer.files >= older.files && newer.bytes >= older.bytes - older.bytes / 20;
}

/// Without a word such as `epoch`, `model_42.pt` and `model_123.pt` may be two seeds, and `best_0.pt` and `best_1.pt`
/// two folds. Steps follow each other at one distance, counted from 0 or from 1.
bool mayBeRuns(const std::string& name, const std::vector<FamilyMember>& family)
{
    if (family.front().namesProgress)
        return false;
    std::set<std::uint64_t> numbers;
    for (const FamilyMember& member : family)
        numbers.insert(member.progress.front());
    std::uint64_t distance = std::numeric_limits<std::uint64_t>::max();
    for (auto number = numbers.begin(); std::next(number) != numbers.end(); ++number)
        distance = std::min(distance, *std::next(number) - *number);
    const auto isInStep = [distance](std::uint64_t number) {
        return number % distance == 0 || (number + 1) % distance == 0;
    };
    return name.find("best") != std::string::npos || (numbers.contains(42) && distance > 7)
           || !std::ranges::all_of(numbers, isInStep);
}

/// `model_64.pt` and `model_128.pt` may be two widths.
bool mayBeSizes(const std::vector<FamilyMember>& family)
{
    return std::ranges::all_of(family, [](const FamilyMember& member) {
        return member.progress.size() == 1 && member.progress[0] >= 4 && std::has_single_bit(member.progress[0]);
    });
}

/// Counts up to `most`. Number and time must agree, which they do not after a script has started counting again.
size_t countNewer(const FamilyMember& member, const std::vector<FamilyMember>& family, size_t most)
{
    std::set<std::vector<std::uint64_t>> newer;
    for (const FamilyMember& other : family) {
        if (other.progress > member.progress && other.entry->modifiedNs >= member.entry->modifiedNs
            && canReplace(*other.entry, *member.entry))
            newer.insert(other.progress);
        if (newer.size() == most)
            break;
    }
    return newer.size();
}

/// `model_2.pt` is still needed while `optimizer_2.pt` is the newest of its own family.
bool completesLastSet(const FamilyMember& member, const Families& families)
{
    return std::ranges::any_of(families, [&member](const auto& family) {
        return family.first.find("best") == std::string::npos
               && std::ranges::max(family.second, {}, &FamilyMember::progress).progress == member.progress;
    });
}

/// Hugging Face lists the shards of `model-1.bin`, `model-2.bin` in `model.bin.index.json`.
bool areIndexedShards(const std::string& family, const std::vector<CheckpointEntry>& entries)
{
    const size_t counter = family.find('#');
    if (counter == 0)
        return false;
    const std::string index = family.substr(0, counter - 1) + family.substr(counter + 1) + ".index.json";
    return std::ranges::count(entries, index, &CheckpointEntry::name) > 0;
}

} // namespace

std::vector<CheckpointEntry> listCheckpoints(const std::string& folder)
{
    std::vector<CheckpointEntry> entries;
    std::set<std::string> linked;
    std::error_code error;
    std::error_code gone;
    if (fs::is_symlink(folder, error))
        return entries;
    for (fs::directory_iterator entry(folder, error), end; !error && entry != end; entry.increment(error)) {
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
    Families families;
    for (const CheckpointEntry& entry : entries) {
        if (const std::optional<CheckpointName> name = CheckpointName::parse(entry.name);
            name && entry.changedMs <= settledByMs)
            families[name->family].push_back({&entry, name->progress, name->namesProgress});
    }
    const auto wanted = static_cast<size_t>(std::max(keep, 1));
    std::vector<std::string> names;
    for (const auto& [family, members] : families) {
        if (areIndexedShards(family, entries) || mayBeSizes(members) || mayBeRuns(family, members))
            continue;
        for (const FamilyMember& member : members) {
            const size_t newer = countNewer(member, members, wanted + 1);
            if (newer < wanted || member.entry->isNamedByLink)
                continue;
            if (newer > wanted || !completesLastSet(member, families))
                names.push_back(member.entry->name);
        }
    }
    return names;
}

} // namespace ty::run
