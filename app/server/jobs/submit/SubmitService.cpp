#include "app/server/jobs/submit/SubmitService.h"

#include "app/server/engines/launch/Provisioning.h"
#include "app/server/host/PathChecks.h"
#include "app/server/jobs/submit/CheckpointSource.h"
#include "app/server/jobs/submit/SourceProbe.h"
#include "app/server/jobs/submit/TaskSecrets.h"
#include "app/server/library/SealedSpec.h"
#include "app/server/storage/StoredDocument.h"
#include "models/core/Background.h"
#include "models/domain/job/JobName.h"
#include "models/domain/launch/Rendezvous.h"
#include "models/domain/spec/BaseModel.h"
#include "models/domain/spec/Secrets.h"
#include "models/domain/spec/SpecPaths.h"
#include "models/snapshot/Project.h"
#include "models/wire/Wire.h"

namespace ty::server {

QString SubmitService::freeNameFor(const QString& project, const QString& wanted) const
{
    const LibraryItem* item = m_admission.library.library().find(LibraryKind::Project, project);
    return freeName(wanted, [&](const QString& name) { return m_store.hasName(item ? item->name : project, name); });
}

std::optional<Result<Job>> SubmitService::repeated(const Member& member, const Submission& submission) const
{
    const std::optional<Submission> earlier =
        submission.key.isEmpty() ? std::nullopt : m_store.findSubmission(submission.key);
    if (!earlier)
        return std::nullopt;
    if (earlier->fingerprint != submission.fingerprint)
        return Error::at({{"Idempotency-Key", tr("This key has been used for a different job.")}});
    return m_jobs.findSeenBy(member, earlier->jobId);
}

void SubmitService::recordUses(const Job& job, const Library& library)
{
    m_store.addUse(job.id, {LibraryKind::Project, job.spec.project});
    for (const Reference& reference : referencesOf(job.spec)) {
        if (const LibraryItem* item = library.find(reference.kind, reference.name, job.spec.project))
            m_store.addUse(job.id, storedKey(*item));
    }
}

void SubmitService::warn(Job& job, const QString& warning)
{
    if (warning.isEmpty())
        return;
    job.current().warning = warning;
    m_repository.save(job);
    m_repository.addNotice(job, warning, EventLevel::Warning);
}

SubmitService::Prepared SubmitService::prepare(const Member& member, NewJob job) const
{
    JobSpec& spec = job.spec;
    // A template or a compute resource can bring a cluster along, whose home `~` then is.
    QList<FieldError> foundAgainLater;
    const JobSpec resolved =
        m_admission.library.seenBy(member).resolve(overlay({.project = member.usualProject()}, spec), foundAgainLater);
    Engine* engine = &m_admission.engines.local();
    if (resolved.isOnCluster()) // Admission says why a member cannot use it.
        engine = m_admission.engines.clusterFor(member, resolved.cluster).value_or(engine);
    if (engine->capabilities().isRemote)
        spec.cluster = resolved.cluster;
    spec = withAbsolutePaths(spec, {}, m_admission.accounts.named(member.account).home());
    if (!member.isSingleUser && spec.project.isEmpty())
        spec.project = member.usualProject();
    if (!job.submission.key.isEmpty()) {
        if (!member.isSingleUser) // Each member has keys of their own.
            job.submission.key.prepend(member.name + ' ');
        job.submission.fingerprint = m_admission.library.vault().fingerprint(toJson(spec) + job.folder.toUtf8());
    }
    if (!resolved.hasFolder() && !job.folder.isEmpty()) {
        if (member.isSingleUser)
            spec = withProject(spec, resolved, job.folder);
        else // A team server cannot copy a member's folder.
            spec.workdir = job.folder;
    }
    return Prepared{job, engine, !resolved.code.isEmpty() || !spec.code.isEmpty()};
}

Result<Job> SubmitService::jobNamed(const Member& member, const QString& project, const QString& name) const
{
    if (isJobId(name))
        return m_jobs.findSeenBy(member, name);
    QList<Job> jobs = m_repository.list({.name = name}).items;
    jobs.removeIf([&](const Job& job) { return !m_jobs.findSeenBy(member, job.id); });
    const auto own = std::ranges::find(jobs, project.isEmpty() ? defaultProject : project,
                                       [](const Job& job) { return job.spec.project; });
    if (own != jobs.end())
        return *own;
    if (jobs.size() == 1)
        return jobs.first();
    return Error{ErrorCode::Invalid, (jobs.isEmpty() ? Tr::tr("There is no job %1.")
                                                     : Tr::tr("Several projects have a job %1. Give its id."))
                                         .arg(inQuotes(name))};
}

Async<Result<QString>> SubmitService::placeCheckpoint(Owner owner, const Member& member, const Prepared& prepared,
                                                      Copying copying)
{
    const QString reference = prepared.job.spec.checkpointPolicy().from.sliced(jobScheme.size()).trimmed();
    const Job other = CO_TRY(jobNamed(member, prepared.job.spec.project, reference.section('/', 0, 0)));
    const std::shared_ptr<const Account> account = CO_TRY(co_await m_admission.engines.reachFilesOf(other).on(owner));
    const auto find = [=, home = m_files.homeOf(other)] {
        return CheckpointSource::find(other, home, account, reference.section('/', 1));
    };
    const CheckpointSource source = CO_TRY(co_await inBackground(find).on(owner));
    if (m_admission.engines.of(other) == prepared.engine
        && &m_files.accountOf(other) == &m_admission.accounts.named(member.account))
        co_return source.path();

    std::shared_ptr<const Account> target = m_admission.accounts.named(member.account).borrowed();
    if (prepared.engine->capabilities().isRemote) {
        CO_TRY(co_await prepared.engine->connection().connected().on(owner));
        target = prepared.engine->connection().account();
    }
    if (!target)
        co_return Error{ErrorCode::Invalid, Tr::tr("The cluster has no volume to copy the checkpoint to.")};
    if (copying == Copying::Skipped)
        co_return QString();
    const auto copy = [source, target](const Cancelled& cancelled) { return source.copyTo(*target, cancelled); };
    co_return co_await inBackground(copy).on(owner);
}

Async<Result<SubmitService::Prepared>> SubmitService::withCheckpoint(Owner owner, const Member& member,
                                                                     Prepared prepared, Copying copying)
{
    if (!prepared.job.spec.checkpointPolicy().from.startsWith(jobScheme))
        co_return prepared;
    const Result<QString> path = co_await placeCheckpoint(owner, member, prepared, copying);
    if (!path)
        co_return Error::at({{"checkpoints.from", path.error().message}});
    prepared.job.spec.checkpoints->from = *path;
    co_return prepared;
}

JobSpec SubmitService::namedSpec(const NewJob& job) const
{
    JobSpec spec = job.spec;
    if (job.takesFreeName)
        spec.name = freeNameFor(spec.project.isEmpty() ? defaultProject : spec.project, spec.name);
    return spec;
}

Async<Result<Admitted>> SubmitService::check(Owner owner, const Member& member, const Prepared& prepared)
{
    CO_TRY(co_await prepared.engine->connection().connected().on(owner));
    const Admitted admitted =
        CO_TRY(admitAll(Admission(m_admission, member), namedSpec(prepared.job), m_dispatcher.machine()));
    CO_TRY(co_await prepared.engine->checkPaths(masked(admitted.jobs.first())).on(owner));
    co_return admitted;
}

Async<Result<JobPlan>> SubmitService::plan(Owner owner, Member member, NewJob job)
{
    const Prepared prepared = CO_TRY(co_await withCheckpoint(owner, member, prepare(member, job), Copying::Skipped));
    const Admitted admitted = CO_TRY(co_await check(owner, member, prepared));
    const Engine& engine = *prepared.engine;
    const JobSpec first = masked(admitted.jobs.first());
    JobPlan plan{first, commandLineOf(first)};
    if (!admitted.sweepName.isEmpty()) {
        for (const JobSpec& one : admitted.jobs)
            plan.sweep << PlannedJob{one.name, commandLineOf(masked(one))};
    }

    QStringList warnings{rendezvousWarning(first), engine.warning(first)};
    const Library library = m_admission.library.seenBy(member);
    const TemplateForm* form = library.formFor(first);
    const LibraryItem* environment = library.find(LibraryKind::Environment, first.environment->name, first.project);
    if (form && environment && !engine.capabilities().isRemote) {
        if (const QStringList missing = environment->lacks(form->packages);
            !missing.isEmpty() && first.environment->pip.isEmpty())
            warnings << Tr::tr("%1 was not found in the environment %2.")
                            .arg(missing.join(", "), inQuotes(environment->name));
    }
    plan.modelMemory = fineTuningMemory(first);
    if (plan.modelMemory) {
        QList<Machine> machines{m_dispatcher.machine()};
        if (engine.capabilities().isRemote) {
            machines.clear();
            for (const ClusterNode& node : engine.status().nodes)
                machines << node.machine;
        }
        warnings << whyModelCannotFit(first, machines).value_or(QString());
    }
    plan.warning = warnings.join(' ').simplified();
    const Admission admission(m_admission, member);
    plan.resume = resumeArgumentsOf(first, admission.account, admission.readableCodeOf(first));
    plan.script = engine.preview(first);
    const Job draft{.owner = member.name, .spec = first, .attempts = {Attempt{}}};
    if (!engine.capabilities().ownsQueue)
        plan.wait = m_dispatcher.expectedWait(draft);
    plan.estimate = m_estimator.estimate(draft);
    co_return plan;
}

Async<Result<Job>> SubmitService::submit(Owner owner, Member member, NewJob job)
{
    Prepared prepared = prepare(member, job);
    const Submission submission = prepared.job.submission;
    if (const std::optional<Result<Job>> earlier = repeated(member, submission))
        co_return *earlier;
    if (prepared.job.spec.checkpointPolicy().from.startsWith(
            jobScheme)) { // No long copy is made for a job that is refused.
        CO_TRY(co_await plan(owner, member, job));
        prepared = CO_TRY(co_await withCheckpoint(owner, member, prepared, Copying::Done));
    }
    // With nothing to copy, queuing is its own check.
    if (!prepared.hasCode && !prepared.engine->capabilities().isRemote)
        co_return admitAndQueue(member, namedSpec(prepared.job), submission);

    const Admitted admitted = CO_TRY(co_await check(owner, member, prepared));
    const JobSpec planned = masked(admitted.jobs.first());
    if (planned.code.isEmpty() || !planned.snapshot.isEmpty())
        co_return admitAndQueue(member, namedSpec(prepared.job), submission);

    const Result<SnapshotInfo> snapshot = co_await copyCode(owner, member, overlay(planned, {.sweep = job.spec.sweep}));
    if (!snapshot)
        co_return snapshot.error().orAt("code");
    const JobSpec code{.code = planned.code,
                       .snapshot = snapshot->id,
                       .commit = snapshot->commit,
                       .link = planned.link,
                       .startIn = planned.startIn};
    const Result<Job> made = admitAndQueue(member, overlay(namedSpec(prepared.job), code), submission);
    if (!made || made->spec.snapshot != snapshot->id)
        m_admission.snapshots.discard(snapshot->id);
    co_return made;
}

Async<Result<SnapshotInfo>> SubmitService::copyCode(Owner owner, Member member, JobSpec spec)
{
    const Snapshots snapshots = m_admission.snapshots.sentBy(member.name);
    const Account* account = &m_admission.accounts.named(member.account);
    DataSource source;
    if (const auto* repository = spec.code.as<GitRepository>()) {
        source = codeAsSource(*repository);
    } else if (const auto* inData = spec.code.as<FolderInData>()) {
        const Result<DataSource> folder = m_admission.library.seenBy(member).folderAt(*inData, spec.project);
        if (const std::optional<QString> error = folder ? dataCodeError(*account, *folder) : folder.error().message)
            co_return Error::at({{"code", *error}});
        source = *folder;
    } else {
        const auto copy = [=](const Cancelled& cancelled) {
            const auto isWanted = [&cancelled] { return !cancelled; };
            if (const auto* builtIn = spec.code.as<BuiltInCode>())
                return snapshots.addBuiltIn(*builtIn, isWanted);
            const auto use = spec.isOnCluster() ? CodeFolder::Use::Elsewhere : CodeFolder::Use::Here;
            return snapshots.addCode(CodeFolder::of(spec, use), isWanted);
        };
        co_return co_await inBackground(copy).on(owner);
    }
    if (!source.isRemote())
        co_return co_await inBackground([=] { return snapshots.addAs(*account, source.path); }).on(owner);
    const QString clone = account->storage().newScratchPath();
    account->makeFolders(account->storage().scratch());
    const SourceProbe probe{{member, *account}, m_admission.library};
    const Result<QString> commit = co_await probe.checkOut(source, spec.project, clone).on(owner);
    co_return co_await inBackground([=] { return snapshots.addClone(*account, clone, commit); }).on(owner);
}

Result<Job> SubmitService::admitAndQueue(const Member& member, const JobSpec& spec, Submission submission)
{
    if (std::optional<Result<Job>> earlier = repeated(member, submission))
        return std::move(*earlier);
    const Admission admission(m_admission, member);
    const Admitted admitted = TRY(admitAll(admission, spec, m_dispatcher.machine()));

    const Time time = now();
    const Attempt first{.reason = {ReasonCode::Submitted, Tr::tr("Submitted by %1.").arg(member.name)},
                        .queuedAt = time};
    const QString group = admitted.sweepName.isEmpty() ? QString() : newGroupId();
    const std::optional<Reason> wait = m_dispatcher.waitBehindAll(admitted.jobs.first(), member.name);
    const bool hasSealedFiles = m_admission.snapshots.hasSealedFiles(admitted.jobs.first().snapshot);
    QList<Job> jobs;
    for (const JobSpec& resolved : admitted.jobs) {
        Job job{.id = newJobId(),
                .owner = member.name,
                .createdAt = time + Duration(jobs.size()), // A script may sort by this.
                .spec = masked(resolved),
                .attempts = {first},
                .group = group,
                .groupName = admitted.sweepName,
                .account = member.isSingleUser ? QString() : member.account,
                .series = submission.series};
        const QByteArray sealed = sealSpec(resolved, m_admission.library.vault());
        if (!sealed.isEmpty() || hasSealedFiles)
            job.spec = withSealedIn(job.id, job.spec);
        jobs << add(job, sealed, admission, wait);
    }

    const Job& job = jobs.first();
    submission.jobId = job.id;
    if (!submission.key.isEmpty())
        m_store.addSubmission(submission);
    if (wait) {
        m_dispatcher.announceMachine();
        return job;
    }
    m_dispatcher.runQueue();
    return m_repository.find(job.id).value_or(job);
}

Job SubmitService::add(Job job, const QByteArray& sealed, const Admission& admission, const std::optional<Reason>& wait)
{
    const Engine& engine = m_admission.engines.forCluster(job.spec.cluster, job.account);
    job.engine = engine.status().engine;
    job.clusterFolder = engine.folderFor(job.id);
    job = m_repository.add(job, wait);
    if (!sealed.isEmpty())
        m_store.setSealedSpec(job.id, sealed);
    recordUses(job, admission.seen);
    if (!engine.capabilities().isRemote)
        m_files.holdFirstCheckpoint(job, admission.account);
    return job;
}

Result<> SubmitService::admitAgain(const Admission& admission, Job& job) const
{
    const Member& member = admission.member;
    if (const std::optional<QString> why = member.whyNotEnter(job.owner, job.spec.project))
        return Error{ErrorCode::Forbidden, *why};
    if (member.whyNotActAs(job.account))
        return Error{
            ErrorCode::Conflict,
            Tr::tr("It ran as the Unix account %1, which is no longer yours. Use Copy & edit.").arg(job.account)};
    const Engine* engine = m_admission.engines.of(job);
    if (!engine)
        return Error{ErrorCode::Conflict,
                     Tr::tr("Its cluster %1 has been deleted. Use Copy & edit.").arg(inQuotes(job.spec.cluster))};
    if (!engine->status().hasFiles())
        return engine->connection().whyAway();

    const bool isOursToQueue = !engine->capabilities().ownsQueue;
    if (isOursToQueue && member.whyNotUrgent()) // An admin had made it so, or has taken the permission back.
        job.spec.urgent.reset();
    QList<FieldError> errors = admission.checkNeeds(job.spec, m_dispatcher.machine());
    if (isOursToQueue)
        errors << m_admission.rules.rules(engine->status().cluster).admit(job.spec, job.owner);
    return errors.isEmpty() ? Result<>() : Error::at(errors);
}

Result<Job> SubmitService::activate(const Member& member, const QString& id, const QString& warning)
{
    Job job = TRY(m_jobs.findFor(JobAction::Activate, id));
    if (job.status() == JobStatus::Paused)
        return m_jobs.setPaused(id, false);
    const Admission admission(m_admission, member);
    TRY(admitAgain(admission, job));
    if (m_store.awaitsCancel(id))
        return Error{ErrorCode::Conflict,
                     Tr::tr("%1 has not yet cancelled the attempt that was deleted. Try again in a moment.")
                         .arg(job.capabilities().title)};
    job = m_controller.apply(job, command::Activate{member.name});
    recordUses(job, admission.seen);
    warn(job, warning);
    m_dispatcher.runQueue();
    return m_jobs.find(id);
}

Result<Job> SubmitService::rerun(const Member& member, const QString& id, const RerunOptions& options)
{
    Job original = TRY(m_jobs.findFor(JobAction::Rerun, id));
    const Admission admission(m_admission, member);
    TRY(admitAgain(admission, original));
    if (const QString from = original.spec.checkpointPolicy().from; !from.isEmpty() && !original.spec.isOnCluster()) {
        if (const std::optional<QString> error = pathError(admission.account, from, true))
            return Error::at({{"checkpoints.from", *error}});
    }

    const Time time = now();
    const Reason reason{ReasonCode::Submitted,
                        Tr::tr("Submitted by %1, to run %2 again.").arg(member.name, inQuotes(original.spec.name))};
    Job job{.id = newJobId(),
            .owner = member.name,
            .createdAt = time,
            .spec = original.spec,
            .attempts = {Attempt{.reason = reason, .queuedAt = time}},
            .group = options.group,
            .groupName = options.groupName,
            .account = original.account,
            .rerunOf = id};
    if (job.spec.shell)
        job.spec = withSealedIn(job.id, job.spec);
    job.spec.name = freeNameFor(job.spec.project, options.name);
    if (job.group.isEmpty() == original.group.isEmpty()) // One job out of a sweep does not take over the sweep's name.
        job.series = original.series;
    job = add(job, m_store.sealedSpec(id), admission);
    warn(job, options.warning);
    m_dispatcher.runQueue();
    return m_jobs.find(job.id);
}

} // namespace ty::server
