#include "app/server/api/Route.h"

#include "app/server/jobs/Provisioning.h"
#include "models/domain/DocumentText.h"
#include "models/domain/JobFields.h"
#include "models/domain/JobName.h"

#include <QCryptographicHash>
#include <QUuid>

namespace ty::server {
namespace {

void respondWithJob(const RouteCall& call, const Result<Job>& job, int status = 200)
{
    if (!job) {
        call.exchange.respond(job);
        return;
    }
    http::Response response = status == 204 ? http::Response{204} : http::Response::json(*job, status);
    if (status == 201)
        response.headers.emplace_back("Location", "/api/v1/jobs/" + job->id.toUtf8());
    call.respondWhenStored(response);
}

void submitWithSnapshot(const RouteCall& call, JobSpec spec, const Submission& submission,
                        const Result<SnapshotInfo>& snapshot)
{
    if (!snapshot) {
        call.exchange.respond(http::Response::problem(snapshot.error().orAt("code")));
        return;
    }
    spec.snapshot = snapshot->id;
    spec.commit = snapshot->commit;
    const Result<Job> job = call.services.jobs.submit(call.member, spec, {}, submission);
    if (!job || job->spec.snapshot != snapshot->id)
        call.services.snapshots.discard(snapshot->id);
    respondWithJob(call, job, 201);
}

/// For built-in code, a git URL, and a script that names a folder on this computer instead of uploading it.
void copyCodeAndSubmit(const RouteCall& call, const JobSpec& spec, const Submission& submission)
{
    const Snapshots& snapshots = call.services.snapshots;
    const auto submit = [=](const Result<SnapshotInfo>& snapshot) {
        submitWithSnapshot(call, spec, submission, snapshot);
    };
    if (!isUrl(spec.code)) {
        inBackground(
            &call.exchange, [=](const Cancelled&) { return snapshots.addCode({spec.code, spec.links()}); }, submit);
        return;
    }
    const Account* account = &call.account();
    const QString clone = account->storage().scratch() + '/' + QUuid::createUuid().toString(QUuid::Id128);
    account->makeFolders(account->storage().scratch());
    call.probe().checkOut(codeAsSource(spec.code), clone, &call.exchange, [=](const Result<QString>& commit) {
        inBackground(
            &call.exchange, [=](const Cancelled&) { return snapshots.addClone(*account, clone, commit); }, submit);
    });
}

struct NewJob {
    JobSpec spec;
    QString folder;
    Submission submission;
    bool isDryRun = false;
};

void submitPlanned(const RouteCall& call, const NewJob& job, const Result<JobPlan>& plan)
{
    if (job.isDryRun || !plan)
        call.exchange.respond(plan);
    else if (!plan->spec.code.isEmpty() && plan->spec.snapshot.isEmpty())
        copyCodeAndSubmit(call, overlay(job.spec, {.code = plan->spec.code, .link = plan->spec.link}), job.submission);
    else
        respondWithJob(call, call.services.jobs.submit(call.member, job.spec, job.folder, job.submission), 201);
}

Result<> planOnCluster(const RouteCall& call, const NewJob& job, const Site& site)
{
    const Result<JobPlan> plan = call.services.jobs.plan(call.member, job.spec, job.folder, job.isDryRun);
    if (!plan)
        return plan.error();
    if (site.status().engine == EngineKind::Kubernetes) { // Its paths show only in a pod.
        submitPlanned(call, job, plan);
        return {};
    }
    const auto check = [account = site.account(), plan](const Cancelled&) -> Result<JobPlan> {
        const QList<FieldError> faults = pathFaults(*account, plan->spec);
        return faults.isEmpty() ? plan : account->fault() ? account->unreachableError() : Error::at(faults);
    };
    inBackground(&call.exchange, check,
                 [call, job](const Result<JobPlan>& checked) { submitPlanned(call, job, checked); });
    return {};
}

Result<> createJob(RouteCall& call)
{
    const http::Request& request = call.exchange.request();
    const bool dryRun = call.flag("dryRun");
    const QString folder = call.text("folder");
    const Result<Node> document = parseDocument(request.body);
    if (!call.check() || !document)
        return document ? call.check() : document.error();
    Result<JobSpec> spec = readJobSpec(*document);
    if (!spec)
        return spec.error();
    // A template or a compute resource can bring a cluster along, whose home `~` then is.
    QList<FieldError> foundAgainLater;
    const JobSpec resolved = call.services.library.seenBy(call.member)
                                 .resolve(overlay({.project = call.member.usualProject()}, *spec), foundAgainLater);
    const Result<Site*> site = resolved.isOnCluster() ? call.site(resolved.cluster) : Error{};
    if (site)
        spec->cluster = resolved.cluster;
    *spec = withAbsolutePaths(*spec, {}, call.account().home());
    QString key = QString::fromLatin1(request.headers.value("idempotency-key"));
    if (!call.member.isSole && spec->project.isEmpty())
        spec->project = call.member.usualProject();
    if (!call.member.isSole && !key.isEmpty()) // Each member has keys of their own.
        key.prepend(call.member.name + ' ');

    const Submission submission{key, call.services.library.vault().fingerprint(toJson(*spec) + folder.toUtf8())};
    if (const std::optional<Result<Job>> earlier = dryRun ? std::nullopt : call.services.jobs.repeated(submission)) {
        respondWithJob(call, *earlier ? call.services.jobs.findSeenBy(call.member, (*earlier)->id) : *earlier, 201);
        return {};
    }

    const NewJob job{*spec, folder, submission, dryRun};
    if (site)
        return call.whenConnected(site,
                                  [call, job](const Site& connected) { return planOnCluster(call, job, connected); });
    submitPlanned(call, job, call.services.jobs.plan(call.member, *spec, folder, dryRun));
    return {};
}

/// Answers once the tasks have obeyed, so that the status in the answer is true, or after a few seconds as it is.
Result<> setPaused(RouteCall& call, bool isPaused)
{
    const Result<Job> asked = call.services.jobs.setPaused(call.id, isPaused);
    if (!asked)
        return asked.error();
    auto* patience = new QTimer(&call.exchange);
    const auto answer = [call, patience] {
        patience->stop();
        respondWithJob(call, call.services.jobs.find(call.id));
    };
    QObject::connect(patience, &QTimer::timeout, patience, answer);
    QObject::connect(&call.services.ledger, &JobLedger::changed, patience, [=](const Job& job) {
        if (job.id == asked->id && job.status() != asked->status() && patience->isActive())
            answer();
    });
    patience->start(std::chrono::seconds(5));
    return {};
}

Result<> activateJob(RouteCall& call)
{
    const Result<Job> job = call.services.jobs.findFor(JobAction::Activate, call.id);
    if (!job)
        return job.error();
    if (job->status() == JobStatus::Paused)
        return setPaused(call, false);
    const auto activate = [call, spec = job->spec](const std::shared_ptr<const Account>&) {
        inBackground(
            &call.exchange,
            [snapshots = call.services.snapshots, spec](const Cancelled&) { return snapshots.driftOf(spec); },
            [call](const QString& warning) {
                respondWithJob(call, call.services.jobs.activate(call.member, call.id, warning));
            });
    };
    return call.withFilesOf(*job, activate);
}

Result<> exportJob(RouteCall& call, const Job& job)
{
    const QString format = call.exchange.request().query.value("format", "yaml").toLower();
    if (format != "yaml" && format != "json")
        return Error::at({{"format", Tr::tr("Give yaml or json, not %1.").arg(inQuotes(format))}});
    call.exchange.respond(
        http::Response{200, "application/" + format.toUtf8(),
                       jobFileText(call.services.library.seenBy(call.member).exported(job.spec), format == "json")});
    return {};
}

Result<> showAsTemplate(RouteCall& call, const Job& job)
{
    call.exchange.respond(http::Response::json(call.services.library.seenBy(call.member).templateFrom(job.spec)));
    return {};
}

Result<> listJobs(RouteCall& call)
{
    JobFilter filter{.name = call.text("name"), .project = call.text("project"), .group = call.text("group")};
    if (!filter.group.isEmpty() && !filter.name.isEmpty())
        call.refuse("group", Tr::tr("Give a name or a group, not both."));
    filter.before = call.number("cursor", filter.before, 0);
    filter.limit = static_cast<int>(call.number("limit", filter.limit, 1, 1000));
    for (const QString& key : call.text("status").split(',', Qt::SkipEmptyParts)) {
        if (const std::optional<JobStatus> status = fromKey<JobStatus>(key.trimmed()))
            filter.statuses << *status;
        else
            call.refuse("status",
                        Tr::tr("%1 is not a status.").arg(inQuotes(key)) + suggestion(key, allKeys<JobStatus>()));
    }
    filter.among = call.member.roles.keys();
    if (const Result<LibraryItem> project =
            call.services.library.find(call.member, {LibraryKind::Project, filter.project}))
        filter.project = project->name;
    else if (!filter.project.isEmpty())
        call.refuse("project", Tr::tr("There is no project named %1.").arg(inQuotes(filter.project)));
    if (call.check())
        call.exchange.respond(http::Response::json(call.services.ledger.list(filter)));
    return call.check();
}

Result<> stopGroup(RouteCall& call)
{
    const Result<Page<Job>> jobs = call.services.jobs.stopGroup(call.member, call.id);
    if (!jobs)
        return jobs.error();
    call.audit("sweep.stop", call.id, Tr::tr("Stopped the sweep %1.").arg(inQuotes(jobs->items.first().groupName)));
    call.respondWhenStored(http::Response::json(*jobs));
    return {};
}

Result<> showJob(RouteCall& call, const Job& job)
{
    call.exchange.respond(http::Response::json(job));
    return {};
}

Result<> showFootprint(RouteCall& call, const Job& job)
{
    const auto measure = [call, job](const std::shared_ptr<const Account>& account) {
        inBackground(
            &call.exchange,
            [files = call.services.files, job, account](const Cancelled&) { return files.footprint(job, *account); },
            [call](const Footprint& footprint) { call.exchange.respond(http::Response::json(footprint)); });
    };
    // A job can be deleted while its cluster is away, and of a plain sbatch job only the copy of its log goes.
    const Site* site = call.services.sites.of(job);
    return call.withFilesOf(site && site->status().hasFiles() && !job.external ? job : Job{.account = job.account},
                            measure);
}

Result<> suggestName(RouteCall& call)
{
    if (const std::optional<QString> fault = nameFault(call.text("name")))
        return Error::at({{"name", *fault}});
    const QString project = call.text("project").isEmpty() ? call.member.usualProject() : call.text("project");
    if (const Result<QString> seen = call.project(); !seen && !call.member.isSole)
        return seen.error();
    call.exchange.respond(http::Response::json(FreeName{call.services.jobs.freeNameFor(project, call.text("name"))}));
    return {};
}

Result<> uploadSnapshot(RouteCall& call)
{
    inBackground(
        &call.exchange,
        [snapshots = call.services.snapshots, file = call.exchange.request().bodyFile, upload = call.text("upload"),
         &account = call.account()](const Cancelled&) {
            return upload.isEmpty() ? snapshots.addArchive(file) : snapshots.addUpload(account, upload);
        },
        [&exchange = call.exchange](const Result<SnapshotInfo>& snapshot) { exchange.respond(snapshot, 201); });
    return {};
}

Result<> stopJob(RouteCall& call)
{
    const Result<Job> job = call.services.jobs.stop(call.id);
    if (job)
        call.audit("job.stop", *job, Tr::tr("Stopped %1."));
    respondWithJob(call, job);
    return {};
}

Result<> deleteJob(RouteCall& call)
{
    const Result<Job> job = call.services.jobs.remove(call.id);
    if (job)
        call.audit("job.delete", *job, Tr::tr("Deleted %1."));
    respondWithJob(call, job, 204);
    return {};
}

} // namespace

QList<Route> jobRoutes()
{
    return {
        {"POST", "/jobs", Needs::Member, {"dryRun", "folder"}, createJob},
        {"GET", "/jobs", Needs::Member, {"name", "project", "status", "limit", "cursor", "group"}, listJobs},
        {"POST", "/groups/{id}/stop", Needs::Member, {}, stopGroup},
        {"GET", "/jobs/{id}", Needs::SeeJob, {}, withJob(showJob)},
        {"DELETE", "/jobs/{id}", Needs::ControlJob, {}, deleteJob},
        {"POST", "/jobs/{id}/stop", Needs::ControlJob, {}, stopJob},
        {"POST", "/jobs/{id}/activate", Needs::ControlJob, {}, activateJob},
        {"POST", "/jobs/{id}/pause", Needs::ControlJob, {}, [](RouteCall& call) { return setPaused(call, true); }},
        {"GET", "/jobs/{id}/export", Needs::SeeJob, {"format"}, withJob(exportJob)},
        {"GET", "/jobs/{id}/template", Needs::SeeJob, {}, withJob(showAsTemplate)},
        {"GET", "/jobs/{id}/footprint", Needs::SeeJob, {}, withJob(showFootprint)},
        {"GET", "/free-name", Needs::Member, {"name", "project"}, suggestName},
        {"POST", "/snapshots", Needs::Work, {"upload"}, uploadSnapshot},
    };
}

} // namespace ty::server
