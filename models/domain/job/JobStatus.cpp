#include "models/domain/job/JobStatus.h"

#include "models/core/Text.h"

namespace ty {

bool canMove(JobStatus from, JobStatus to)
{
    if (hasEnded(from))
        return to == JobStatus::Queued;
    if (from == JobStatus::Queued)
        return to == JobStatus::Preparing || to == JobStatus::Stopping || hasEnded(to);
    return to > from || (from == JobStatus::Paused && to == JobStatus::Running);
}

std::optional<QString> whyNot(JobAction action, JobStatus status)
{
    const auto unless = [](bool applies, const QString& why) { return applies ? std::nullopt : std::optional(why); };
    switch (action) {
    case JobAction::Activate:
        if (status == JobStatus::Completed)
            return Tr::tr("The job has completed, and another attempt would overwrite its results. Use Run again "
                          "(trainctl rerun), which makes a new job.");
        return unless(hasEnded(status) || status == JobStatus::Paused,
                      Tr::tr("Only a paused, stopped or failed job can be activated."));
    case JobAction::Rerun:
        return unless(hasEnded(status), Tr::tr("Only a job that has ended can be run again."));
    case JobAction::Restore:
        return std::nullopt;
    case JobAction::Pause:
        if (status == JobStatus::Paused)
            return Tr::tr("The job is already paused.");
        return unless(status == JobStatus::Running, Tr::tr("Only a running job can be paused."));
    case JobAction::Stop:
        if (status == JobStatus::Stopping)
            return Tr::tr("The job is already stopping.");
        return unless(!hasEnded(status), Tr::tr("The job has already ended."));
    case JobAction::Connect:
        return unless(status == JobStatus::Running, Tr::tr("Only a running job can be connected to."));
    case JobAction::Delete:
    case JobAction::Purge:
        return unless(!holdsResources(status), Tr::tr("Stop the job before deleting it."));
    }
    return std::nullopt;
}

QString label(JobStatus status)
{
    static const std::array labels{Tr::tr("Queued"),   Tr::tr("Preparing"), Tr::tr("Running"),   Tr::tr("Paused"),
                                   Tr::tr("Stopping"), Tr::tr("Stopped"),   Tr::tr("Completed"), Tr::tr("Failed")};
    return labels.at(static_cast<size_t>(status));
}

} // namespace ty
