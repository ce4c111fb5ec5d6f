#include "app/server/jobs/actions/JobService.h"

#include "app/server/engines/ClusterKind.h"
#include "app/server/host/PathChecks.h"
#include "app/server/jobs/lifecycle/ClusterJobs.h"
#include "app/server/jobs/submit/TaskSecrets.h"
#include "app/server/storage/StoredDocument.h"
#include "models/core/Refusals.h"
#include "models/core/Text.h"
#include "models/domain/job/JobName.h"
#include "models/domain/launch/Rendezvous.h"
#include "models/domain/spec/Secrets.h"

namespace ty::server {

JobService::JobService(JobStore& store, JobRepository& repository, Dispatcher& dispatcher, const Estimator& estimator,
                       const AdmissionParts& admission, JobFiles files)
    : m_store(store), m_repository(repository), m_dispatcher(dispatcher), m_estimator(estimator),
      m_admission(admission), m_files(std::move(files))
{
}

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
    Result<Job> job = find(id);
    if (const std::optional<QString> why = job ? job->summary().whyNot(action) : std::nullopt)
        return Error{ErrorCode::Conflict, *why};
    return job;
}

QString JobService::freeNameFor(const QString& project, const QString& wanted) const
{
    const LibraryItem* item = m_admission.library.library().find(LibraryKind::Project, project);
    return freeName(wanted, [&](const QString& name) { return m_store.hasName(item ? item->name : project, name); });
}

Result<JobPlan> JobService::plan(const Member& member, const JobSpec& spec, bool foresees) const
{
    const Admission admission(m_admission, member);
    const Result<Admitted> admitted = admitAll(admission, spec, m_dispatcher.machine());
    if (!admitted)
        return admitted.error();
    const JobSpec first = masked(admitted->jobs.first());
    JobPlan plan{first, commandLineOf(first)};
    if (!foresees)
        return plan;
    for (const JobSpec& one : admitted->sweepName.isEmpty() ? QList<JobSpec>() : admitted->jobs)
        plan.sweep << PlannedJob{one.name, commandLineOf(masked(one))};

    QStringList warnings{rendezvousWarning(first)};
    const Library& library = admission.seen;
    const TemplateForm* form = library.formFor(first);
    const LibraryItem* environment = library.find(LibraryKind::Environment, first.environment->name, first.project);
    const ClusterConnection* connection = m_admission.engines.find(first.cluster, member.account);
    if (connection)
        warnings << ClusterKind::of(*connection)->warning(first);
    if (const QStringList missing =
            form && environment && !connection ? environment->lacks(form->packages) : QStringList();
        !missing.isEmpty())
        warnings << tr("%1 was not found in the environment %2.").arg(missing.join(", "), inQuotes(environment->name));
    plan.warning = warnings.join(' ').simplified();
    const Job draft{.owner = member.name, .spec = first, .attempts = {Attempt{}}};
    if (connection)
        plan.script = ClusterKind::of(*connection)->preview(first);
    if (!connection || !hasOwnQueue(connection->status().engine))
        plan.wait = m_dispatcher.expectedWait(draft);
    plan.estimate = m_estimator.estimate(draft);
    return plan;
}

std::optional<Result<Job>> JobService::repeated(const Submission& submission) const
{
    const std::optional<Submission> earlier =
        submission.key.isEmpty() ? std::nullopt : m_store.findSubmission(submission.key);
    if (!earlier)
        return std::nullopt;
    if (earlier->fingerprint != submission.fingerprint)
        return Error::at({{"Idempotency-Key", tr("This key has been used for a different job.")}});
    return find(earlier->jobId);
}

