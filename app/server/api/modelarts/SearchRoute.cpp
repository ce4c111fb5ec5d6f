#include "app/server/api/JobQueries.h"
#include "app/server/api/modelarts/JobReply.h"
#include "app/server/api/modelarts/ModelArts.h"
#include "app/server/api/translation/Field.h"
#include "app/server/api/translation/Translation.h"
#include "app/server/jobs/actions/JobService.h"

namespace ty::server::modelarts {
namespace {

using Condition = std::function<bool(const JobHeading&)>;

Condition readPeriod(const Field& filter)
{
    const QList<Field> values = filter["value"].items();
    if (filter["operator"].choice({"between"}).isEmpty() || values.size() != 2)
        filter.refuse(Tr::tr("create_time takes the operator between, and two times."));
    std::array<std::optional<Time>, 2> ends;
    for (qsizetype i = 0; i < 2 && i < values.size(); ++i) {
        ends.at(i) = parseTime(values[i].scalar());
        if (values[i].isGiven() && !ends.at(i))
            values[i].refuse(Tr::tr("Give milliseconds since 1970, or a time such as 2026-01-31T14:00:00Z."));
    }
    return [ends](const JobHeading& job) {
        return job.createdAt >= ends[0].value_or(Time::min()) && job.createdAt <= ends[1].value_or(Time::max());
    };
}

/// A filter whose values are all empty lets every job pass, whatever its key.
Condition readFilter(const Field& filter, const RouteCall& call)
{
    QStringList values;
    for (const Field& value : filter["value"].items())
        values << value.scalar();
    values.removeAll(QString());
    if (values.isEmpty())
        return [](const JobHeading&) { return true; };
    const QString key = filter["key"].required().choice({"name", "id", "job_id", "phase", "create_time", "kind",
                                                         "algorithm_name", "algorithm_id", "user_name", "user_id"});
    if (key == "create_time")
        return readPeriod(filter);
    const QString operation = filter["operator"].required().choice({"in", "like", "not"});
    for (const Field& value : key == "phase" && operation != "like" ? filter["value"].items() : QList<Field>())
        std::ignore = value.choice(allPhases());
    QHash<QString, QString> algorithmIds;
    for (const LibraryItem& item : call.library().usableIn(LibraryKind::Template, call.scope))
        algorithmIds[item.name] = item.id;

    return [=](const JobHeading& job) {
        QString own = job.id;
        if (key == "name")
            own = job.name;
        else if (key == "phase")
            own = phaseOf(job.status, job.reason);
        else if (key == "kind")
            own = "job";
        else if (key == "algorithm_name")
            own = job.templateName;
        else if (key == "algorithm_id")
            own = algorithmIds.value(job.templateName);
        else if (key.startsWith("user"))
            own = job.owner;
        if (operation == "like")
            return std::ranges::any_of(values,
                                       [&own](const QString& part) { return own.contains(part, Qt::CaseInsensitive); });
        return values.contains(own, key == "name" ? Qt::CaseSensitive : Qt::CaseInsensitive) == (operation == "in");
    };
}

Handled search(RouteCall& call, Dispatcher& dispatcher, EngineRegistry& engines, JobService& jobs, JobStore& jobStore)
{
    Body body(call.body());
    const qint64 page = body["offset"].whole(0).value_or(0);
    const qint64 limit = body["limit"].whole(1, 50).value_or(10);
    const bool oldestFirst = body["order"].choice({"desc", "asc"}) == "asc";
    std::ignore = body["sort_by"].choice({"create_time"});
    for (const char* key : {"group_by", "tags", "host_ips", "train_type"})
        body[key].unsupported();
    if (body["workspace_id"].text() != "0")
        body["workspace_id"].unsupported();
    QList<Condition> conditions;
    for (const Field& filter : body["filters"].items().mid(0, 21))
        conditions << readFilter(filter, call);
    if (conditions.size() > 20)
        body["filters"].refuse(Tr::tr("A search has 20 filters at most."));
    CO_TRY(body.check());

    const auto isWanted = [conditions](const JobHeading& job) {
        return std::ranges::all_of(conditions, [&job](const Condition& holds) { return holds(job); });
    };
    QList<JobHeading> found = CO_TRY(co_await findHeadings(jobStore, {call.scope}, isWanted).on(call.owner()));
    if (oldestFirst)
        std::ranges::reverse(found);
    QJsonArray items;
    for (const JobHeading& heading : found.mid(page * limit, limit)) {
        if (const Result<Job> job = jobs.find(heading.id))
            items << writeJob(*job, call, dispatcher, engines);
    }
    call.exchange.respond(jsonReply({{"total", found.size()},
                                     {"count", items.size()},
                                     {"limit", limit},
                                     {"offset", page},
                                     {"sort_by", "create_time"},
                                     {"order", oldestFirst ? "asc" : "desc"},
                                     {"workspace_id", "0"},
                                     {"items", items}}));
    co_return {};
}

} // namespace

Route searchRoute()
{
    return {"POST", "/v2/{project}/training-job-searches", Needs::Member, {}, search};
}

} // namespace ty::server::modelarts
