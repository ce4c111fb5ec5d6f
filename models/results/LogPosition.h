#pragma once

#include "models/domain/job/TrainingProgress.h"
#include "models/results/LineReading.h"

#include <map>

namespace ty {

/// Follows the epochs and the counters in a log, for the step of each line and for how far the training is.
class LogPosition {
public:
    /// `epochs` is what the command says, for a log that does not.
    explicit LogPosition(std::optional<qint64> epochs) : m_epochs(epochs) {}

    /// Gives the line's step, counted through all epochs. Nothing if it has none, and -1 if that is out of order.
    std::optional<qint64> take(const LineReading& line, double time);
    /// The last step of the training's own counter, and whether the line that was just taken gave it.
    std::optional<qint64> mainStep() const
    {
        return m_main ? std::optional(m_main->base + m_main->last) : std::nullopt;
    }
    bool countsTraining(std::optional<qint64> steps) const { return m_main && m_main->total == steps; }
    bool wasMainLine() const { return m_wasMainLine; }
    /// Whether that line was of a second bar, which runs between the rounds of the training's own.
    bool wasSecondBar() const { return m_wasSecondBar; }
    TrainingProgress progress() const;

private:
    struct Counter {
        qint64 base = 0;
        qint64 first = 0;
        qint64 last = 0;
        qint64 total = 0;
        double epoch = -1;
        int rounds = 0;
        bool spansEpochs = false;
        bool hasFigures = false;
    };

    bool isSecondBar(const LineReading& line) const;
    bool advance(Counter& counter, const LineReading& line) const;
    void takeEpoch(const LineReading& line);
    std::optional<double> fraction() const;

    std::map<std::pair<qint64, bool>, Counter> m_counters; ///< By their total, and whether they count an evaluation.
    Counter* m_main = nullptr;
    bool m_wasMainLine = false;
    bool m_wasSecondBar = false;
    bool m_isRunningAgain = false; ///< A second bar looks just like the main one.
    std::optional<double> m_epoch;
    std::optional<double> m_fineEpoch; ///< Hugging Face's, which has a fraction.
    std::optional<qint64> m_epochs;
    std::optional<qint64> m_plannedSteps;
    double m_firstEpoch = 1;
    double m_partOfEpoch = 0;
    Pace m_pace;
};

} // namespace ty