Result<Job> JobService::submit(const Member& member, const JobSpec& spec, Submission submission)
{
    if (std::optional<Result<Job>> earlier = repeated(submission))
        return std::move(*earlier);
    const Admission admission(m_admission, member);
    const Result<Admitted> admitted = admitAll(admission, spec, m_dispatcher.machine());
    if (!admitted)
        return admitted.error();

    const Time time = now();
    const Attempt first{.reason = {ReasonCode::Submitted, tr("Submitted by %1.").arg(member.name)}, .queuedAt = time};
    const QString group = admitted->sweepName.isEmpty() ? QString() : newGroupId();
    const std::optional<Reason> wait = m_dispatcher.waitBehindAll(admitted->jobs.first(), member.name);
    const bool hasSealedFiles = m_admission.snapshots.hasSealedFiles(admitted->jobs.first().snapshot);
    QList<Job> jobs;
    for (const JobSpec& resolved : admitted->jobs) {
        const QString id = newJobId();
        const ClusterConnection* connection = m_admission.engines.find(resolved.cluster, member.account);
        const QByteArray sealed = sealSpec(resolved, m_admission.library.vault());
        JobSpec shown = masked(resolved);
        if (!sealed.isEmpty() || hasSealedFiles)
            shown = withSealedIn(id, shown);
        const Job& job = jobs.emplace_back(
            m_repository.add({.id = id,
                              .owner = member.name,
                              .createdAt = time + Duration(jobs.size()), // A script may sort by this.
                              .spec = shown,
                              .attempts = {first},
                              .group = group,
                              .groupName = admitted->sweepName,
                              .account = member.isSingleUser ? QString() : member.account,
                              .clusterFolder = connection ? clusterFolderFor(*connection, id) : QString(),
                              .engine = m_admission.engines.engineOf(resolved.cluster),
                              .series = submission.series},
                             wait));
        if (!sealed.isEmpty())
            m_store.setSealedSpec(job.id, sealed);
        recordUses(job, admission.seen);
        if (!connection)
            m_files.holdFirstCheckpoint(job, admission.account);
    }
    const Job& job = jobs.first();
    submission.jobId = job.id;
    if (!submission.key.isEmpty())
        m_store.addSubmission(submission);
    wait ? m_dispatcher.announceMachine() : m_dispatcher.runQueue();
    return wait ? job : m_repository.find(job.id).value_or(job);
}

void JobService::recordUses(const Job& job, const Library& library)
{
    m_store.addUse(job.id, {LibraryKind::Project, job.spec.project});
    for (const Reference& reference : referencesOf(job.spec)) {
        if (const LibraryItem* item = library.find(reference.kind, reference.name, job.spec.project))
            m_store.addUse(job.id, storedKey(*item));
    }
}

Result<Job> JobService::describe(const QString& id, const QString& description)
{
    Result<Job> job = find(id);
    if (job) {
        job->spec.description = description;
        m_repository.save(*job);
    }
    return job;
}

Result<Job> JobService::stop(const QString& id, const StopOptions& options)
{
    Result<Job> job = find(id);
    if (!job)
        return job;
    const std::optional<QString> why = job->summary().whyNot(JobAction::Stop);
    if (why && job->status() != JobStatus::Stopping)
        return Error{ErrorCode::Conflict, *why};
    if (job->external && (options.now || options.discardCheckpoints))
        return Error{ErrorCode::Conflict, tr("It was started with plain sbatch, so Slurm alone decides how it stops.")};
    job->current().skipsGrace |= options.now;
    job->current().discardsCheckpoints |= options.discardCheckpoints;
    if (!options.note.isEmpty())
        m_repository.addNotice(*job, options.note);
    if (why && !options.now && !options.discardCheckpoints)
        return job;
    end(*job);
    m_dispatcher.runQueue();
    return job;
}

Job JobService::stopWithSweep(Job job)
{
    if (job.summary().whyNot(JobAction::Stop))
        return job;
    job.current().stoppedWithSweep = true;
    end(job);
    return job;
}

void JobService::end(Job& job)
{
    if (job.status() == JobStatus::Queued || job.external) {
        m_repository.withdraw(job, job.current().handedAt ? tr("Slurm is asked to cancel it.")
                                   : job.current().origin == AttemptOrigin::User
                                       ? stoppedBeforeStart().text
                                       : tr("Stopped on request, while it waited for another attempt."));
        return;
    }
    const QString grace = formatDuration(job.spec.stopGrace.value_or(defaultStopGrace));
    const Reason reason{ReasonCode::StopRequested, job.current().skipsGrace
                                                       ? tr("Is being ended, with no time to save.")
                                                       : tr("Has been asked to end, and has %1 to save.").arg(grace)};
    if (job.status() == JobStatus::Stopping) { // If it was giving way, it now does not return.
        job.current().reason = reason;
        m_repository.save(job);
    } else {
        m_repository.move(job, JobStatus::Stopping, reason);
    }
    m_dispatcher.reconcile(job.id);
}

