#pragma once

#include "models/readers/Reader.h"

namespace ty::readers {

/// Turns the rows of a CSV or JSON file into curves, if they are metrics. A data set and a file of predictions are not.
class Table {
public:
    /// The name and the text of each cell.
    using Row = std::vector<std::pair<std::string, std::string>>;

    explicit Table(CurveSource source = CurveSource::Table) : m_source(source) {}

    /// Returns false once it is clear that the file holds something else.
    bool take(const Row& row, const OpenFile& file, FindingsOfFile& findings);
    /// For a file whose only row has a run's results.
    void takeFinalValues(const Row& row, FindingsOfFile& findings);
    bool hasCurves() const { return !m_series.empty(); }

private:
    struct Column {
        enum class Role { Figure, Metric, Step, Epoch, Time, Group, Tag, Value, Sample, Ignored };

        Role role = Role::Figure;
        bool isCertain = false; ///< Of a metric.
        size_t rank = 0;        ///< Of a step: the lowest is the axis.
    };
    /// What a row's cells say together.
    struct Place {
        std::optional<long long> step;
        std::optional<double> epoch;
        std::optional<double> time;
        std::string group; ///< Such as `val/`.
        std::string tag;   ///< If the row has one name and one value.
    };
    struct Series {
        std::vector<CurvePoint> byEpoch; ///< Kept until an epoch comes twice, and the rows are counted instead.
        bool countsRows = false;
        long long rows = 0;
        long long base = 0; ///< The steps of earlier epochs, if each starts again.
        long long lastStep = 0;
        std::optional<double> lastEpoch;
    };

    const Column& columnOf(const std::string& name);
    Place placeOf(const Row& row);
    bool holdsMetrics(const Row& row, const Place& place, const std::string& fileName);
    Findings& findingsIn(FindingsOfFile& findings) const;
    static void add(Series& series, const Place& place, CurvePoint point, std::vector<CurvePoint>& points);

    CurveSource m_source;
    ByName<Column> m_columns;
    ByName<Series> m_series;
    int m_otherRows = 0;
    std::optional<std::pair<double, long long>> m_training; ///< The epoch and the step of the last row of training.
};

} // namespace ty::readers
