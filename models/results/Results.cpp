#include "models/results/Results.h"

#include "models/core/Text.h"
#include "models/domain/spec/Secrets.h"
#include "models/results/Comparison.h"
#include "models/snapshot/FileKinds.h"

#include <QRegularExpression>

#include <cmath>

namespace ty {
namespace {

std::optional<double> ifFinite(double value)
{
    return std::isfinite(value) ? std::optional(value) : std::nullopt;
}

/// The step that a checkpoint's name gives. A bare number may as well count epochs or saves.
std::optional<qint64> stepInName(const QString& name)
{
    static const QRegularExpression step(
        R"((?|(?:step|iter(?:ation)?)s?[-_=]?(\d{1,15})|_(\d{1,15})_steps|(?:^|/)(?:checkpoint-)?(\d{1,15})\z)(?!.*/))");
    const QRegularExpressionMatch match = step.match(name);
    return match.hasMatch() ? std::optional(match.captured(1).toLongLong()) : std::nullopt;
}

/// The last point before the save. Some scripts print an epoch's figures a moment after it.
std::optional<CurvePoint> pointAtTime(const QList<CurvePoint>& points, Time savedAt)
{
    constexpr double moment = 0.25;
    const double time = static_cast<double>(toEpochMs(savedAt)) / 1000;
    const auto after = std::ranges::find_if(points, [time](const CurvePoint& point) { return point.wallTime > time; });
    const double sinceLast = after == points.begin() ? HUGE_VAL : time - std::prev(after)->wallTime;
    if (after != points.end() && after->wallTime - time < std::min(moment, sinceLast))
        return *after;
    return after == points.begin() ? std::nullopt : std::optional(*std::prev(after));
}

std::optional<CurvePoint> pointAt(const Curve& curve, const Checkpoint& checkpoint, std::optional<qint64> step)
{
    // A curve that ends far before the step has another axis, such as the epoch.
    if (!step || curve.points.last().step < *step - std::max<qint64>(1, *step / 4))
        return pointAtTime(curve.points, checkpoint.modifiedAt);
    const auto after = std::ranges::upper_bound(curve.points, *step, {}, &CurvePoint::step);
    return after == curve.points.begin() ? std::nullopt : std::optional(*std::prev(after));
}

QString nameOfCurve(const Curve& curve)
{
    return metricName(curve.run, curve.tag);
}

/// Held-out data first. Of the curves of several attempts, the latest comes first.
QList<const Curve*> tellingCurvesOf(const CurveSet& set)
{
    QList<const Curve*> curves;
    for (const Curve& curve : set.curves) {
        if (betterOf(curve.tag) != Better::Neither && !curve.points.isEmpty()
            && metricKindOf(curve.tag) != MetricKind::Setting)
            curves << &curve;
    }
    std::ranges::stable_sort(curves, {}, [](const Curve* curve) {
        return std::tuple(!judgesModel(nameOfCurve(*curve)), curve->points.size() == 1, tagRank(curve->tag).first,
                          curve->tag.size(), curve->tag, -curve->points.last().wallTime);
    });
    return curves;
}

void addFiguresTo(Checkpoint& checkpoint, const QList<const Curve*>& curves)
{
    constexpr qsizetype mostMetrics = 4;
    const std::optional<qint64> named = stepInName(checkpoint.name);
    const bool isCalledBest = checkpoint.name.section('/', -1).contains("best", Qt::CaseInsensitive);
    checkpoint.step = named;
    for (const Curve* curve : named ? QList<const Curve*>() : curves) {
        if (const std::optional<CurvePoint> point = pointAtTime(curve->points, checkpoint.modifiedAt))
            checkpoint.step = std::max(checkpoint.step, std::optional(point->step));
    }
    bool isBestOfSome = false;
    for (const Curve* curve : curves) {
        const QString name = nameOfCurve(*curve);
        const std::optional<CurvePoint> point = pointAt(*curve, checkpoint, checkpoint.step);
        if (!point || std::ranges::count(checkpoint.metrics, name, &NamedFigure::name) > 0)
            continue;
        const double sign = betterOf(curve->tag) == Better::Lower ? 1 : -1;
        isBestOfSome |= std::ranges::none_of(
            curve->points, [&](const CurvePoint& other) { return sign * other.value < sign * point->value; });
        if (std::isfinite(point->value) && checkpoint.metrics.size() < mostMetrics)
            checkpoint.metrics << NamedFigure{name, point->value};
    }
    if (isCalledBest && !named && !isBestOfSome) { // It was saved again later, so its time says nothing.
        checkpoint.step.reset();
        checkpoint.metrics.clear();
    }
}

} // namespace

JobResults resultsOf(const Job& job, const CurveSet& curves, const QMap<QString, QString>& parameters,
                     const QMap<QString, QString>& provenance)
{
    JobResults results;
    const QMap<QString, CurveFigures> figures = CurveFigures::of(curves, job.attempts);
    for (const auto& [name, ofCurve] : figures.asKeyValueRange()) {
        MetricResult& metric = results.metrics.emplace_back(MetricResult{name, ifFinite(ofCurve.last)});
        if (const Better better = betterOf(name); better != Better::Neither)
            metric.best = better == Better::Lower ? ofCurve.lowest : ofCurve.highest;
    }
    std::ranges::sort(results.metrics, {}, [](const MetricResult& metric) { return tagRank(metric.name); });

    results.parameters = parametersOf(job.spec);
    QSet<QString> given;
    for (const NamedText& parameter : std::as_const(results.parameters))
        given << QString(parameter.name).replace('-', '_');
    for (const auto& [name, value] : parameters.asKeyValueRange()) {
        if (!given.contains(name))
            results.parameters << NamedText{name, job.spec.isSensitive(name) ? secretMask : maskedValue(name, value)};
    }

    results.provenance = {provenance.value("commit", job.spec.commit),
                          withoutSecretFiles(provenance.value("diff")),
                          provenance.value("python"),
                          provenance.value("cuda"),
                          provenance.value("driver"),
                          provenance.value("gpu")};
    for (const QString& line : provenance.value("packages").split('\n', Qt::SkipEmptyParts))
        results.provenance.packages << NamedText{line.section(' ', 0, 0), line.section(' ', 1)};
    return results;
}

int attemptThatSaved(const Job& job, const Checkpoint& checkpoint)
{
    int number = 1;
    for (const Attempt& attempt : job.attempts) {
        if (attempt.startedAt && attempt.startedAt <= checkpoint.modifiedAt)
            number = attempt.number;
    }
    return number;
}

QList<Checkpoint> withFigures(QList<Checkpoint> checkpoints, const Job& job, const QMap<int, CurveSet>& curves)
{
    QMap<int, QList<const Curve*>> telling;
    QString goal;
    for (auto set = curves.begin(); set != curves.end(); ++set) {
        telling[set.key()] = tellingCurvesOf(*set);
        if (!telling[set.key()].isEmpty())
            goal = nameOfCurve(*telling[set.key()].first());
    }
    Checkpoint* best = nullptr;
    std::pair<bool, double> bestRank;
    for (Checkpoint& checkpoint : checkpoints) {
        const bool isAnotherJobs =
            checkpoint.path == job.checkpointFolder + '/' + job.spec.checkpointPolicy().from.section('/', -1);
        addFiguresTo(checkpoint, telling.value(isAnotherJobs ? 0 : attemptThatSaved(job, checkpoint)));
        const bool isCalledBest = checkpoint.name.section('/', -1).contains("best", Qt::CaseInsensitive);
        const auto figure = std::ranges::find(checkpoint.metrics, goal, &NamedFigure::name);
        if (!checkpoint.complete || (!isCalledBest && figure == checkpoint.metrics.end()))
            continue;
        std::pair rank(!isCalledBest, 0.0);
        if (!isCalledBest)
            rank.second = betterOf(goal) == Better::Lower ? figure->value : -figure->value;
        if (!best || rank < bestRank
            || (rank == bestRank && !isCalledBest)) { // Of two that tie, the older got there first.
            best = &checkpoint;
            bestRank = rank;
        }
    }
    if (best && checkpoints.size() > 1)
        best->best = true;
    return checkpoints;
}

QList<JobDifference::Change> changesBetween(const Provenance& from, const Provenance& to)
{
    QList<JobDifference::Change> changes{{Tr::tr("Commit"), from.commit, to.commit},
                                         {"Python", from.python, to.python},
                                         {"CUDA", from.cuda, to.cuda},
                                         {Tr::tr("Driver"), from.driver, to.driver},
                                         {"GPU", from.gpu, to.gpu}};
    QMap<QString, JobDifference::Change> packages;
    for (const NamedText& package : from.packages)
        packages[package.name] = {package.name, package.value};
    for (const NamedText& package : to.packages)
        packages[package.name] = {package.name, packages[package.name].from, package.value};
    if (!from.packages.isEmpty() && !to.packages.isEmpty())
        changes << packages.values();
    changes.removeIf([](const JobDifference::Change& change) { return change.from == change.to; });
    return changes;
}

QString withoutSecretFiles(const QString& diff)
{
    static const QRegularExpression fileStart("(?=^diff )", QRegularExpression::MultilineOption);
    QStringList files = diff.split(fileStart);
    files.removeIf(
        [](const QString& file) { return isSecretFile(file.section('\n', 0, 0).remove('"').section(" b/", -1)); });
    return files.join("");
}

} // namespace ty
