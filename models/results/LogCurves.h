#pragma once

#include "models/results/CurveMerger.h"
#include "models/results/CurvePattern.h"
#include "models/results/LogPosition.h"
#include "models/results/LogTable.h"

#include <set>

namespace ty {

/// The curves in one task's output, read as that grows. It does not matter where the bytes are cut into pieces.
class LogCurves {
public:
    LogCurves(QList<CurvePattern> patterns, std::optional<qint64> epochs)
        : m_patterns(std::move(patterns)), m_position(epochs)
    {
    }

    /// `time` is when these bytes were written, in seconds since 1970.
    void take(std::string_view bytes, double time);
    /// No more will come, so a last line without an end counts.
    void finish();

    QList<CurveMerger::Part> parts(const QString& run);
    /// The figures that were printed once, after the training.
    QMap<QString, double> finalValues() const;
    TrainingProgress progress() const { return m_position.progress(); }

private:
    enum class Axis { Step, Epoch, Count };
    struct Series {
        Segment segment;
        Axis axis = Axis::Count;
        bool isAskedFor = false;
        std::optional<qint64> barTotal;
        qint64 line = 0; ///< Of its last point.
    };

    void endLine(bool isRedrawn);
    void takeLine(std::string_view line, bool isRedrawn);
    LineReading withCounter(LineReading reading, std::string_view line, bool isRedrawn);
    void takeReading(const LineReading& line, bool isRedrawn);
    void takeEvaluationBatch(LineReading line);
    void takeSecondBar(LineReading line);
    void addFigures(const LineReading& line, std::optional<qint64> step, double time, bool isAskedFor = false);
    Series* seriesFor(const std::string& name, Axis axis, bool isAskedFor);
    void releaseHeld();

    QList<CurvePattern> m_patterns;
    LogPosition m_position;
    std::map<std::string, Series> m_series;
    LogTable m_table;
    std::set<std::string> m_batchFigures;   ///< Those that an evaluation prints before its last batch.
    std::optional<LineReading> m_uncounted; ///< Of a bar whose counter is printed over it.
    LineReading m_heading;                  ///< A line with only a step, which is that of the indented lines below it.
    qint64 m_lines = 0;
    qint64 m_lastPlacedLine = 0; ///< The last with a point at a step or an epoch.
    bool m_isFinished = false;
    std::string m_line;
    bool m_isTooLong = false;
    bool m_endedWithReturn = false;
    bool m_isInTraceback = false;
    double m_time = 0;
    /// Hugging Face prints its figures, and then the bar that says at which step.
    std::optional<std::pair<LineReading, double>> m_held;
    /// A line that is printed over counts only as the last of its epoch.
    std::optional<std::pair<LineReading, double>> m_redrawn;
};

} // namespace ty
