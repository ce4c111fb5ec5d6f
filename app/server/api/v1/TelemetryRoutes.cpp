#include "app/server/api/JobActions.h"
#include "app/server/api/Route.h"
#include "app/server/engines/launch/TaskOrders.h"
#include "app/server/telemetry/MetricReader.h"

namespace ty::server {
namespace {

Result<> listEvents(RouteCall& call, const Job& job)
{
    call.exchange.respond(http::Response::json(Page<JobEvent>{call.services.store.events(job.id)}));
    return {};
}

Result<> showMetrics(RouteCall& call, const Job& job)
{
    const Time to = call.time("to").value_or(job.current().endedAt.value_or(now()));
    const Time from = call.time("from").value_or(std::min(to, job.attempts.first().startedAt.value_or(job.createdAt)));
    if (from > to && !call.text("to").isEmpty())
        call.refuse("from", Tr::tr("It is later than “to”."));
    const MetricQuery query{from, std::max(from, to), call.number("points", 2000, 0, 1'000'000)};
    QList<SampledTask> tasks;
    for (const Attempt& attempt : job.attempts)
        tasks << sampledTasks(job, attempt, call.services.files);
    if (!call.text("task").isEmpty())
        tasks.removeIf([name = call.task(job).task](const SampledTask& task) { return task.name != name; });
    if (call.check()) {
        call.respondFromPool(
            [tasks, query](const Cancelled&) { return http::Response::json(readMetrics(tasks, query)); });
    }
    return call.check();
}

/// The job itself whenever it changes, and a nudge whenever one of its other parts has grown.
Result<> watchJob(RouteCall& call, const Job& job)
{
    http::Exchange& exchange = call.exchange;
    const Services& services = call.services;
    const auto nudge = [&exchange, id = job.id](const QByteArray& type) {
        return [&exchange, id, type](const QString& changed) {
            if (changed == id && !exchange.isCongested())
                exchange.send(serverSentEvent(type, "{}"));
        };
    };
    beginEventStream(exchange);
    exchange.send(serverSentEvent("job", toJson(job)));
    QObject::connect(&services.dispatcher.tracker(), &Tracker::logGrew, &exchange, nudge("log"));
    QObject::connect(&services.dispatcher.tracker(), &Tracker::samplesGrew, &exchange, nudge("metrics"));
    QObject::connect(&services.webhooks, &WebhookService::deliveriesChanged, &exchange, nudge("deliveries"));
    QObject::connect(&services.repository, &JobRepository::eventAdded, &exchange, nudge("events"));
    QObject::connect(&services.repository, &JobRepository::changed, &exchange,
                     [&exchange, id = job.id](const Job& changed) {
                         if (changed.id == id && exchange.isCongested())
                             exchange.deleteLater();
                         else if (changed.id == id)
                             exchange.send(serverSentEvent("job", toJson(changed)));
                     });
    QObject::connect(&services.repository, &JobRepository::removed, &exchange,
                     [&exchange, id = job.id](const QString& removed) {
                         if (removed == id) {
                             exchange.send(serverSentEvent("deleted", toJson(JobReference{id})));
                             exchange.finish();
                         }
                     });
    return {};
}

Result<> showEstimate(RouteCall& call, const Job& job)
{
    call.exchange.respond(http::Response::json(call.services.estimator.estimate(job)));
    return {};
}

Result<> listCheckpoints(RouteCall& call, const Job& job)
{
    const auto list = [job](const Account& account) {
        return http::Response::json(Page<Checkpoint>{checkpointsOf(job, account)});
    };
    return call.withFilesOf(job, [call, list](const std::shared_ptr<const Account>& account) {
        call.respondFromPool([list, account](const Cancelled&) { return list(*account); });
    });
}

} // namespace

QList<Route> telemetryRoutes()
{
    return {
        {"GET", "/jobs/{id}/events", Needs::SeeJob, {}, withJob(listEvents)},
        {"GET", "/jobs/{id}/metrics", Needs::SeeJob, {"from", "to", "points", "task"}, withJob(showMetrics)},
        {"GET", "/jobs/{id}/estimate", Needs::SeeJob, {}, withJob(showEstimate)},
        {"GET", "/jobs/{id}/checkpoints", Needs::SeeJob, {}, withJob(listCheckpoints)},
        {"GET", "/jobs/{id}/watch", Needs::SeeJob, {}, withJob(watchJob)},
    };
}

} // namespace ty::server
