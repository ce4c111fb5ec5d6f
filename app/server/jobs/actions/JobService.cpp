#include "app/server/jobs/actions/JobService.h"

#include "models/core/Refusals.h"
#include "models/core/Text.h"

namespace ty::server {

Result<Job> JobService::find(const QString& id) const
{
    return findSeenBy(Member::singleUser({}), id);
}

Result<Job> JobService::findSeenBy(const Member& member, const QString& id) const
{
    if (std::optional<Job> job = m_repository.find(id); job && member.sees(job->spec.project))
        return std::move(*job);
    if (const std::optional<Job> job = m_store.findDeleted(id); job && member.sees(job->spec.project))
        return Error{
            ErrorCode::NotFound,
            tr("The job %1 is in the trash. To get it back: trainctl restore %2").arg(inQuotes(job->spec.name), id)};
    return noSuchJob(id);
}

Result<Job> JobService::findFor(JobAction action, const QString& id) const
{
    const Job job = TRY(find(id));
    if (const std::optional<QString> why = job.summary().whyNot(action))
        return Error{ErrorCode::Conflict, *why};
    return job;
}

Result<Job> JobService::describe(const QString& id, const QString& description)
{
    Job job = TRY(find(id));
    job.spec.description = description;
    m_repository.save(job);
    return job;
}

Result<Job> JobService::setPaused(const QString& id, bool isPaused)
{
    Job job = TRY(findFor(isPaused ? JobAction::Pause : JobAction::Activate, id));
    if (const ReasonCode code = job.current().reason.code; code == ReasonCode::Exporting || code == ReasonCode::Ending)
        return Error{ErrorCode::Conflict, tr("The job is ending, so it cannot be paused.")};
    if (job.stale)
        return Error{ErrorCode::Conflict, tr("%1 cannot be reached at the moment.").arg(job.spec.cluster)};
    if (!isPaused && job.current().reason == suspendedReason() && !job.current().pauseRequested)
        return Error{ErrorCode::Conflict, job.current().reason.text};
    return m_controller.apply(job, command::Pause{isPaused});
}

Result<Job> JobService::stop(const QString& id, const StopOptions& options)
{
    Job job = TRY(find(id));
    const bool isUrgent = options.now || options.discardCheckpoints;
    const std::optional<QString> why = job.summary().whyNot(JobAction::Stop);
    if (why && job.status() != JobStatus::Stopping)
        return Error{ErrorCode::Conflict, *why};
    if (job.external && isUrgent)
        return Error{ErrorCode::Conflict, tr("It was started with plain sbatch, so Slurm alone decides how it stops.")};
    if (!options.note.isEmpty())
        m_repository.addNotice(job, options.note);
    if (why && !isUrgent)
        return job;
    job = m_controller.apply(job, command::Stop{options});
    m_dispatcher.runQueue();
    return job;
}

Job JobService::stopWithSweep(const Job& job)
{
    if (job.summary().whyNot(JobAction::Stop))
        return job;
    return m_controller.apply(job, command::Stop{.withSweep = true});
}

Deferred<bool> JobService::reaches(const QString& id, const std::function<bool(const Job&)>& condition,
                                   Duration timeout) const
{
    const auto isMet = [=, this] {
        const std::optional<Job> job = m_repository.find(id);
        return !job || condition(*job);
    };
    return until(&m_repository, &JobRepository::changed, isMet, timeout);
}

} // namespace ty::server
