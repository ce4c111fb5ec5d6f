#pragma once

#include "models/domain/job/Job.h"

#include <QCoreApplication>

namespace ty {

/// What the list of jobs can show, and sort by.
class JobColumns {
    Q_DECLARE_TR_FUNCTIONS(JobColumns)

public:
    /// Saved layouts go by these numbers, so add new columns at the end.
    enum Column {
        Name,
        Status,
        Progress,
        Loss,
        Project,
        Compute,
        Environment,
        Owner,
        Cluster,
        AttemptNumber,
        ExitCode,
        RunTime,
        Created,
        Description,
        Id,
        ColumnCount
    };

    /// A column has either figures or a text.
    struct SortKey {
        std::array<double, 3> figures{};
        QString text;
    };

    static QString titleOf(int column);
    static QString textOf(const JobSummary& job, int column, Time clock);
    static SortKey sortKeyOf(const JobSummary& job, int column, Time clock);
    static bool changesWithTime(int column) { return column == Progress || column == RunTime; }
};

} // namespace ty
