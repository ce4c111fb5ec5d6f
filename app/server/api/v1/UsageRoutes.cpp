#include "app/server/api/RequestBody.h"
#include "app/server/api/Route.h"
#include "models/core/Paths.h"
#include "models/core/Refusals.h"

namespace ty::server {
namespace {

Result<> showUsage(RouteCall& call)
{
    const Result<QString> project = call.project();
    const UsageQuery query{
        call.choice<UsageGrouping>("by").value_or(UsageGrouping::Both), call.time("from"), call.time("to"),
        project && !call.text("project").isEmpty() ? *project : call.text("project"), call.text("cluster")};
    const QString format = call.word("format", {"json", "csv"});
    if (query.to && query.from > query.to)
        call.refuse("to", Tr::tr("The end lies before the beginning."));
    // A project or a cluster that has been deleted may still have its record.
    if (!query.cluster.isEmpty() && !call.services.library.library().find(LibraryKind::Cluster, query.cluster)
        && call.services.usage.report({.cluster = query.cluster}, call.member).items.isEmpty())
        call.refuse("cluster", Tr::tr("There is no cluster named %1.").arg(inQuotes(query.cluster)));
    if (!query.project.isEmpty() && !project
        && call.services.usage.report({.project = query.project}, call.member).items.isEmpty())
        call.refuse("project", noSuchProject(query.project));
    if (!call.check())
        return call.check();
    const Usage usage = call.services.usage.report(query, call.member);
    call.exchange.respond(format == "csv" ? http::Response{200, "text/csv; charset=utf-8", usageCsv(usage)}
                                          : http::Response::json(usage));
    return {};
}

Result<> showDisk(RouteCall& call)
{
    call.respondFromPool([survey = call.services.disk.survey()](const Cancelled& cancelled) {
        const Result<DiskUse> disk = survey(cancelled);
        return disk ? http::Response::json(*disk) : http::Response::problem(disk.error());
    });
    return {};
}

Result<> chooseJobsFolder(RouteCall& call)
{
    const QString folder = absolutePath(call.text("path"), {}, call.account().home());
    if (Result<> chosen = call.services.disk.chooseJobsFolder(folder); !chosen)
        return chosen;
    call.audit("disk.folder", folder, Tr::tr("Chose %1 for the folders of new jobs.").arg(inQuotes(folder)));
    call.respondWhenStored(http::Response{204});
    return {};
}

Result<> cleanUpDisk(RouteCall& call)
{
    static const QList<Key<CleanUp>> keys{wordsKey("jobs", &CleanUp::jobs), wordsKey("cache", &CleanUp::cache)};
    const Result<CleanUp> wanted = readBody(call, keys, "jobs: [ID], cache: [ID]");
    if (!wanted)
        return wanted.error();
    const auto auditJob = [call](const Job& job) {
        call.audit("job.delete", job, Tr::tr("Deleted %1 for good, in a clean-up."));
    };
    call.services.disk.cleanUp(&call.exchange, *wanted, auditJob, [call](const Result<CleanUp>& done) {
        if (!done) {
            call.settle(done.error());
            return;
        }
        for (const QString& id : done->cache)
            call.audit("download.delete", id, Tr::tr("Removed the download %1, in a clean-up.").arg(id));
        call.respondWhenStored(http::Response::json(*done));
    });
    return {};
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
