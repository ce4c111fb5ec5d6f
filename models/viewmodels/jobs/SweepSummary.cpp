#include "models/viewmodels/jobs/SweepSummary.h"

#include "models/core/Text.h"

#include <QMap>

namespace ty {

JobSummary sweepSummary(const QList<const JobSummary*>& members)
{
    using enum JobStatus;
    const JobSummary& first = *members.first();
    JobSummary sweep{.id = first.group,
                     .name = first.groupName,
                     .description = first.description,
                     .project = first.project,
                     .owner = first.owner,
                     .cluster = first.cluster,
                     .environment = first.environment,
                     .resources = first.resources,
                     .gpuType = first.gpuType,
                     .createdAt = first.createdAt,
                     .listedAt = first.listedAt,
                     .group = first.group,
                     .groupName = first.groupName};
    QMap<JobStatus, int> counts;
    double done = 0;
    const JobSummary* best = nullptr;
    for (const JobSummary* job : members) {
        ++counts[job->status];
        if (!job->health.isEmpty())
            sweep.health = inQuotes(job->name) + ": " + job->health;
        done += hasEnded(job->status) ? 1 : job->progress.fraction.value_or(0);
        if (job->startedAt)
            sweep.startedAt = std::min(sweep.startedAt.value_or(*job->startedAt), *job->startedAt);
        sweep.endedAt = std::max(sweep.endedAt, job->endedAt);
        best = job->progress.loss && (!best || job->progress.loss < best->progress.loss) ? job : best;
    }
    // The first of these that any of its jobs has is the sweep's.
    QStringList parts;
    for (const JobStatus status : {Running, Preparing, Stopping, Paused, Queued, Failed, Stopped, Completed}) {
        if (!counts.contains(status))
            continue;
        sweep.status = parts.isEmpty() ? status : sweep.status;
        parts << QString::number(counts[status]) + ' ' + label(status).toLower();
    }
    sweep.lastOutput = sweep.reason.text = parts.join(", ");
    if (best)
        sweep.progress = {
            .lossTag = best->progress.lossTag, .loss = best->progress.loss, .losses = best->progress.losses};
    sweep.progress.fraction = done / static_cast<double>(members.size());
    if (!hasEnded(sweep.status))
        sweep.endedAt.reset();
    return sweep;
}

} // namespace ty
