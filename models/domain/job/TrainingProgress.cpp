#include "models/domain/job/TrainingProgress.h"

#include "models/core/Text.h"

#include <cmath>

namespace ty {

QString TrainingProgress::positionText() const
{
    const auto outOf = [](std::optional<qint64> total) { return total ? '/' + QString::number(*total) : QString(); };
    if (epoch)
        return Tr::tr("Epoch %1").arg(QString::number(std::round(*epoch * 100) / 100, 'g', 10) + outOf(epochs));
    return step ? Tr::tr("Step %1").arg(QString::number(*step) + outOf(steps)) : QString();
}

QString TrainingProgress::timeLeftText(Time at) const
{
    if (!endsAt || *endsAt - at < std::chrono::seconds(1))
        return {};
    const auto minutes = std::chrono::round<std::chrono::minutes>(*endsAt - at).count();
    return Tr::tr("%1 left").arg(minutes >= 2 && minutes < 60 ? Tr::tr("%1 min").arg(minutes)
                                                              : formatDuration(*endsAt - at));
}

QString TrainingProgress::lossText() const
{
    if (lossTag.isEmpty())
        return {};
    return loss ? formatFigure(*loss) : "NaN";
}

void Pace::note(double fraction, double time)
{
    // The start is slow, with its warm-up, so the pace counts from the first progress.
    if (!m_first || m_first->first == 0 || fraction < m_first->first)
        m_first = {fraction, time};
    if (fraction != m_last.first)
        m_last = {fraction, time};
}

std::optional<Time> Pace::end(const Pauses& pauses) const
{
    if (!m_first || !(m_last.first > m_first->first))
        return std::nullopt;
    double worked = m_last.second - m_first->second;
    double pausedSince = 0;
    for (const auto& [begin, end] : pauses) {
        const double from = static_cast<double>(toEpochMs(begin)) / 1000;
        const double to = static_cast<double>(toEpochMs(end)) / 1000;
        worked -= std::max(0.0, std::min(to, m_last.second) - std::max(from, m_first->second));
        pausedSince += std::max(0.0, to - std::max(from, m_last.second));
    }
    if (!(worked >= 1))
        return std::nullopt;
    const double left = (1 - m_last.first) * worked / (m_last.first - m_first->first) + pausedSince;
    return left >= 0 && left < 1e8 && std::abs(m_last.second) < 1e11
               ? std::optional(fromEpochMs(std::llround(m_last.second + left) * 1000))
               : std::nullopt;
}

QString formatFigure(double value)
{
    if (std::isnan(value))
        return "NaN";
    if (std::isinf(value))
        return value > 0 ? "∞" : "-∞";
    return std::abs(value) >= 1e4 && std::abs(value) < 1e7 ? QString::number(value, 'f', 0)
                                                           : QString::number(value, 'g', 4);
}

} // namespace ty
