#pragma once

#include "models/core/Background.h"
#include "models/viewmodels/jobs/JobColumns.h"
#include "models/viewmodels/jobs/JobSet.h"

#include <QBitArray>

namespace ty {

/// Which jobs a list shows, and in what order. A sweep's jobs follow its row, while that is open.
struct JobArrangement {
    using Slots = std::vector<int>;

    QString query;
    QString project;           ///< Empty lets all through.
    QList<JobStatus> statuses; ///< So does this.
    QBitArray kept;            ///< By slot. These are shown whether they match or not.
    QSet<QString> openSweeps;
    int column = JobColumns::Created;
    Qt::SortOrder order = Qt::DescendingOrder;

    bool matches(const JobShelf& shelf, int slot) const;
    bool shows(const JobShelf& shelf, int slot) const;

    /// Any thread may call this.
    Slots arrange(const JobShelf& shelf, Time clock, const Cancelled& cancelled) const;
    /// `rows`, which are in order, with each of `more` at its place.
    Slots merge(const JobShelf& shelf, Time clock, const Slots& rows, const Slots& more) const;
};

} // namespace ty
