#include "models/results/Joining.h"

#include "models/results/MetricNames.h"

#include <cmath>

namespace ty {
namespace {

using SourcePart = CurveMerger::Part;

/// The same for `Loss/train` and `loss`, and for `val_loss` and Keras's `epoch_loss` in the run `validation`.
const QString& metricOf(const SourcePart& part)
{
    QString& metric = part.segment->metric;
    if (metric.isEmpty()) {
        const QString folder = part.run.section('/', -1);
        QSet<QString> words = wordsOfTag(QString(part.segment->tag).remove('(')); // MLflow allows no brackets.
        if (wordsOfTag(folder).size() == 1 && isHeldOut(folder))
            words += wordsOfTag(folder);
        const QSet<QString> telling = words - QSet<QString>{"train", "epoch", "step", "batch", "metrics"};
        QStringList sorted = (telling.isEmpty() ? words - QSet<QString>{"train"} : telling).values();
        sorted.sort();
        metric = sorted.join(' ') + '.';
    }
    return metric;
}

/// A log has only the digits that were printed.
bool hasPoint(const Segment& segment, const CurvePoint& point)
{
    const qsizetype place = segment.countBefore(point.step);
    return place < segment.points.size() && segment.points[place].step == point.step
           && std::abs(segment.points[place].value - point.value) <= 0.0051 * std::max(1.0, std::abs(point.value));
}

/// A single point, such as that of `add_hparams()`, does not stand for a whole curve.
CurveSource leaderOf(const QList<const SourcePart*>& parts)
{
    const auto rank = [](const SourcePart* part) { return std::pair(part->segment->points.size() < 2, part->source); };
    return (*std::ranges::min_element(parts, {}, rank))->source;
}

/// What another source has after the end of the leader's curve.
std::optional<SourcePart> continuationOf(const QList<const SourcePart*>& parts, CurveSource leader)
{
    for (auto ending = parts.rbegin(); ending != parts.rend(); ++ending) {
        const SourcePart& known = **ending;
        const auto goesOn = [&known](const SourcePart* later) {
            return later->source == known.source && later->run == known.run && later->tag == known.tag;
        };
        if (known.source != leader || std::any_of(parts.rbegin(), ending, goesOn))
            continue;
        const CurvePoint last = known.segment->points.constLast();
        for (auto other = parts.rbegin(); other != parts.rend(); ++other) {
            Segment* segment = (*other)->segment;
            if ((*other)->source != leader && segment->points.constLast().step > last.step && hasPoint(*segment, last))
                return SourcePart{known.run, known.tag, segment, leader, segment->countBefore(last.step) + 1};
        }
    }
    return std::nullopt;
}

} // namespace

QList<CurveMerger::Part> joinSources(const QList<CurveMerger::Part>& parts)
{
    QList<SourcePart> joined;
    QHash<QString, QList<const SourcePart*>> byMetric;
    for (const SourcePart& part : parts) {
        if (part.isAskedFor)
            joined << part;
        else if (!part.segment->points.isEmpty())
            byMetric[metricOf(part)] << &part;
    }
    for (const QList<const SourcePart*>& same : std::as_const(byMetric)) {
        const CurveSource leader = leaderOf(same);
        bool hasOthers = false;
        for (const SourcePart* part : same) {
            hasOthers |= part->source != leader;
            if (part->source == leader || part->source == CurveSource::EventFiles) // TensorBoard shows those too.
                joined << *part;
        }
        if (const std::optional<SourcePart> rest = hasOthers ? continuationOf(same, leader) : std::nullopt)
            joined << *rest;
    }
    return joined;
}

} // namespace ty
