#include "models/readers/Table.h"

#include "models/readers/Words.h"

#include <algorithm>
#include <array>
#include <utility>

namespace ty::readers {

const Table::Column& Table::columnOf(const std::string& name)
{
    using enum Column::Role;
    if (const auto known = m_columns.find(name); known != m_columns.end())
        return known->second;
    static constexpr std::array<std::string_view, 15> steps{
        "global_step", "num_updates", "total_timesteps", "step", "_step", "iteration", "iter", "iters",
        "timesteps",   "steps",       "update",          "it",   "batch", "episode",   "round"};
    std::string lower = inLowerCase(name);
    std::ranges::replace(lower, ' ', '_');
    const std::string_view word = fileNameOf(lower);
    const MetricKind kind = meaningOf(lower).kind;

    Column column{.rank = static_cast<size_t>(std::ranges::find(steps, word) - steps.begin())};
    if (column.rank < steps.size())
        column.role = Step;
    else if (word == "epoch")
        column.role = Epoch;
    else if (isOneOf(lower, {"time", "timestamp", "_timestamp", "wall_time", "walltime"}))
        column.role = Time;
    else if (isOneOf(lower, {"split", "phase", "mode", "stage", "set", "subset", "model", "run", "fold", "seed"}))
        column.role = Group;
    else if (isOneOf(lower, {"tag", "metric", "name", "key"}))
        column.role = Tag;
    else if (lower == "value")
        column.role = Value;
    else if (isOneOf(lower, {"id",         "uid",        "path",   "file",     "filename",   "image",  "text",
                             "label",      "labels",     "target", "pred",     "y",          "y_true", "y_pred",
                             "prompt",     "input",      "output", "question", "answer",     "sample", "response",
                             "prediction", "completion", "obs",    "action",   "observation"})
             || (lower.ends_with("_id") && lower != "run_id"))
        column.role = Sample;
    else if (lower.empty() || lower.starts_with('_') || lower == "index")
        column.role = Ignored;
    else if (kind == MetricKind::Certain || kind == MetricKind::Likely)
        column = {Metric, kind == MetricKind::Certain};
    return m_columns[name] = column;
}

Table::Place Table::placeOf(const Row& row)
{
    using enum Column::Role;
    constexpr double year2001 = 1e9;
    Place place;
    size_t stepRank = std::string::npos;
    for (const auto& [name, text] : row) {
        const Column& column = columnOf(name);
        if (column.role == Step && column.rank < stepRank && asStep(numberIn(text))) {
            place.step = asStep(numberIn(text));
            stepRank = column.rank;
        } else if (column.role == Epoch) {
            place.epoch = numberIn(text);
        } else if (column.role == Time && numberIn(text) > year2001 && numberIn(text) < 10 * year2001) {
            place.time = numberIn(text);
        } else if (column.role == Group && !text.empty()) {
            place.group += (numberIn(text) ? name + text : text) + '/';
        } else if (column.role == Tag) {
            place.tag = text;
        }
    }
    return place;
}

/// A step and a metric's name are enough, and so is either of them in a file with a name such as `history.csv`.
bool Table::holdsMetrics(const Row& row, const Place& place, const std::string& fileName)
{
    using enum Column::Role;
    bool hasMetric = false;
    bool hasFigure = false;
    bool hasOnlyMetrics = true;
    for (const auto& [name, text] : row) {
        const Column& column = columnOf(name);
        if (column.role == Sample)
            return false;
        const bool isNumber = numberIn(text).has_value();
        hasMetric |= isNumber && column.isCertain;
        hasMetric |= column.role == Value && meaningOf(inLowerCase(place.tag)).kind == MetricKind::Certain;
        hasFigure |= isNumber && (column.role == Figure || column.role == Metric || column.role == Value);
        hasOnlyMetrics &= column.role == Metric || column.role == Ignored || column.role == Time
                          || isOneOf(name, {"lr", "learning_rate"});
    }
    if (place.step || place.epoch)
        return hasMetric || (hasFigure && (isNamedLikeMetrics(fileName) || m_source == CurveSource::TrainerState));
    // The rows of a `results.csv` are often those of different models.
    const bool isHistory = fileName.find("hist") != std::string::npos || fileName.find("lo") != std::string::npos;
    return hasMetric && hasOnlyMetrics && isHistory && isNamedLikeMetrics(fileName);
}

Findings& Table::findingsIn(FindingsOfFile& findings) const
{
    const std::string& folder = findings.folder();
    const std::string_view name = fileNameOf(findings.path());
    const std::string stem(name.substr(0, name.rfind('.')));
    if (fileNameOf(folder).starts_with("checkpoint-")) // Each has all that came before it.
        return findings.of(m_source, folderOf(folder));
    if (isOneOf(stem, {"metrics", "results", "summary", "progress", "log", "history", "scalars", "trainer_state"}))
        return findings.of(m_source, folder);
    return findings.of(m_source, folder == "." ? stem : folder + '/' + stem);
}

bool Table::take(const Row& row, const OpenFile& file, FindingsOfFile& findings)
{
    using enum Column::Role;
    constexpr int mostOtherRows = 20;
    constexpr size_t mostSeries = 1000;
    Place place = placeOf(row);
    if (!hasCurves() && !holdsMetrics(row, place, inLowerCase(fileNameOf(findings.path()))))
        return ++m_otherRows < mostOtherRows;

    // An evaluation's row may count its own batches. It belongs where the training has got to.
    if (place.group.starts_with("val") && m_training && place.epoch == m_training->first
        && place.step < m_training->second && place.step)
        place.step = m_training->second;
    Findings& found = findingsIn(findings);
    for (const auto& [name, text] : row) {
        const Column::Role role = columnOf(name).role;
        const std::optional<double> value = numberIn(text);
        const bool isCurve = role == Figure || role == Metric || role == Value || (role == Epoch && place.step);
        if (!value || !isCurve)
            continue;
        const std::string tag = place.group + (role == Value && !place.tag.empty() ? place.tag : name);
        if (m_series.size() >= mostSeries && !m_series.contains(tag))
            continue;
        std::vector<CurvePoint>& points = found.curve(tag);
        add(m_series[tag], place, {0, place.time.value_or(file.modifiedAt), *value}, points);
        if (place.group.starts_with("train") && place.epoch && place.step)
            m_training = {*place.epoch, points.back().step};
    }
    return true;
}

void Table::add(Series& series, const Place& place, CurvePoint point, std::vector<CurvePoint>& points)
{
    const std::optional<long long> epoch = asStep(place.epoch);
    const bool isFirst = series.rows++ == 0;
    const std::optional<double> lastEpoch = std::exchange(series.lastEpoch, place.epoch);
    if (place.step) {
        if (!isFirst && *place.step <= series.lastStep && place.epoch > lastEpoch)
            series.base = std::min(series.base + series.lastStep + (*place.step == 0 ? 1 : 0), 1LL << 60);
        series.lastStep = *place.step;
        point.step = series.base + *place.step;
    } else if (epoch && !series.countsRows && (isFirst || place.epoch != lastEpoch)) {
        point.step = *epoch;
        series.byEpoch.push_back(point);
    } else {
        series.countsRows = true;
        long long number = 0;
        for (const CurvePoint& earlier : std::exchange(series.byEpoch, {}))
            points.push_back({number++, earlier.wallTime, earlier.value});
        point.step = series.rows - 1;
    }
    points.push_back(point);
}

void Table::takeFinalValues(const Row& row, FindingsOfFile& findings)
{
    const auto isSample = [this](const auto& cell) { return columnOf(cell.first).role == Column::Role::Sample; };
    if (!isNamedLikeMetrics(inLowerCase(fileNameOf(findings.path()))) || std::ranges::any_of(row, isSample))
        return;
    for (const auto& [name, text] : row) {
        if (const std::optional<double> value = numberIn(text); value && columnOf(name).role == Column::Role::Metric)
            findingsIn(findings).finalValues[name] = *value;
    }
}

} // namespace ty::readers
