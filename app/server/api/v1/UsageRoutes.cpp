#include "app/server/api/RequestBody.h"
#include "app/server/api/Route.h"
#include "app/server/usage/DiskService.h"
#include "app/server/usage/UsageLog.h"
#include "models/core/Paths.h"
#include "models/core/Refusals.h"

namespace ty::server {
namespace {

Answer showUsage(RouteCall& call, const UsageLog& usageLog)
{
    const Result<QString> project = call.project();
    const UsageQuery query{
        call.choice<UsageGrouping>("by").value_or(UsageGrouping::Both), call.time("from"), call.time("to"),
        project && !call.text("project").isEmpty() ? *project : call.text("project"), call.text("cluster")};
    const QString format = call.word("format", {"json", "csv"});
    if (query.to && query.from > query.to)
        call.refuse("to", Tr::tr("The end lies before the beginning."));
    // A project or a cluster that has been deleted may still have its record.
    if (!query.cluster.isEmpty() && !call.libraries.library().find(LibraryKind::Cluster, query.cluster)
        && usageLog.report({.cluster = query.cluster}, call.member).items.isEmpty())
        call.refuse("cluster", Tr::tr("There is no cluster named %1.").arg(inQuotes(query.cluster)));
    if (!query.project.isEmpty() && !project
        && usageLog.report({.project = query.project}, call.member).items.isEmpty())
        call.refuse("project", noSuchProject(query.project));
    TRY(call.check());
    const Usage usage = usageLog.report(query, call.member);
    if (format == "csv")
        return http::Response{200, "text/csv; charset=utf-8", usageCsv(usage)};
    return http::Response::json(usage);
}

Result<> showDisk(RouteCall& call, const DiskService& diskService)
{
    call.respondFromPool(
        [survey = diskService.survey()](const Cancelled& cancelled) { return http::Response::of(survey(cancelled)); });
    return {};
}

Answer chooseJobsFolder(RouteCall& call, const DiskService& diskService)
{
    const QString folder = absolutePath(call.text("path"), {}, call.account().home());
    TRY(diskService.chooseJobsFolder(folder));
    call.audit("disk.folder", folder, Tr::tr("Chose %1 for the folders of new jobs.").arg(inQuotes(folder)));
    return http::Response{204};
}

Async<Answer> cleanUpDisk(RouteCall& call, const DiskService& diskService)
{
    static const QList<Key<CleanUp>> keys{wordsKey("jobs", &CleanUp::jobs), wordsKey("cache", &CleanUp::cache)};
    const CleanUp wanted = CO_TRY(readBody(call, keys, "jobs: [ID], cache: [ID]"));
    const auto auditJob = [call](const Job& job) {
        call.audit("job.delete", job, Tr::tr("Deleted %1 for good, in a clean-up."));
    };
    const CleanUp done = CO_TRY(co_await diskService.cleanUp(call.owner(), wanted, auditJob));
    for (const QString& id : done.cache)
        call.audit("download.delete", id, Tr::tr("Removed the download %1, in a clean-up.").arg(id));
    co_return http::Response::json(done);
}

} // namespace

QList<Route> usageRoutes()
{
    return {
        {"GET", "/usage", Needs::Member, {"by", "from", "to", "project", "cluster", "format"}, showUsage},
        {"GET", "/disk", Needs::Admin, {}, showDisk},
        {"PUT", "/disk/folder", Needs::Admin, {"path"}, chooseJobsFolder},
        {"POST", "/disk/clean-up", Needs::Admin, {}, cleanUpDisk},
    };
}

} // namespace ty::server
