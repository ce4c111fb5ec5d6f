#pragma once

#include "models/core/Keys.h"
#include "models/core/Units.h"

namespace ty {

enum class CheckpointFrequency { Epoch, Hour, Step };
constexpr auto enumKeys(CheckpointFrequency)
{
    return std::array{"epoch", "hour", "step"};
}

/// The script does the saving. This is what it is told, and what is done with its folder.
struct CheckpointPolicy {
    std::optional<bool> enabled;
    std::optional<CheckpointFrequency> frequency;
    std::optional<int> keep;
    QString from; ///< A file or a folder that is copied in before the first start.

    bool operator==(const CheckpointPolicy&) const = default;
};

/// A top-level entry of a job's checkpoint folder.
struct Checkpoint {
    QString name;
    QString path;
    qint64 bytes = 0;
    Time modifiedAt;
    bool settled = true; ///< False while it may still be being written.

    bool operator==(const Checkpoint&) const = default;
};

} // namespace ty
