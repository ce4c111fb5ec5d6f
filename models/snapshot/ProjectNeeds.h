#pragma once

#include "models/domain/library/Library.h"

namespace ty {

/// What a job's code says of the environment that it needs.
struct ProjectNeeds {
    QStringList packages;    ///< The known ones that its script imports, also through the project's own modules.
    QStringList recipes;     ///< Its files that an environment can be built from, the most exact first.
    QStringList unlisted;    ///< Those of the packages that the first of these does not name.
    bool isUnpinned = false; ///< The first is a requirements file that any new version meets.
    QString venv;            ///< The project's own, if it has one.

    /// Reads this computer's disk, so it belongs on a worker thread.
    static ProjectNeeds of(const JobSpec& spec);

    /// What to preselect. Nothing if the code tells nothing.
    std::optional<Environment> environmentIn(const Library& library, const JobSpec& spec) const;

    bool operator==(const ProjectNeeds&) const = default;
};

} // namespace ty
