#pragma once

#include "models/domain/job/Job.h"
#include "models/domain/job/JobResults.h"
#include "models/results/CurveSet.h"
#include "models/results/MetricNames.h"

namespace ty {

/// What a table of jobs needs to know of one curve.
struct CurveFigures {
    std::optional<double> lowest; ///< Of the finite values.
    std::optional<double> highest;
    double last = 0;
    double lastAt = std::numeric_limits<double>::lowest();
    bool falls = false;

    /// By the name that a comparison has for each curve.
    static QMap<QString, CurveFigures> of(const CurveSet& set, const QList<Attempt>& attempts = {});
};

/// Jobs side by side: the settings in which they differ, and the best and the last value of each metric.
struct Comparison {
    struct Entry {
        JobSpec spec;
        QMap<QString, CurveFigures> figures;
        JobResults results;
    };
    struct Cell {
        QString text;
        std::optional<double> number;
        bool isWinner = false;
    };

    QStringList headings;
    qsizetype settings = 0; ///< How many of the columns are settings. They come first.
    QList<QList<Cell>> rows;

    static Comparison of(const QList<Entry>& entries);
};

/// Its parameters, and the options that are typed into its command.
QList<NamedText> parametersOf(const JobSpec& spec);

/// For each curve, what tells it from the job's others with the same tag. Empty if there are none. With `attempts`,
/// only those count that were written in the same attempt, since a restart often logs to a new folder.
QStringList runLabelsOf(const CurveSet& set, const QList<Attempt>& attempts = {});

} // namespace ty
