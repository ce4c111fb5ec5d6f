#pragma once

#include "models/core/Units.h"

namespace ty {

/// Estimates the end from the first and the last that is known of a run. Times are seconds since 1970.
class Pace {
public:
    using Pauses = QList<std::pair<Time, Time>>;

    void note(double fraction, double time);
    std::optional<Time> end(const Pauses& pauses = {}) const;
    bool operator==(const Pace&) const = default;

private:
    std::optional<std::pair<double, double>> m_first;
    std::pair<double, double> m_last;
};

/// How far a training is, by what it has logged.
struct TrainingProgress {
    static constexpr qsizetype sparklinePoints = 32;

    std::optional<double> epoch;
    std::optional<qint64> epochs;
    std::optional<qint64> step;
    std::optional<qint64> steps;
    std::optional<double> fraction;
    std::optional<Time> endsAt;
    QString lossTag;
    std::optional<double> loss; ///< The last value. With a tag and without this, that is not finite.
    QList<float> losses;        ///< Means along the curve, for a sparkline. Infinity stands for all that is not finite.
    qint64 points = 0;          ///< Of all curves.
    qint64 epochsDone = 0;
    QString resultTag;
    std::optional<double> result; ///< The last value of its most telling metric.
    Pace pace;                    ///< What `endsAt` comes from. It is neither stored nor sent.

    /// "Epoch 3/10", "Step 1,200", or nothing.
    QString positionText() const;
    /// "4 min left", or nothing.
    QString timeLeftText(Time at) const;
    QString lossText() const;
    bool operator==(const TrainingProgress&) const = default;
};

/// Four digits, and NaN or ∞ as such.
QString formatFigure(double value);

} // namespace ty
