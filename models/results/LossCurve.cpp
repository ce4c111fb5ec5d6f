#include "models/results/LossCurve.h"

#include "models/core/Text.h"
#include "models/results/MetricNames.h"

#include <QRegularExpression>

#include <cmath>
#include <ranges>

namespace ty {
namespace {

using Merged = CurveMerger::Merged;
using MergedEntry = std::pair<const CurveMerger::Key, Merged>;

const MergedEntry* trainingLossOf(const CurveMerger& merger, double since)
{
    const auto rank = [since](const MergedEntry& entry) {
        const auto& [run, tag] = entry.first;
        return std::tuple(entry.second.at(entry.second.size() - 1).wallTime >= since,
                          !isHeldOut(tag) && !isHeldOut(run.section('/', -1)), entry.second.size(),
                          tag.contains("total", Qt::CaseInsensitive), -tag.size());
    };
    const MergedEntry* best = nullptr;
    for (const MergedEntry& entry : merger.curves()) {
        const QString& tag = entry.first.second;
        if (tag.contains("loss", Qt::CaseInsensitive) && metricKindOf(tag) == MetricKind::Certain
            && (!best || rank(entry) > rank(*best)))
            best = &entry;
    }
    return best;
}

qsizetype firstSince(const Merged& curve, double since)
{
    const auto places = std::views::iota(0, static_cast<int>(curve.size()));
    return std::ranges::partition_point(places, [&](int i) { return curve.at(i).wallTime < since; }) - places.begin();
}

QList<float> sparklineOf(const Merged& curve)
{
    constexpr qsizetype samples = 16;
    const qsizetype count = std::min(TrainingProgress::sparklinePoints, curve.size());
    QList<float> line;
    for (qsizetype i = 0; i < count; ++i) {
        const qsizetype begin = curve.size() * i / count;
        const qsizetype length = curve.size() * (i + 1) / count - begin;
        const qsizetype taken = std::min(length, samples);
        double mean = 0;
        for (qsizetype k = 1; k <= taken; ++k)
            mean += curve.at(begin + length * k / taken - 1).value / static_cast<double>(taken);
        line << (std::isfinite(mean) ? QString::number(mean, 'g', 4).toFloat() : HUGE_VALF);
    }
    return line;
}

void addPosition(TrainingProgress& progress, const Merged& curve, const Merged* epochs, const TrainingPlan& plan,
                 double since)
{
    const CurvePoint last = curve.at(curve.size() - 1);
    const qint64 firstStep = std::min<qint64>(curve.at(0).step, 1);
    const bool isByEpoch =
        !plan.steps && plan.epochs >= curve.size() && firstStep >= 0 && last.step - firstStep == curve.size() - 1;
    std::function<double(qsizetype)> fractionAt;
    const Merged& measure = epochs && !plan.steps ? *epochs : curve;
    if (&measure == epochs && std::isfinite(epochs->at(epochs->size() - 1).value)) {
        progress.epoch = epochs->at(epochs->size() - 1).value;
        fractionAt = [&](qsizetype i) { return epochs->at(i).value / static_cast<double>(plan.epochs.value_or(0)); };
    } else if (isByEpoch) {
        progress.epoch = curve.size();
        fractionAt = [&](qsizetype i) {
            return static_cast<double>(i + 1) / static_cast<double>(plan.epochs.value_or(0));
        };
    } else {
        progress.step = last.step;
        progress.steps = plan.steps;
        fractionAt = [&](qsizetype i) {
            return static_cast<double>(measure.at(i).step) / static_cast<double>(plan.steps.value_or(0));
        };
    }
    progress.epochs = progress.epoch ? plan.epochs : std::nullopt;
    if (!progress.epochs && !progress.steps)
        return;
    progress.fraction = std::clamp(fractionAt(measure.size() - 1), 0.0, 1.0);
    Pace pace;
    for (qsizetype i = firstSince(measure, since); i < measure.size();
         i = fractionAt(i) == 0 ? i + 1 : std::max(i + 1, measure.size() - 1))
        pace.note(fractionAt(i), measure.at(i).wallTime);
    progress.pace = pace;
    progress.endsAt = pace.end();
}

} // namespace

TrainingPlan TrainingPlan::of(const QString& commandLine)
{
    static const QRegularExpression epochs(
        R"((?i)(?:\s|--|\.)(?:(?:num|n|max|total)[-_]?(?:train[-_])?)?epochs[= ]([1-9]\d{0,8})\b(?!\.\d*[1-9]))");
    static const QRegularExpression steps(
        R"((?i)(?:\s|--|\.)(?:(?:num|n|max|total|train)[-_]?(?:train[-_])?)?(?:steps|iters|iterations)[= ]([1-9]\d{0,11})\b)");
    const auto number = [&commandLine](const QRegularExpression& form) {
        const QRegularExpressionMatch match = form.match(commandLine);
        return match.hasMatch() ? std::optional(match.captured(1).toLongLong()) : std::nullopt;
    };
    return {number(epochs), number(steps)};
}

TrainingProgress withCurves(TrainingProgress progress, const CurveMerger& merger, const TrainingPlan& plan,
                            double since)
{
    const Merged* longest = nullptr;
    const Merged* epochs = nullptr;
    for (const auto& [key, curve] : merger.curves()) {
        progress.points += curve.size();
        longest = !longest || curve.size() > longest->size() ? &curve : longest;
        epochs = key.second == "epoch" || key.second == "train/epoch" ? &curve : epochs;
    }
    const MergedEntry* loss = trainingLossOf(merger, since);
    if (loss) {
        const double last = loss->second.at(loss->second.size() - 1).value;
        progress.lossTag = loss->first.second.left(100);
        progress.loss = std::isfinite(last) ? std::optional(last) : std::nullopt;
        progress.losses = sparklineOf(loss->second);
    }
    const Merged* curve = loss ? &loss->second : longest;
    if (curve && !progress.fraction && (!(progress.epoch || progress.step) || (progress.step && plan.steps)))
        addPosition(progress, *curve, epochs, plan, since);
    if (progress.epoch)
        progress.epochsDone =
            std::max(progress.epochsDone, static_cast<qint64>(std::clamp(std::ceil(*progress.epoch) - 1, 0.0, 1e15)));
    return progress;
}

TrainingProgress withResult(TrainingProgress progress, const CurveMerger& merger, QMap<QString, double> finalValues)
{
    QHash<QString, double> loggedAt;
    for (const auto& [key, curve] : merger.curves()) {
        const QString name = metricName(key.first, key.second);
        if (const CurvePoint last = curve.at(curve.size() - 1);
            (judgesModel(name) || betterOf(name) == Better::Higher) && last.wallTime >= loggedAt.value(name)) {
            loggedAt[name] = last.wallTime;
            finalValues[name] = last.value;
        }
    }
    const auto rank = [](const QString& name) {
        return std::tuple(!judgesModel(name), betterOf(name) != Better::Higher,
                          !name.contains("test", Qt::CaseInsensitive), metricKindOf(name) != MetricKind::Certain,
                          !name.contains("mAP"), name.size());
    };
    for (const auto& [name, value] : finalValues.asKeyValueRange()) {
        const bool tells = betterOf(name) != Better::Neither && metricKindOf(name) != MetricKind::Setting;
        if (tells && std::isfinite(value) && (!progress.result || rank(name) < rank(progress.resultTag))) {
            progress.resultTag = name.left(100);
            progress.result = value;
        }
    }
    return progress;
}

std::optional<QString> divergenceOf(const CurveMerger& merger, double since, qsizetype& checked)
{
    constexpr qsizetype firstFew = 5;
    constexpr qsizetype inARow = 3;
    const MergedEntry* loss = trainingLossOf(merger, since);
    if (!loss)
        return std::nullopt;
    const Merged& curve = loss->second;
    const QString name = inQuotes(loss->first.second);
    double start = 0;
    double lowest = 0;
    for (qsizetype i = 0; i < std::min(firstFew, curve.size()); ++i) {
        start = i == 0 || curve.at(i).value < 10 * start ? std::max(start, curve.at(i).value) : start;
        lowest = std::min(lowest, curve.at(i).value);
    }
    // A loss that starts at or below zero, as in reinforcement learning, has no scale to go by.
    const double limit = lowest < 0 || start < 1e-3 ? HUGE_VAL : 10 * start;
    const qsizetype known = std::exchange(checked, curve.size());
    qsizetype high = 0;
    for (qsizetype i = std::max(firstSince(curve, since), known > curve.size() ? 0 : known - inARow); i < curve.size();
         ++i) {
        const CurvePoint point = curve.at(i);
        if (!std::isfinite(point.value))
            return Tr::tr("The loss has diverged: %1 is %2 at step %3.")
                .arg(name, std::isnan(point.value) ? "NaN" : Tr::tr("infinite"), QString::number(point.step));
        if (high = point.value > limit ? high + 1 : 0; high == inARow)
            return Tr::tr("The loss has diverged: %1 has grown from %2 to %3 by step %4.")
                .arg(name, QString::number(start, 'g', 4), QString::number(point.value, 'g', 4),
                     QString::number(point.step));
    }
    return std::nullopt;
}

} // namespace ty
