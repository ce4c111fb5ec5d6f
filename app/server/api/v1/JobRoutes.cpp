#include "app/server/api/Route.h"
#include "app/server/engines/EngineRegistry.h"
#include "app/server/jobs/lifecycle/JobRepository.h"
#include "app/server/jobs/submit/SubmitService.h"
#include "models/core/Refusals.h"
#include "models/domain/access/ServerInfo.h"
#include "models/domain/job/JobName.h"
#include "models/domain/job/JobPlan.h"
#include "models/domain/spec/JobFields.h"
#include "models/wire/DocumentText.h"

namespace ty::server {
namespace {

Handled createJob(RouteCall& call, SubmitService& submits)
{
    const http::Request& request = call.exchange.request();
    const bool dryRun = call.flag("dryRun");
    const DocumentNode document = CO_TRY(parseDocument(request.body));
    CO_TRY(call.check());
    const JobSpec spec = CO_TRY(readJobSpec(document));
    const QString series = call.text("series");
    if (const std::optional<QString> error = series.isEmpty() ? std::nullopt : nameError(series))
        co_return Error::at({{"series", *error}});
    const NewJob job{spec,
                     call.text("folder"),
                     {.key = QString::fromLatin1(request.headers.value("idempotency-key")), .series = series}};
    if (dryRun) {
        const JobPlan plan = CO_TRY(co_await submits.plan(call.owner(), call.member, job));
        call.exchange.respond(http::Response::json(plan));
    } else {
        const Job made = CO_TRY(co_await submits.submit(call.owner(), call.member, job));
        call.respondCreated(made);
    }
    co_return {};
}

Answer exportJob(RouteCall& call, const Job& job)
{
    const QString format = call.word("format", {"yaml", "json"});
    TRY(call.check());
    return http::Response{200, "application/" + format.toUtf8(),
                          jobFileText(call.library().exported(job.spec), format == "json")};
}

Answer showAsTemplate(RouteCall& call, const Job& job)
{
    return http::Response::json(call.library().templateFrom(job.spec));
}

Answer listJobs(RouteCall& call, JobRepository& repository)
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
    if (const Result<LibraryItem> project = call.libraries.find(call.member, {LibraryKind::Project, filter.project}))
        filter.project = project->name;
    else if (!filter.project.isEmpty())
        call.refuse("project", noSuchProject(filter.project));
    TRY(call.check());
    return http::Response::json(repository.list(filter));
}

Answer showJob(RouteCall&, const Job& job)
{
    return http::Response::json(job);
}

Result<> showFootprint(RouteCall& call, EngineRegistry& engines, JobRepository& repository)
{
    const std::optional<Job> found = repository.findAnywhere(call.id);
    if (!found || !call.member.sees(found->spec.project))
        return noSuchJob(call.id);
    const Job& job = *found;
    // A job can be deleted while its cluster is away, and of a plain sbatch job only the copy of its log goes.
    const JobFiles& files = call.files;
    const auto there = job.external ? nullptr : engines.filesOf(job);
    call.respondFromPool([files, job, account = there ? there : files.accountOf(job).borrowed()] {
        return http::Response::json(files.footprint(job, *account));
    });
    return {};
}

Answer suggestName(RouteCall& call, SubmitService& submits)
{
    if (const std::optional<QString> error = nameError(call.text("name")))
        return Error::at({{"name", *error}});
    const QString project = call.text("project").isEmpty() ? call.member.usualProject() : call.text("project");
    if (const Result<QString> seen = call.project(); !seen && !call.member.isSingleUser)
        return seen.error();
    return http::Response::json(FreeName{submits.freeNameFor(project, call.text("name"))});
}

Result<> uploadSnapshot(RouteCall& call, const Snapshots& snapshots)
{
    call.respondFromPool([snapshots = snapshots.sentBy(call.member.name), file = call.exchange.request().bodyFile,
                          upload = call.text("upload"), &account = call.account()] {
        return http::Response::of(upload.isEmpty() ? snapshots.addArchive(file) : snapshots.addUpload(account, upload),
                                  201);
    });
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
        {"GET", "/jobs/{id}", Needs::SeeJob, {}, showJob},
        {"GET", "/jobs/{id}/export", Needs::SeeJob, {"format"}, exportJob},
        {"GET", "/jobs/{id}/template", Needs::SeeJob, {}, showAsTemplate},
        {"GET", "/jobs/{id}/footprint", Needs::Member, {}, showFootprint},
        {"GET", "/free-name", Needs::Member, {"name", "project"}, suggestName},
        {"POST", "/snapshots", Needs::Work, {"upload"}, uploadSnapshot},
    };
}

} // namespace ty::server
