#include "models/domain/job/JobBatch.h"

#include "models/core/Text.h"

namespace ty {

QList<JobSummary> targetsInSweep(JobAction action, QList<JobSummary> jobs)
{
    jobs.removeIf([action](const JobSummary& job) { return job.whyNot(action).has_value(); });
    if (action != JobAction::Activate && action != JobAction::Rerun)
        return jobs;
    if (std::ranges::count(jobs, JobStatus::Paused, &JobSummary::status) > 0)
        jobs.removeIf([](const JobSummary& job) { return job.status != JobStatus::Paused; });
    jobs.removeIf([](const JobSummary& job) { return job.status == JobStatus::Stopped && !job.stoppedWithSweep; });
    return jobs;
}

QString whyNotInSweep(JobAction action)
{
    if (action == JobAction::Activate)
        return Tr::tr("No job of the sweep is paused, has failed or was stopped with the sweep. A job that was stopped "
                      "on its own must be activated on its own.");
    if (action == JobAction::Rerun)
        return Tr::tr("No job of the sweep has completed, has failed or was stopped with the sweep.");
    return Tr::tr("No job of the sweep is in the trash.");
}

} // namespace ty
