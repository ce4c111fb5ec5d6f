#pragma once

#include "models/domain/job/Job.h"

namespace ty {

struct Detail {
    QString label;
    QString value;
    bool isCode = false; ///< A command, a path or an id.

    bool operator==(const Detail&) const = default;
};

/// Without those that have nothing to say.
QList<Detail> withValues(QList<Detail> details);

/// A job's spec and folders for a person to read, the same in the console and on the command line.
QList<Detail> jobDetails(const Job& job);
/// The part of those that says what the job runs with, which is known before it exists.
QList<Detail> setUpDetails(const Job& job);
/// What deleting would remove, with sizes.
QList<Detail> footprintDetails(const Footprint& footprint);

} // namespace ty
