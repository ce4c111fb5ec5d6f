#pragma once

#include "models/results/CurveSet.h"

#include <cmath>
#include <span>
#include <vector>

namespace ty {

/// Of the finite values in a stretch.
struct Extremes {
    double low = HUGE_VAL;
    double high = -HUGE_VAL;
    double lowestPositive = HUGE_VAL;
    bool hasNonFinite = false;

    void add(double value);
    void add(const Extremes& other);
    bool isEmpty() const { return low > high; }
};

/// Values whose extremes over any stretch are found without reading them all.
class Trace {
public:
    const std::vector<double>& values() const { return m_values; }
    Extremes over(size_t begin, size_t end) const;
    /// Keeps the first `from` values, and takes the rest from `valueAt`, which is called in order.
    template <class Source>
    void rewrite(size_t from, size_t size, Source valueAt)
    {
        m_values.resize(size);
        for (size_t i = from; i < size; ++i)
            m_values[i] = valueAt(i);
        summarize(from);
    }

private:
    void summarize(size_t from);

    std::vector<double> m_values;
    std::vector<Extremes> m_blocks; ///< Of each whole block of values.
    std::vector<Extremes> m_groups; ///< Of each whole group of blocks.
};

enum class PlotAxis { Step, Time };

/// A curve, ready to be drawn at any zoom.
class PlotLine {
public:
    /// The points before `changedFrom` are as they were.
    void setPoints(const QList<CurvePoint>& points, qsizetype changedFrom);
    /// From 0 for none, up to just below 1.
    void setSmoothing(double weight);

    size_t size() const { return m_steps.size(); }
    /// They never fall. Times are seconds since the first point.
    std::span<const double> places(PlotAxis axis) const { return axis == PlotAxis::Step ? m_steps : m_times; }
    double startedAt() const { return m_startedAt; }
    const Trace& raw() const { return m_raw; }
    bool isSmoothed() const { return m_weight > 0; }
    /// A running mean as TensorBoard's. It is worked out when it is first needed.
    const Trace& smoothed() const;

private:
    std::vector<double> m_steps;
    std::vector<double> m_times;
    Trace m_raw;
    double m_startedAt = 0;
    double m_weight = 0;
    mutable Trace m_smoothed;
    mutable size_t m_smoothedCount = 0;
};

} // namespace ty
