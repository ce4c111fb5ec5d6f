#include "app/server/api/ChangeFeed.h"
#include "app/server/api/Route.h"
#include "app/server/engines/launch/TaskOrders.h"
#include "app/server/jobs/queue/Estimator.h"
#include "app/server/telemetry/MetricReader.h"
#include "app/server/webhooks/WebhookService.h"
#include "models/domain/access/ServerInfo.h"

namespace ty::server {
namespace {

Answer listEvents(RouteCall&, const Job& job, JobStore& jobStore)
{
    return http::Response::json(Page<JobEvent>{jobStore.events(job.id)});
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
        tasks << sampledTasks(job, attempt, call.files);
    if (!call.text("task").isEmpty())
        tasks.removeIf([name = call.task(job).task](const SampledTask& task) { return task.name != name; });
    TRY(call.check());
    call.respondFromPool([tasks, query] { return http::Response::json(readMetrics(tasks, query)); });
    return {};
}

/// The job itself whenever it changes, and a nudge whenever one of its other parts has grown.
Result<> watchJob(RouteCall& call, const Job& job, const JobController& controller, JobRepository& repository,
                  WebhookService& webhooks)
{
    http::Exchange& exchange = call.exchange;
    const auto nudge = [&exchange, id = job.id](const QByteArray& type) {
        return [&exchange, id, type](const QString& changed) {
            if (changed == id && !exchange.isCongested())
                exchange.send(serverSentEvent(type, "{}"));
        };
    };
    beginEventStream(exchange);
    exchange.send(serverSentEvent("job", toJson(job)));
    QObject::connect(&controller, &JobController::logGrew, &exchange, nudge("log"));
    QObject::connect(&controller, &JobController::samplesGrew, &exchange, nudge("metrics"));
    QObject::connect(&webhooks, &WebhookService::deliveriesChanged, &exchange, nudge("deliveries"));
    QObject::connect(&repository, &JobRepository::eventAdded, &exchange, nudge("events"));
    QObject::connect(&repository, &JobRepository::changed, &exchange, [&exchange, id = job.id](const Job& changed) {
        if (changed.id != id)
            return;
        if (exchange.isCongested())
            exchange.deleteLater();
        else
            exchange.send(serverSentEvent("job", toJson(changed)));
    });
    QObject::connect(&repository, &JobRepository::removed, &exchange, [&exchange, id = job.id](const QString& removed) {
        if (removed == id) {
            exchange.send(serverSentEvent("deleted", toJson(JobReference{id})));
            exchange.finish();
        }
    });
    return {};
}

Answer showEstimate(RouteCall&, const Job& job, const Estimator& estimator)
{
    return http::Response::json(estimator.estimate(job));
}

} // namespace

QList<Route> telemetryRoutes()
{
    return {
        {"GET", "/jobs/{id}/events", Needs::SeeJob, {}, listEvents},
        {"GET", "/jobs/{id}/metrics", Needs::SeeJob, {"from", "to", "points", "task"}, showMetrics},
        {"GET", "/jobs/{id}/estimate", Needs::SeeJob, {}, showEstimate},
        {"GET", "/jobs/{id}/watch", Needs::SeeJob, {}, watchJob},
    };
}

} // namespace ty::server
