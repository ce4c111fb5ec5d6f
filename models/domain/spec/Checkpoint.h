#pragma once

#include "models/core/Keys.h"
#include "models/core/Units.h"

namespace ty {

enum class CheckpointFrequency { Epoch, Hour, Step };
constexpr auto enumKeys(CheckpointFrequency)
{
    return std::array{"epoch", "hour", "step"};
}

/// As `checkpoints.from`, before a job's name or id, and perhaps a slash and one of its checkpoints.
inline constexpr QLatin1String jobScheme("job:");

/// The script does the saving. This is what it is told, and what is done with its folder.
struct CheckpointPolicy {
    std::optional<bool> enabled;
    std::optional<CheckpointFrequency> frequency;
    std::optional<int> keep;
    QString from; ///< A file or a folder that is copied in before the first start.

    bool operator==(const CheckpointPolicy&) const = default;
};

struct NamedFigure {
    QString name;
    double value = 0;

    bool operator==(const NamedFigure&) const = default;
};

/// The files of one save.
struct Checkpoint {
    QString name;
    QString path;
    qint64 bytes = 0;
    Time modifiedAt;
    bool settled = true;  ///< False while it may still be being written.
    bool complete = true; ///< False if the save was cut off.
    std::optional<qint64> step;
    QList<NamedFigure> metrics; ///< At that step.
    bool best = false;

    bool operator==(const Checkpoint&) const = default;
};

} // namespace ty
