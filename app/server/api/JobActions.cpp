#include "app/server/api/JobActions.h"

#include "app/common/protocol/Checkpoints.h"
#include "app/server/engines/ClusterKind.h"
#include "app/server/engines/launch/Provisioning.h"
#include "models/domain/spec/SpecPaths.h"
#include "models/snapshot/Project.h"

#include <QUuid>

namespace ty::server {
namespace {

JobSpec namedSpec(const RouteCall& call, const NewJob& job)
{
    JobSpec spec = job.spec;
    if (job.takesFreeName)
        spec.name = call.services.jobs.freeNameFor(spec.project.isEmpty() ? defaultProject : spec.project, spec.name);
    return spec;
}

void submitAsItIs(const RouteCall& call, const NewJob& job)
{
    job.done(call.services.jobs.submit(call.member, namedSpec(call, job), job.submission));
}

void submitWithSnapshot(const RouteCall& call, const NewJob& job, const JobSpec& planned,
                        const Result<SnapshotInfo>& snapshot)
{
    if (!snapshot) {
        job.done(snapshot.error().orAt("code"));
        return;
    }
    const JobSpec spec = overlay(namedSpec(call, job), {.code = planned.code,
                                                        .snapshot = snapshot->id,
                                                        .commit = snapshot->commit,
                                                        .link = planned.link,
                                                        .startIn = planned.startIn});
    const Result<Job> made = call.services.jobs.submit(call.member, spec, job.submission);
    if (!made || made->spec.snapshot != snapshot->id)
        call.services.snapshots.discard(snapshot->id);
    job.done(made);
}

void submitPlanned(const RouteCall& call, const NewJob& job, const Result<JobPlan>& plan)
{
    if (!plan)
        job.done(plan.error());
    else if (job.onlyPlanned)
        job.onlyPlanned(*plan);
    else if (plan->spec.code.isEmpty() || !plan->spec.snapshot.isEmpty())
        submitAsItIs(call, job);
    else
        copyCode(call, overlay(plan->spec, {.sweep = job.spec.sweep}),
                 [call, job, planned = plan->spec](const Result<SnapshotInfo>& snapshot) {
                     submitWithSnapshot(call, job, planned, snapshot);
                 });
}

void planAndSubmit(const RouteCall& call, const NewJob& job, const ClusterConnection* connection)
{
    const Result<JobPlan> plan = call.services.jobs.plan(call.member, namedSpec(call, job), bool{job.onlyPlanned});
    if (!plan || !connection || !ClusterKind::of(*connection)->showsPaths()) {
        submitPlanned(call, job, plan);
        return;
    }
    const auto check = [account = connection->account(), plan](const Cancelled&) -> Result<JobPlan> {
        const QList<FieldError> faults = pathFaults(*account, plan->spec);
        return faults.isEmpty() ? plan : account->fault() ? account->unreachableError() : Error::at(faults);
    };
    inBackground(check).then(&call.exchange, [call, job](const Result<JobPlan>& checked) { submitPlanned(call, job, checked); });
}

} // namespace

Result<> submitJob(const RouteCall& call, NewJob job)
{
    JobSpec& spec = job.spec;
    // A template or a compute resource can bring a cluster along, whose home `~` then is.
    QList<FieldError> foundAgainLater;
    const JobSpec resolved =
        call.library().resolve(overlay({.project = call.member.usualProject()}, spec), foundAgainLater);
    const Result<ClusterConnection*> connection = resolved.isOnCluster() ? call.connection(resolved.cluster) : Error{};
    if (connection)
        spec.cluster = resolved.cluster;
    spec = withAbsolutePaths(spec, {}, call.account().home());
    if (!call.member.isSingleUser && spec.project.isEmpty())
        spec.project = call.member.usualProject();
    if (!call.member.isSingleUser && !job.submission.key.isEmpty()) // Each member has keys of their own.
        job.submission.key.prepend(call.member.name + ' ');

    if (!job.submission.key.isEmpty()) // Only a key's fingerprint is ever compared.
        job.submission.fingerprint = call.services.library.vault().fingerprint(toJson(spec) + job.folder.toUtf8());
    if (const std::optional<Result<Job>> earlier =
            job.onlyPlanned ? std::nullopt : call.services.jobs.repeated(job.submission)) {
        job.done(*earlier ? call.services.jobs.findSeenBy(call.member, (*earlier)->id) : *earlier);
        return {};
    }
    if (!resolved.hasFolder() && !job.folder.isEmpty()) {
        if (call.member.isSingleUser)
            spec = withProject(spec, resolved, job.folder);
        else // A team server cannot copy a member's folder.
            spec.workdir = job.folder;
    }
    if (!connection) {
        if (resolved.code.isEmpty() && spec.code.isEmpty()
            && !job.onlyPlanned) // With nothing to copy, submitting is its own check.
            submitAsItIs(call, job);
        else
            planAndSubmit(call, job, nullptr);
        return {};
    }
    return call.whenConnected(connection, [call, job](const ClusterConnection& connected) {
        planAndSubmit(call, job, &connected);
        return Result<>();
    });
}

void copyCode(const RouteCall& call, const JobSpec& spec, const std::function<void(const Result<SnapshotInfo>&)>& done)
{
    const Snapshots snapshots = call.services.snapshots.sentBy(call.member.name);
    const Account* account = &call.account();
    if (!isUrl(spec.code)) {
        const CodeFolder code =
            CodeFolder::of(spec, spec.isOnCluster() ? CodeFolder::Use::Elsewhere : CodeFolder::Use::Here);
        const auto add = [=](const Cancelled& cancelled) {
            return snapshots.addCode(code, [&cancelled] { return !cancelled; });
        };
        inBackground(add).then(&call.exchange, done);
        return;
    }
    const Result<DataSource> source =
        spec.hasCodeInData() ? call.library().folderAt(spec.code, spec.project) : codeAsSource(spec.code);
    if (const std::optional<QString> fault = !source                ? source.error().message
                                             : spec.hasCodeInData() ? dataCodeFault(*account, *source)
                                                                    : std::nullopt) {
        done(Error::at({{"code", *fault}}));
        return;
    }
    if (!source->isRemote()) {
        inBackground([=] { return snapshots.addAs(*account, source->path); }).then(&call.exchange, done);
        return;
    }
    const QString clone = account->storage().newScratchPath();
    account->makeFolders(account->storage().scratch());
    call.probe().checkOut(*source, spec.project, clone, &call.exchange, [=](const Result<QString>& commit) {
        inBackground([=] { return snapshots.addClone(*account, clone, commit); }).then(&call.exchange, done);
    });
}

void awaitJob(const RouteCall& call, const std::function<bool(const Job&)>& condition, Duration patience,
              const JobDone& done)
{
    auto* timer = new QTimer(&call.exchange);
    const auto answer = [call, timer, done] {
        timer->stop();
        done(call.services.jobs.find(call.id));
    };
    QObject::connect(timer, &QTimer::timeout, timer, answer);
    QObject::connect(&call.services.repository, &JobRepository::changed, timer, [=, id = call.id](const Job& job) {
        if (job.id == id && timer->isActive() && condition(job))
            answer();
    });
    timer->start(patience);
}

Result<> setPaused(const RouteCall& call, bool isPaused, const JobDone& done)
{
    const Result<Job> asked = call.services.jobs.setPaused(call.id, isPaused);
    if (!asked)
        return asked.error();
    awaitJob(
        call, [before = asked->status()](const Job& job) { return job.status() != before; }, std::chrono::seconds(5),
        done);
    return {};
}

Result<Job> stopJob(const Services& services, const Caller& caller, const QString& id, const StopOptions& options)
{
    Result<Job> job = services.jobs.stop(id, options);
    if (job)
        auditJob(services.audit, caller, "job.stop", *job,
                 options.discardCheckpoints ? Tr::tr("Stopped %1, and discarded its checkpoints.")
                                            : Tr::tr("Stopped %1."));
    return job;
}

Result<Job> stopJob(const RouteCall& call, const StopOptions& options)
{
    return stopJob(call.services, call.caller, call.id, options);
}

QList<Checkpoint> checkpointsOf(const Job& job, const Account& account)
{
    QList<Checkpoint> checkpoints;
    for (const run::CheckpointEntry& entry : account.checkpointsIn(job.checkpointFolder))
        checkpoints << Checkpoint{fromUtf8(entry.name), job.checkpointFolder + '/' + fromUtf8(entry.name), entry.bytes,
                                  fromEpochMs(entry.modifiedNs / 1'000'000),
                                  !holdsResources(job.status())
                                      || entry.changedMs <= run::wallClockMs() - run::settleMs};
    return checkpoints;
}

void findHeadings(const RouteCall& call, const QStringList& projects,
                  const std::function<bool(const JobHeading&)>& isWanted,
                  const std::function<void(const QList<JobHeading>&)>& done)
{
    const auto find = [read = call.services.store.headings(projects), isWanted] {
        Result<QList<JobHeading>> found = read();
        if (found)
            found->removeIf(std::not_fn(isWanted));
        return found;
    };
    inBackground(find).then(&call.exchange, [call, done](const Result<QList<JobHeading>>& found) {
        found ? done(*found) : call.settle(found.error());
    });
}

} // namespace ty::server
