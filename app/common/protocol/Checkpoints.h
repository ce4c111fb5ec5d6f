#pragma once

#include <cstdint>
#include <string>
#include <vector>

namespace ty::run {

/// Nothing in a checkpoint has changed for this long, once it is settled.
constexpr std::int64_t settleMs = 5000;

struct CheckpointEntry {
    std::string name;
    std::int64_t bytes = 0;
    std::int64_t modifiedNs = 0;
    std::int64_t changedMs = 0; ///< Unlike the time above, a copy cannot bring this along.
    bool isNamedByLink = false; ///< A link beside it, such as `best`, leads to it.
    std::int64_t files = 0;
};

/// The top-level entries, newest first, without following any link. Hidden ones are drafts and locks, and a link to
/// another entry is only a second name.
std::vector<CheckpointEntry> listCheckpoints(const std::string& folder);

/// The name of a link with which a job that is to start from a checkpoint keeps it from being pruned.
inline std::string holdOf(const std::string& job)
{
    return ".trainyard-wanted-by-" + job;
}

/// The entries that have `keep` newer ones in their own family, as CheckpointName defines it. Only those count that
/// have not changed since `settledByMs`, and that are about as large.
std::vector<std::string> surplusOf(const std::vector<CheckpointEntry>& entries, int keep, std::int64_t settledByMs);

} // namespace ty::run
