#include "models/results/LogPosition.h"

#include <cmath>

namespace ty {

std::optional<qint64> LogPosition::take(const LineReading& line, double time)
{
    using enum LineReading::Form;
    constexpr size_t mostCounters = 1000;
    m_wasMainLine = false;
    if (line.form == Caffe && line.steps)
        m_plannedSteps = line.steps;
    m_wasSecondBar = isSecondBar(line);
    if (m_wasSecondBar) {
        m_isRunningAgain = line.steps == m_main->total && !line.isEvaluation;
        return mainStep();
    }
    // Prose speaks of steps and epochs too.
    const bool isReport = line.form != Plain || !line.figures.empty();
    if (line.epoch
        && (isReport || line.epochs || *line.epoch == m_epoch.value_or(0) + 1 || (*line.epoch == 0 && !m_epoch)))
        takeEpoch(line);

    std::optional<qint64> step;
    const std::pair key(line.steps.value_or(line.form == Caffe ? m_plannedSteps.value_or(0) : 0), line.isEvaluation);
    if (line.step && (isReport || (line.steps && line.epoch))
        && (m_counters.size() < mostCounters || m_counters.contains(key))) {
        const auto [entry, isNew] =
            m_counters.try_emplace(key, Counter{0, *line.step, *line.step, key.first, m_epoch.value_or(-1)});
        Counter& counter = entry->second;
        if (isNew && m_epoch
            && (line.form == Keras
                || (line.form == Tqdm && line.epoch && line.epochs != line.steps && *line.step <= 1)))
            counter.base = std::llround(std::clamp((*m_epoch - m_firstEpoch) * static_cast<double>(counter.total), 0.0,
                                                   1e15)); // It has resumed.
        if (m_main && m_main != &counter && m_main->hasFigures && m_main->total > 0 && line.form == Tqdm
            && !line.isEvaluation && line.epoch > m_main->epoch) { // This epoch has another length than the last.
            counter = {m_main->base + m_main->last, *line.step, *line.step, key.first, *line.epoch,
                       m_main->rounds + 1,          false,      true};
            m_main = &counter;
        }
        step = isNew || advance(counter, line) ? counter.base + counter.last : -1;
        counter.hasFigures |= !line.figures.empty();
        const bool isFree = !m_main || (!m_main->hasFigures && (counter.hasFigures || m_main->last >= m_main->total))
                            || (m_main->total == 0 && counter.total > 0 && counter.hasFigures);
        if (isFree && !line.isEvaluation)
            m_main = &counter;
        m_wasMainLine = m_main == &counter;
        m_isRunningAgain &= !m_wasMainLine;
        if (m_wasMainLine && counter.total > 0)
            m_partOfEpoch = static_cast<double>(counter.last) / static_cast<double>(counter.total);
    }
    if (const std::optional<double> done = line.epoch || step ? fraction() : std::nullopt)
        m_pace.note(*done, time);
    return step;
}

/// It says that it evaluates, or has another length, or starts again within the epoch.
bool LogPosition::isSecondBar(const LineReading& line) const
{
    if (line.form != LineReading::Form::Tqdm || !m_main || !m_main->hasFigures || m_main->total == 0)
        return false;
    if (line.isEvaluation)
        return true;
    if (line.epoch > m_main->epoch)
        return false;
    if (line.steps != m_main->total)
        return true;
    return line.epoch == m_main->epoch && (m_isRunningAgain || line.step < m_main->last);
}

void LogPosition::takeEpoch(const LineReading& line)
{
    if (line.form == LineReading::Form::Dictionary) {
        m_fineEpoch = line.epoch;
        if (m_main && !line.figures.empty())
            m_main->spansEpochs = m_main->hasFigures = true;
        return;
    }
    if (line.epoch != m_epoch)
        m_partOfEpoch = 0;
    m_epoch = line.epoch;
    m_firstEpoch = std::min(m_firstEpoch, std::floor(*line.epoch));
    m_epochs = line.epochs > 0 ? line.epochs : m_epochs;
    if (!line.step && (line.percent || !line.figures.empty()))
        m_partOfEpoch = line.percent.value_or(100) / 100;
}

/// A counter that starts over has begun another epoch. One that only falls back is a slower process's.
bool LogPosition::advance(Counter& counter, const LineReading& line) const
{
    const qint64 step = *line.step;
    const bool isNewEpoch = std::exchange(counter.epoch, m_epoch.value_or(-1)) != counter.epoch;
    const bool repeats =
        step == counter.last && step == counter.first && isNewEpoch && line.form != LineReading::Form::Tqdm;
    if (repeats || (step < counter.last && (isNewEpoch || step <= std::max<qint64>(counter.first, 1)))) {
        const qint64 gap =
            step == 0 && line.form != LineReading::Form::Tqdm && line.form != LineReading::Form::Keras ? 1 : 0;
        counter.base = std::min<qint64>(counter.base + std::max(counter.total, counter.last + gap), 1LL << 60);
        ++counter.rounds;
        counter.spansEpochs = false;
    } else if (step < counter.last) {
        return false;
    } else if (isNewEpoch && counter.rounds == 0) {
        counter.spansEpochs = true;
    }
    counter.last = step;
    return true;
}

std::optional<double> LogPosition::fraction() const
{
    const double epochs = static_cast<double>(m_epochs.value_or(0));
    const bool hasCounter = m_main && m_main->total > 0;
    const double part = hasCounter ? static_cast<double>(m_main->last) / static_cast<double>(m_main->total) : 0;
    if (hasCounter && m_main->rounds == 0 && (m_main->spansEpochs || !m_epoch || m_epochs == m_main->total))
        return std::min(1.0, part);
    if (epochs > 0 && (m_epoch || m_fineEpoch || hasCounter)) {
        double done = 0;
        if (m_epoch)
            done = *m_epoch - m_firstEpoch + m_partOfEpoch;
        else if (m_fineEpoch)
            done = *m_fineEpoch;
        else
            done = m_main->rounds + part;
        return std::clamp(done / epochs, 0.0, 1.0);
    }
    return std::nullopt;
}

TrainingProgress LogPosition::progress() const
{
    TrainingProgress progress{.fraction = fraction()};
    if (m_epoch) {
        progress.epoch = *m_epoch + 1 - m_firstEpoch;
        // Some count from `0/9` to `9/9`.
        progress.epochs = m_epochs && *progress.epoch == static_cast<double>(*m_epochs + 1) ? *m_epochs + 1 : m_epochs;
    } else if (m_main) {
        progress.step = m_main->last;
        progress.steps = m_main->total > 0 ? std::optional(m_main->total) : std::nullopt;
    } else if (m_fineEpoch) {
        progress.epoch = m_fineEpoch;
        progress.epochs = m_epochs;
    }
    const double done = m_epoch ? *m_epoch - m_firstEpoch + m_partOfEpoch : m_fineEpoch.value_or(0);
    progress.epochsDone = static_cast<qint64>(std::clamp(done + 1e-6, 0.0, 1e15));
    progress.pace = progress.fraction ? m_pace : Pace();
    progress.endsAt = progress.pace.end();
    return progress;
}

} // namespace ty
