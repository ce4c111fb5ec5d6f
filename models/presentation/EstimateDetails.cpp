#include "models/presentation/EstimateDetails.h"

#include "models/core/Text.h"

namespace ty {
namespace {

QString startText(std::optional<Time> start, Time at)
{
    if (!start)
        return Tr::tr("unknown");
    if (*start - at < 1s)
        return Tr::tr("at once");
    return Tr::tr("%1, in %2").arg(formatMoment(*start, at), formatDuration(*start - at));
}

QString costText(const Cost& cost)
{
    return cost.storage < 0.0001
               ? formatMoney(cost.total())
               : Tr::tr("%1 (compute %2, storage %3)")
                     .arg(formatMoney(cost.total()), formatMoney(cost.gpu), formatMoney(cost.storage));
}

} // namespace

QList<Detail> estimateDetails(const Estimate& estimate, std::optional<JobStatus> status, Time at)
{
    if (status && hasEnded(*status))
        return estimate.spent ? QList<Detail>{{Tr::tr("Cost"), costText(*estimate.spent)}} : QList<Detail>();
    const QStringList bases{Tr::tr("unknown"),          Tr::tr("%1, like earlier jobs"),
                            Tr::tr("%1, at this pace"), Tr::tr("%1 at most"),
                            Tr::tr("%1 at most"),       "%1"};
    QList<Detail> details;
    if (estimate.queuePosition)
        details << Detail{Tr::tr("Place in queue"), QString::number(*estimate.queuePosition)};
    if (!status || status == JobStatus::Queued)
        details << Detail{Tr::tr("Expected start"), startText(estimate.startsAt, at)};
    const QString basis = bases.value(static_cast<qsizetype>(estimate.basis));
    details << Detail{Tr::tr("Expected duration"), estimate.durationSeconds
                                                       ? basis.arg(formatDuration(*estimate.durationSeconds * 1s))
                                                       : bases.first()};
    const bool isBound = estimate.basis == DurationBasis::TimeLimit || estimate.basis == DurationBasis::CostLimit;
    details << Detail{Tr::tr("Expected cost"),
                      estimate.cost ? (isBound ? basis : "%1").arg(costText(*estimate.cost)) : bases.first()};
    if (estimate.spent && estimate.spent->total() > 0)
        details << Detail{Tr::tr("Cost so far"), costText(*estimate.spent)};
    return details;
}

} // namespace ty
