#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

namespace ty::run {

/// The name of one of a series of checkpoints, such as `resnet50_epoch3_loss0.25.pt`.
struct CheckpointName {
    std::string family;                  ///< What all of the series share: `resnet50_epoch#_loss#.pt`.
    std::vector<std::uint64_t> progress; ///< The numbers that count epochs or steps.
    bool namesProgress = false;          ///< A word such as `epoch` says that they do.

    /// Nothing for a draft, a log or a picture, and unless a number plainly counts progress. That of a shard, a rank,
    /// a seed or an architecture does not.
    static std::optional<CheckpointName> parse(const std::string& name);
};

} // namespace ty::run
