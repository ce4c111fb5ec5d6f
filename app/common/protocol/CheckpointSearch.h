#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

// Finds the checkpoints that a job has written, wherever in its folders.
namespace ty::run {

struct FoundCheckpoint {
    std::string path;               ///< A folder, or the first of its files.
    std::vector<std::string> files; ///< All that belong to it.
    std::int64_t bytes = 0;
    std::int64_t modifiedNs = 0;
    std::int64_t changedMs = 0;
    bool isComplete = true; ///< False if a save was cut off.
};

/// Newest first.
struct FoundCheckpoints {
    std::vector<FoundCheckpoint> all;

    /// The newest that is complete. A `best` one, bare weights and an exported model count only if there is no other.
    std::optional<FoundCheckpoint> toResumeFrom() const;
};

enum class Inspection {
    Names,    ///< Opens no file. While a job runs, that would count as its reading the checkpoint.
    Contents, ///< Also looks whether each file has its end.
};

/// `home` is the job's folder. Follows no link.
FoundCheckpoints findCheckpoints(const std::string& home, Inspection inspection);

bool isNamedLikeCheckpoint(const std::string& path);
/// The files beside `path` that are one checkpoint with it, such as `optimizer_3.pt` for `model_3.pt`.
std::vector<std::string> companionsOf(const std::string& path);

} // namespace ty::run
