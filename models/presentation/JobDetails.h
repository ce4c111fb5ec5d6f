#pragma once

#include "models/domain/job/Job.h"

namespace ty {

struct Fact {
    QString label;
    QString value;
    bool isCode = false; ///< A command, a path or an id.

    bool operator==(const Fact&) const = default;
};

/// Without those that have nothing to say.
QList<Fact> withValues(QList<Fact> facts);

/// A job's spec and folders for a person to read, the same in the console and on the command line.
QList<Fact> jobFacts(const Job& job);
/// The part of those that says what the job runs with, which is known before it exists.
QList<Fact> setUpFacts(const Job& job);
/// What deleting would remove, with sizes.
QList<Fact> footprintFacts(const Footprint& footprint);

} // namespace ty
