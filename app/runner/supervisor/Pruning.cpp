#include "app/runner/supervisor/Pruning.h"

#include "app/common/protocol/CheckpointName.h"
#include "app/common/protocol/Checkpoints.h"
#include "app/common/system/Text.h"
#include "app/common/system/Tree.h"

#include <fcntl.h>
#include <set>

namespace ty::runner {
namespace {

/// Only once in an attempt, or the notices would fill the job's history.
void tellOfPruning(const Entry& entry, const TransferContext& context, const std::string& name)
{
    const std::string lead = "Older checkpoints are being removed, beginning with ";
    if (sys::readSmallFile(entry.folder.events()).value_or("").find(lead) == std::string::npos)
        context.note(run::EventType::Notice, lead + sys::inQuotes(name) + '.');
}

/// The checkpoints that a link such as `{output}/best.pt` leads to or into. It looks only so far, and follows no link.
std::set<std::string> linkedFromElsewhere(const run::Launch& launch)
{
    constexpr int deepest = 2;
    constexpr int mostEntries = 50'000;
    std::error_code ignored;
    const fs::path checkpoints = fs::canonical(launch.checkpoints.folder, ignored);
    std::set<std::string> folders(launch.ownFolders.begin(), launch.ownFolders.end());
    folders.insert(launch.workdir);
    std::set<std::string> names;
    for (const std::string& folder : folders) {
        std::error_code error;
        fs::recursive_directory_iterator entry(folder, fs::directory_options::skip_permission_denied, error);
        for (int seen = 0; !error && entry != fs::end(entry) && seen < mostEntries; entry.increment(error), ++seen) {
            if (entry.depth() >= deepest)
                entry.disable_recursion_pending();
            if (!entry->is_symlink(ignored))
                continue;
            if (const fs::path inside = fs::canonical(*entry, ignored).lexically_relative(checkpoints); !inside.empty())
                names.insert(*inside.begin());
        }
    }
    return names;
}

void removeSurplus(const Entry& entry, const TransferContext& context, std::vector<run::CheckpointEntry> entries,
                   std::int64_t settledBy)
{
    const run::Launch& launch = entry.launch;
    // Every attempt is told of this one, in TRAINYARD_CHECKPOINT_FROM.
    std::erase_if(entries, [first = fs::path(launch.checkpoints.from).filename()](const run::CheckpointEntry& e) {
        return e.name == first;
    });
    const std::vector<std::string> surplus = run::surplusOf(entries, launch.checkpoints.keep, settledBy);
    if (surplus.empty())
        return;
    const std::set<std::string> linked = linkedFromElsewhere(launch);
    const sys::File folder = sys::File::open(launch.checkpoints.folder, O_RDONLY | O_DIRECTORY | O_NOFOLLOW);
    // Under a hidden name first, so that what is left of one is never taken for a checkpoint.
    const char* leaving = ".trainyard-pruned";
    for (const std::string& name : surplus) {
        if (folder && !linked.contains(name) && sys::removeEntry(folder, leaving)
            && ::renameat(folder.fd(), name.c_str(), folder.fd(), leaving) == 0) {
            sys::removeEntry(folder, leaving);
            tellOfPruning(entry, context, name);
        }
    }
}

bool mayHaveSurplus(const run::Launch& launch)
{
    int count = 0;
    std::error_code error;
    for (fs::directory_iterator entry(launch.checkpoints.folder, error), end;
         !error && entry != end && count <= launch.checkpoints.keep; entry.increment(error))
        ++count;
    return count > launch.checkpoints.keep;
}

} // namespace

void Pruning::startIfDue()
{
    const run::Launch& launch = m_entry.launch;
    if (launch.checkpoints.keep <= 0 || m_helper || Clock::now() < m_nextAt || !mayHaveSurplus(launch))
        return;
    m_startedAt = Clock::now();
    try {
        m_helper.emplace(m_entry, [this, &launch](const TransferContext& context) {
            const std::int64_t settledBy = run::wallClockMs() - run::settleMs;
            removeSurplus(m_entry, context, run::listCheckpoints(launch.checkpoints.folder), settledBy);
        });
    } catch (const std::system_error&) {
        rest(); // No process can be had now, which is no reason to end the task.
    }
}

void Pruning::rest()
{
    const Clock::duration took = m_helper ? Clock::now() - m_startedAt : Clock::duration();
    m_helper.reset();
    m_nextAt = Clock::now() + std::max<Clock::duration>(std::chrono::milliseconds(run::settleMs), 4 * took);
}

void Pruning::pruneAtTheEnd(const Entry& entry, const TransferContext& context, bool hasFinished)
{
    const run::Launch& launch = entry.launch;
    std::vector<run::CheckpointEntry> entries = run::listCheckpoints(launch.checkpoints.folder);
    if (!hasFinished) {
        const std::int64_t settledBy = run::wallClockMs() - run::settleMs - launch.stopGraceMs;
        std::set<std::string> families;
        for (run::CheckpointEntry& checkpoint : std::exchange(entries, {})) {
            const std::optional<run::CheckpointName> name = run::CheckpointName::parse(checkpoint.name);
            const bool isNewest = name && families.insert(name->family).second;
            if (!isNewest || checkpoint.changedMs <= settledBy)
                entries.push_back(std::move(checkpoint));
        }
    }
    removeSurplus(entry, context, entries, std::numeric_limits<std::int64_t>::max());
}

} // namespace ty::runner
