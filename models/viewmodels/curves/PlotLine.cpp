#include "models/viewmodels/curves/PlotLine.h"

#include <algorithm>

namespace ty {
namespace {

constexpr size_t traceBlock = 32;
constexpr size_t traceGroup = traceBlock * traceBlock;

} // namespace

void Extremes::add(double value)
{
    if (!std::isfinite(value)) {
        hasNonFinite = true;
        return;
    }
    low = std::min(low, value);
    high = std::max(high, value);
    lowestPositive = value > 0 ? std::min(lowestPositive, value) : lowestPositive;
}

void Extremes::add(const Extremes& other)
{
    low = std::min(low, other.low);
    high = std::max(high, other.high);
    lowestPositive = std::min(lowestPositive, other.lowestPositive);
    hasNonFinite |= other.hasNonFinite;
}

Extremes Trace::over(size_t begin, size_t end) const
{
    Extremes extremes;
    while (begin < end) {
        if (begin % traceGroup == 0 && begin + traceGroup <= end) {
            extremes.add(m_groups[begin / traceGroup]);
            begin += traceGroup;
        } else if (begin % traceBlock == 0 && begin + traceBlock <= end) {
            extremes.add(m_blocks[begin / traceBlock]);
            begin += traceBlock;
        } else {
            extremes.add(m_values[begin++]);
        }
    }
    return extremes;
}

void Trace::summarize(size_t from)
{
    m_blocks.resize(from / traceBlock);
    m_blocks.resize(m_values.size() / traceBlock);
    for (size_t i = from / traceBlock * traceBlock; i < m_blocks.size() * traceBlock; ++i)
        m_blocks[i / traceBlock].add(m_values[i]);

    m_groups.resize(from / traceGroup);
    m_groups.resize(m_values.size() / traceGroup);
    for (size_t i = from / traceGroup * traceBlock; i < m_groups.size() * traceBlock; ++i)
        m_groups[i / traceBlock].add(m_blocks[i]);
}

void PlotLine::setPoints(const QList<CurvePoint>& points, qsizetype changedFrom)
{
    const size_t from = std::min({static_cast<size_t>(changedFrom), size(), static_cast<size_t>(points.size())});
    const CurvePoint* point = points.constData();
    m_startedAt = points.value(0).wallTime;
    m_steps.resize(points.size());
    m_times.resize(points.size());
    for (size_t i = from; i < size(); ++i) {
        m_steps[i] = static_cast<double>(point[i].step);
        m_times[i] = i == 0 ? 0 : std::clamp(point[i].wallTime - point[0].wallTime, m_times[i - 1], 1e12);
    }
    m_raw.rewrite(from, size(), [point](size_t i) { return point[i].value; });
    m_smoothedCount = std::min(m_smoothedCount, from);
}

void PlotLine::setSmoothing(double weight)
{
    m_smoothedCount = std::exchange(m_weight, weight) == weight ? m_smoothedCount : 0;
}

const Trace& PlotLine::smoothed() const
{
    if (!isSmoothed())
        return m_raw;
    // To go on from an earlier mean needs it to be finite, and its weight to have settled.
    const bool goesOn = m_smoothedCount > 50'000 && std::isfinite(m_smoothed.values()[m_smoothedCount - 1]);
    if (m_smoothedCount == size() && m_smoothed.values().size() == size())
        return m_smoothed;
    double mean = goesOn ? m_smoothed.values()[m_smoothedCount - 1] : 0;
    double share = goesOn ? 1 : 0;
    m_smoothed.rewrite(goesOn ? m_smoothedCount : 0, size(), [&](size_t i) {
        const double value = m_raw.values()[i];
        if (!std::isfinite(value))
            return value;
        share = share * m_weight + (1 - m_weight);
        return mean += (value - mean) * (1 - m_weight) / share;
    });
    m_smoothedCount = size();
    return m_smoothed;
}

} // namespace ty
