#include "models/results/LogCurves.h"

#include "models/core/Text.h"
#include "models/results/MetricNames.h"

#include <cmath>

namespace ty {
namespace {

constexpr size_t longestLine = 4096;
constexpr size_t mostSeries = 200;

void dropEscapes(std::string& line)
{
    size_t kept = 0;
    for (size_t i = 0; i < line.size(); ++i) {
        if (line[i] != '\x1b') {
            line[kept++] = line[i];
            continue;
        }
        ++i;
        if (i < line.size() && line[i] == '[')
            i = std::find_if(line.begin() + static_cast<qsizetype>(i) + 1, line.end(),
                             [](char c) { return c >= '@' && c <= '~'; })
                - line.begin();
    }
    line.resize(kept);
}

} // namespace

void LogCurves::take(std::string_view bytes, double time)
{
    while (!bytes.empty()) {
        if (std::exchange(m_endedWithReturn, false))
            endLine(bytes.front() != '\n');
        m_time = time;
        const size_t length =
            std::ranges::find_if(bytes, [](char c) { return c == '\n' || c == '\r' || c == '\b'; }) - bytes.begin();
        m_isTooLong |= m_line.size() + length > longestLine;
        if (!m_isTooLong)
            m_line.append(bytes.substr(0, length));
        if (length == bytes.size())
            return;
        if (bytes[length] == '\r')
            m_endedWithReturn = true;
        else
            endLine(bytes[length] != '\n');
        bytes.remove_prefix(length + 1);
    }
}

void LogCurves::finish()
{
    m_endedWithReturn = false;
    endLine(false);
    takeLine({}, false);
    releaseHeld();
    m_isFinished = true;
}

void LogCurves::endLine(bool isRedrawn)
{
    if (!std::exchange(m_isTooLong, false) && !m_line.empty()) {
        dropEscapes(m_line);
        takeLine(std::string_view(m_line).substr(0, m_line.find_last_not_of(' ') + 1), isRedrawn);
    }
    m_line.clear();
}

void LogCurves::takeLine(std::string_view line, bool isRedrawn)
{
    if ((line.empty() && isRedrawn) || line.starts_with("[environment] "))
        return;
    m_lines += line.empty() ? 0 : 1;
    // A traceback quotes the code, which may say `loss = 0.0`.
    m_isInTraceback = line.starts_with("  File \"") || (m_isInTraceback && line.starts_with("  "));
    bool isAskedFor = false;
    for (const CurvePattern& pattern : std::as_const(m_patterns)) {
        if (const std::optional<LineReading> reading = pattern.read(line)) {
            addFigures(*reading, reading->step, m_time, true);
            isAskedFor = true;
        }
    }
    if (m_table.take(line))
        return;
    if (const std::optional<LineReading> table = m_table.end())
        takeReading(*table, false);
    LineReading reading = m_isInTraceback || line.find_first_of("=: \t") == std::string_view::npos
                              ? LineReading{}
                              : LineReading::of(line);
    if (isAskedFor)
        std::erase_if(reading.figures, [this](const LineReading::Figure& figure) {
            return m_series.contains(figure.name) && m_series[figure.name].isAskedFor;
        });
    if (!line.starts_with(' '))
        m_heading = reading.form == LineReading::Form::Plain && reading.figures.empty() && !reading.epoch
                        ? reading
                        : LineReading{};
    else if (!reading.step && !reading.epoch && !reading.figures.empty())
        std::tie(reading.step, reading.steps) = std::tie(m_heading.step, m_heading.steps);
    takeReading(withCounter(std::move(reading), line, isRedrawn), isRedrawn);
}

/// Some bars print their figures, go back, and print a bare `10/391` in their middle.
LineReading LogCurves::withCounter(LineReading reading, std::string_view line, bool isRedrawn)
{
    if (std::optional<LineReading> bar = std::exchange(m_uncounted, std::nullopt)) {
        const std::vector<std::string_view> parts = readers::split(readers::trimmed(line), '/');
        bar->step = readers::asStep(readers::numberIn(parts.front()));
        bar->steps = readers::asStep(readers::numberIn(parts.back()));
        if (parts.size() == 2 && bar->step >= 0 && bar->step <= bar->steps) {
            bar->form = LineReading::Form::Tqdm;
            return *bar;
        }
        bar->step = bar->steps = std::nullopt;
        takeReading(*bar, true);
    }
    if (!isRedrawn || reading.figures.empty() || reading.step || reading.epoch
        || line.find('>') == std::string_view::npos)
        return reading;
    m_uncounted = std::move(reading);
    return {};
}

void LogCurves::takeReading(const LineReading& line, bool isRedrawn)
{
    using enum LineReading::Form;
    if (line.form == Dictionary)
        releaseHeld();
    const std::optional<qint64> step = m_position.take(line, m_time);
    if (m_position.wasMainLine())
        releaseHeld();
    if (line.figures.empty() || step == -1)
        return;
    if (line.epoch && !step) {
        if (const auto before = std::exchange(m_redrawn, std::nullopt); before && before->first.epoch != line.epoch)
            addFigures(before->first, std::nullopt, before->second);
        if (isRedrawn) {
            m_redrawn = {line, m_time};
            return;
        }
    }
    if (m_position.wasSecondBar()) {
        takeSecondBar(line);
        return;
    }
    if (line.isEvaluation && line.steps && m_position.mainStep() && !m_position.countsTraining(line.steps)) {
        takeEvaluationBatch(line);
        return;
    }
    const bool followsTraining = line.form == Caffe || (line.isEvaluation && !step && !line.epoch);
    if (line.form == Dictionary && !step && m_position.mainStep())
        m_held = {line, m_time};
    else
        addFigures(line, followsTraining ? m_position.mainStep() : step, m_time);
}

/// Each of its figures replaces the last, so what it shows at its end stays.
void LogCurves::takeSecondBar(LineReading line)
{
    for (LineReading::Figure& figure : line.figures) {
        const auto known = m_series.find(figure.name);
        if (known != m_series.end() && known->second.axis == Axis::Step && !line.isEvaluation)
            figure.name += " (second bar)";
    }
    addFigures(line, m_position.mainStep(), m_time);
}

/// One batch is not the result. A running mean ends as that, and so does what only the last batch has.
void LogCurves::takeEvaluationBatch(LineReading line)
{
    for (LineReading::Figure& figure : std::exchange(line.figures, {})) {
        if (line.step < line.steps && m_batchFigures.size() < mostSeries)
            m_batchFigures.insert(figure.name);
        const bool isAtEnd = line.step >= line.steps.value_or(0) - 1; // Some count from 0.
        if ((figure.mean && isAtEnd) || !m_batchFigures.contains(figure.name))
            line.figures.push_back({std::move(figure.name), figure.mean.value_or(figure.value)});
    }
    addFigures(line, m_position.mainStep(), m_time);
}

void LogCurves::releaseHeld()
{
    if (const auto held = std::exchange(m_held, std::nullopt))
        addFigures(held->first, m_position.mainStep(), held->second);
}

LogCurves::Series* LogCurves::seriesFor(const std::string& name, Axis axis, bool isAskedFor)
{
    auto found = m_series.find(name);
    if (found != m_series.end() && found->second.axis == Axis::Count && axis != Axis::Count
        && found->second.segment.points.size() == 1)
        found->second = {
            {found->second.segment.tag}, axis, isAskedFor}; // A lone figure before the training has no place.
    // A figure for each epoch cannot share an axis with one for each step.
    const bool clashes = found != m_series.end() && (found->second.axis == Axis::Step) != (axis == Axis::Step);
    const std::string key = !clashes ? name : name + (axis == Axis::Step ? " (step)" : " (epoch)");
    if (clashes && axis == Axis::Count)
        return nullptr;
    if (found = m_series.find(key); found == m_series.end() && m_series.size() < mostSeries)
        found = m_series.emplace(key, Series{{fromUtf8(key)}, axis, isAskedFor}).first;
    return found == m_series.end() ? nullptr : &found->second;
}

void LogCurves::addFigures(const LineReading& line, std::optional<qint64> step, double time, bool isAskedFor)
{
    const bool hasEpoch =
        line.epoch && *line.epoch == std::floor(*line.epoch) && line.form != LineReading::Form::Dictionary;
    Axis axis = Axis::Count;
    if (step)
        axis = Axis::Step;
    else if (hasEpoch)
        axis = Axis::Epoch;
    for (const LineReading::Figure& figure : line.figures) {
        Series* series = seriesFor(figure.name, axis, isAskedFor);
        if (!series || (series->axis == Axis::Epoch && axis == Axis::Count))
            continue;
        // Keras's evaluate() prints the same names as fit(), over another number of batches.
        if (line.form == LineReading::Form::Keras && series->barTotal && series->barTotal != line.steps)
            continue;
        series->barTotal = line.steps;
        Segment& segment = series->segment;
        if (series->axis == Axis::Epoch && !segment.points.isEmpty()
            && *line.epoch <= static_cast<double>(segment.points.constLast().step)) {
            series->axis = Axis::Count; // It is printed several times in an epoch.
            for (qint64 number = 0; CurvePoint & point : segment.points)
                point.step = ++number;
            segment.changedFrom = 0;
        }
        qint64 x = 0;
        if (series->axis == Axis::Step)
            x = *step;
        else if (series->axis == Axis::Epoch)
            x = std::llround(*line.epoch);
        else
            x = segment.points.size() + 1;
        segment.add({x, time, figure.value});
        series->line = m_lines;
        if (series->axis != Axis::Count && !line.isEvaluation)
            m_lastPlacedLine = m_lines;
    }
}

QList<CurveMerger::Part> LogCurves::parts(const QString& run)
{
    QList<CurveMerger::Part> parts;
    for (auto& [name, series] : m_series) {
        if (series.isAskedFor || series.axis != Axis::Count || series.segment.points.size() > 1)
            parts << CurveMerger::Part{run, series.segment.tag, &series.segment, CurveSource::Log,
                                       0,   series.isAskedFor};
    }
    return parts;
}

/// One figure with no step may be anything, unless its name or its place at the very end says that it is a result.
QMap<QString, double> LogCurves::finalValues() const
{
    constexpr qint64 lastLines = 5;
    QMap<QString, double> values;
    for (const auto& [name, series] : m_series) {
        const Segment& segment = series.segment;
        const bool isResult = isHeldOut(segment.tag) || (m_isFinished && series.line + lastLines > m_lines);
        if (series.axis == Axis::Count && segment.points.size() == 1 && !series.isAskedFor && isResult
            && series.line >= m_lastPlacedLine && metricKindOf(segment.tag) != MetricKind::Rate)
            values[segment.tag] = segment.points.first().value;
    }
    return values;
}

} // namespace ty
