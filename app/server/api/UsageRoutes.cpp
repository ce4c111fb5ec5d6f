#include "app/server/api/Route.h"
#include "models/domain/FieldReader.h"

namespace ty::server {
namespace {

Result<> showUsage(RouteCall& call)
{
    const UsageQuery query{call.choice<UsageGrouping>("by").value_or(UsageGrouping::Both), call.time("from"),
                           call.time("to"), call.text("project")};
    const QString format = call.exchange.request().query.value("format", "json").toLower();
    if (format != "json" && format != "csv")
        call.refuse("format", Tr::tr("Give json or csv, not %1.").arg(inQuotes(format)));
    if (query.to && query.from > query.to)
        call.refuse("to", Tr::tr("The end lies before the beginning."));
    // A project that has been deleted may still have its record.
    if (!query.project.isEmpty() && !call.project()
        && call.services.usage.report({.project = query.project}, call.member).items.isEmpty())
        call.refuse("project", Tr::tr("There is no project named %1.").arg(inQuotes(query.project)));
    if (!call.check())
        return call.check();
    const Usage usage = call.services.usage.report(query, call.member);
    call.exchange.respond(format == "csv" ? http::Response{200, "text/csv; charset=utf-8", usageCsv(usage)}
                                          : http::Response::json(usage));
    return {};
}

Result<> showDisk(RouteCall& call)
{
    inBackground(
        &call.exchange,
        [survey = call.services.disk.survey()](const Cancelled& cancelled) {
            return http::Response::json(survey(cancelled));
        },
        [&exchange = call.exchange](const http::Response& response) { exchange.respond(response); });
    return {};
}

Result<> cleanUpDisk(RouteCall& call)
{
    const Result<Node> document = parseDocument(call.exchange.request().body);
    if (!document)
        return document.error();
    CleanUp wanted;
    QList<FieldError> faults;
    if (const FieldReader in(*document, faults); in.expectMap("jobs: [ID], cache: [ID]")) {
        for (const auto& [key, entry] : in.entries({"jobs", "cache"}))
            (key == "jobs" ? wanted.jobs : wanted.cache) = entry.words();
    }
    if (!faults.isEmpty())
        return Error::at(faults);
    const CleanUp done = call.services.disk.cleanUp(
        wanted, [&call](const Job& job) { call.audit("job.delete", job, Tr::tr("Deleted %1, in a clean-up.")); });
    for (const QString& id : done.cache)
        call.audit("download.delete", id, Tr::tr("Removed the download %1, in a clean-up.").arg(id));
    call.respondWhenStored(http::Response::json(done));
    return {};
}

} // namespace

QList<Route> usageRoutes()
{
    return {
        {"GET", "/usage", Needs::Member, {"by", "from", "to", "project", "format"}, showUsage},
        {"GET", "/disk", Needs::Admin, {}, showDisk},
        {"POST", "/disk/clean-up", Needs::Admin, {}, cleanUpDisk},
    };
}

} // namespace ty::server
