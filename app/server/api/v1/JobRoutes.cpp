#include "app/server/api/JobActions.h"
#include "app/server/jobs/lifecycle/ClusterJobs.h"
#include "models/core/Refusals.h"
#include "models/domain/job/JobName.h"
#include "models/domain/spec/JobFields.h"
#include "models/wire/DocumentText.h"

namespace ty::server {
namespace {

Result<> createJob(RouteCall& call)
{
    const http::Request& request = call.exchange.request();
    const bool dryRun = call.flag("dryRun");
    const Result<DocumentNode> document = parseDocument(request.body);
    if (!call.check() || !document)
        return document ? call.check() : document.error();
    const Result<JobSpec> spec = readJobSpec(*document);
    if (!spec)
        return spec.error();
    const QString series = call.text("series");
    if (const std::optional<QString> fault = series.isEmpty() ? std::nullopt : nameFault(series))
        return Error::at({{"series", *fault}});
    NewJob job{.spec = *spec,
               .folder = call.text("folder"),
               .submission = {.key = QString::fromLatin1(request.headers.value("idempotency-key")), .series = series},
               .done = [call](const Result<Job>& made) {
                   if (made)
                       call.respondCreated(*made);
                   else
                       call.settle(made.error());
               }};
    if (dryRun)
        job.onlyPlanned = [call](const JobPlan& plan) { call.exchange.respond(http::Response::json(plan)); };
    return submitJob(call, job);
}

Result<> exportJob(RouteCall& call, const Job& job)
{
    const QString format = call.word("format", {"yaml", "json"});
    if (!call.check())
        return call.check();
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
    filter.series = call.text("series");
    if (!filter.series.isEmpty() && !(filter.group.isEmpty() && filter.name.isEmpty()))
        call.refuse("series", Tr::tr("Give a series, a name or a group, and not several."));
    filter.deleted = call.flag("deleted");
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
        call.refuse("project", noSuchProject(filter.project));
    if (call.check())
        call.exchange.respond(http::Response::json(call.services.repository.list(filter)));
    return call.check();
}

Result<> showJob(RouteCall& call, const Job& job)
{
    call.exchange.respond(http::Response::json(job));
    return {};
}

Result<> showFootprint(RouteCall& call)
{
    const std::optional<Job> found = call.services.repository.findAnywhere(call.id);
    if (!found || !call.member.sees(found->spec.project))
        return noSuchJob(call.id);
    const Job& job = *found;
    // A job can be deleted while its cluster is away, and of a plain sbatch job only the copy of its log goes.
    const JobFiles& files = call.services.files;
    const auto there = job.external ? nullptr : filesOf(job, files, call.services.engines);
    call.respondFromPool([files, job, account = there ? there : files.accountOf(job).borrowed()](const Cancelled&) {
        return http::Response::json(files.footprint(job, *account));
    });
    return {};
}

Result<> suggestName(RouteCall& call)
{
    if (const std::optional<QString> fault = nameFault(call.text("name")))
        return Error::at({{"name", *fault}});
    const QString project = call.text("project").isEmpty() ? call.member.usualProject() : call.text("project");
    if (const Result<QString> seen = call.project(); !seen && !call.member.isSingleUser)
        return seen.error();
    call.exchange.respond(http::Response::json(FreeName{call.services.jobs.freeNameFor(project, call.text("name"))}));
    return {};
}

Result<> uploadSnapshot(RouteCall& call)
{
    inBackground([snapshots = call.services.snapshots.sentBy(call.member.name), file = call.exchange.request().bodyFile,
         upload = call.text("upload"), &account = call.account()](const Cancelled&) {
            return upload.isEmpty() ? snapshots.addArchive(file) : snapshots.addUpload(account, upload);
        }).then(&call.exchange, [&exchange = call.exchange](const Result<SnapshotInfo>& snapshot) { exchange.respond(snapshot, 201); });
    return {};
}

} // namespace

QList<Route> jobRoutes()
{
    return {
        {"POST", "/jobs", Needs::Member, {"dryRun", "folder", "series"}, createJob},
        {"GET",
         "/jobs",
         Needs::Member,
         {"name", "project", "status", "limit", "cursor", "group", "series", "deleted"},
         listJobs},
        {"GET", "/jobs/{id}", Needs::SeeJob, {}, withJob(showJob)},
        {"GET", "/jobs/{id}/export", Needs::SeeJob, {"format"}, withJob(exportJob)},
        {"GET", "/jobs/{id}/template", Needs::SeeJob, {}, withJob(showAsTemplate)},
        {"GET", "/jobs/{id}/footprint", Needs::Member, {}, showFootprint},
        {"GET", "/free-name", Needs::Member, {"name", "project"}, suggestName},
        {"POST", "/snapshots", Needs::Work, {"upload"}, uploadSnapshot},
    };
}

} // namespace ty::server