Result<> JobService::admitAgain(const Admission& admission, Job& job) const
{
    const Member& member = admission.member;
    if (const std::optional<QString> why = member.whyNotEnter(job.owner, job.spec.project))
        return Error{ErrorCode::Forbidden, *why};
    if (member.whyNotActAs(job.account))
        return Error{ErrorCode::Conflict,
                     tr("It ran as the Unix account %1, which is no longer yours. Use Copy & edit.").arg(job.account)};
    const ClusterConnection* connection = m_admission.engines.of(job);
    if (job.spec.isOnCluster() && !connection)
        return Error{ErrorCode::Conflict,
                     tr("Its cluster %1 has been deleted. Use Copy & edit.").arg(inQuotes(job.spec.cluster))};
    if (connection && !connection->status().hasFiles())
        return connection->whyAway();
    if (member.whyNotUrgent() && !hasOwnQueue(job.engine)) // An admin had made it so, or has taken the permission back.
        job.spec.urgent.reset();
    QList<FieldError> faults = admission.checkNeeds(job.spec, m_dispatcher.machine());
    if (!hasOwnQueue(job.engine))
        faults << m_admission.rules.rules(connection ? job.spec.cluster : localCluster).admit(job.spec, job.owner);
    return faults.isEmpty() ? Result<>() : Error::at(faults);
}

void JobService::warn(Job& job, const QString& warning)
{
    if (warning.isEmpty())
        return;
    job.current().warning = warning;
    m_repository.save(job);
    m_repository.addNotice(job, warning, EventLevel::Warning);
}

Result<Job> JobService::activate(const Member& member, const QString& id, const QString& warning)
{
    Result<Job> job = findFor(JobAction::Activate, id);
    if (!job)
        return job;
    if (job->status() == JobStatus::Paused)
        return setPaused(id, false);
    const Admission admission(m_admission, member);
    if (const Result<> admitted = admitAgain(admission, *job); !admitted)
        return admitted.error();
    if (m_store.awaitsCancel(id))
        return Error{ErrorCode::Conflict,
                     tr("Slurm has not yet cancelled the attempt that was deleted. Try again in a moment.")};
    m_repository.move(*job, JobStatus::Queued, {ReasonCode::Submitted, tr("Activated by %1.").arg(member.name)});
    recordUses(*job, admission.seen);
    warn(*job, warning);
    m_dispatcher.runQueue();
    return find(id);
}

Result<Job> JobService::rerun(const Member& member, const QString& id, const RerunOptions& options)
{
    Result<Job> original = findFor(JobAction::Rerun, id);
    if (!original)
        return original;
    const Admission admission(m_admission, member);
    if (const Result<> admitted = admitAgain(admission, *original); !admitted)
        return admitted.error();
    const ClusterConnection* connection = m_admission.engines.of(*original);
    if (const QString from = original->spec.checkpointPolicy().from; !from.isEmpty() && !connection) {
        if (const std::optional<QString> fault = pathFault(admission.account, from, true))
            return Error::at({{"checkpoints.from", *fault}});
    }

    const Time time = now();
    const Reason reason{ReasonCode::Submitted,
                        tr("Submitted by %1, to run %2 again.").arg(member.name, inQuotes(original->spec.name))};
    Job job{.id = newJobId(),
            .owner = member.name,
            .createdAt = time,
            .spec = original->spec,
            .attempts = {Attempt{.reason = reason, .queuedAt = time}},
            .group = options.group,
            .groupName = options.groupName,
            .account = original->account,
            .engine = m_admission.engines.engineOf(original->spec.cluster),
            .rerunOf = id};
    if (job.spec.shell)
        job.spec = withSealedIn(job.id, job.spec);
    job.spec.name = freeNameFor(job.spec.project, options.name);
    if (connection)
        job.clusterFolder = clusterFolderFor(*connection, job.id);
    if (job.group.isEmpty() == original->group.isEmpty()) // One job out of a sweep does not take over the sweep's name.
        job.series = original->series;
    job = m_repository.add(job);
    if (const QByteArray sealed = m_store.sealedSpec(id); !sealed.isEmpty())
        m_store.setSealedSpec(job.id, sealed);
    recordUses(job, admission.seen);
    if (!connection)
        m_files.holdFirstCheckpoint(job, admission.account);
    warn(job, options.warning);
    m_dispatcher.runQueue();
    return find(job.id);
}

Result<Job> JobService::setPaused(const QString& id, bool isPaused)
{
    Result<Job> job = findFor(isPaused ? JobAction::Pause : JobAction::Activate, id);
    if (!job)
        return job;
    if (const ReasonCode code = job->current().reason.code; code == ReasonCode::Exporting || code == ReasonCode::Ending)
        return Error{ErrorCode::Conflict, tr("The job is ending, so it cannot be paused.")};
    if (job->stale)
        return Error{ErrorCode::Conflict, tr("%1 cannot be reached at the moment.").arg(job->spec.cluster)};
    if (!isPaused && job->current().reason == suspendedReason() && !job->current().pauseRequested)
        return Error{ErrorCode::Conflict, job->current().reason.text};
    job->current().pauseRequested = isPaused;
    m_repository.save(*job);
    m_dispatcher.reconcile(id);
    return job;
}

} // namespace ty::server
