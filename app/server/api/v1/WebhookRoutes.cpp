#include "app/server/api/Route.h"
#include "app/server/jobs/submit/TaskSecrets.h"
#include "app/server/webhooks/WebhookService.h"
#include "models/domain/spec/LifeCycleKeys.h"
#include "models/domain/spec/Secrets.h"

namespace ty::server {
namespace {

Answer listDeliveries(RouteCall& call, const Job& job, WebhookService& webhooks)
{
    const qint64 before = call.number("cursor", std::numeric_limits<qint64>::max(), 0);
    const auto limit = static_cast<int>(call.number("limit", 1000, 1, 1000));
    TRY(call.check());
    return http::Response::json(webhooks.outbox().list(job.id, before, limit));
}

Result<> testWebhook(RouteCall& call, JobStore& jobStore, WebhookService& webhooks)
{
    const DocumentNode document = TRY(parseDocument(call.body()));
    QList<FieldError> errors;
    const Webhook webhook = readWebhook(FieldReader(document, errors));
    if (!errors.isEmpty())
        return Error::at(errors);
    const QString project = TRY(call.project());
    TRY(forbid(call.member.whyNotSubmit(project)));
    const JobSpec original = sealedSpecOf(call.text("job"), call.member, jobStore, call.libraries.vault());
    return webhooks.sendTest(
        unmasked({.webhooks = QList{webhook}}, original).receivers().first(), call.member.name, project, &call.exchange,
        [&exchange = call.exchange](const Delivery& delivery) { exchange.respond(http::Response::json(delivery)); });
}

Answer showWebhookKey(RouteCall& call, WebhookService& webhooks)
{
    return http::Response::json(WebhookKey{webhooks.keyOf(call.member.name)});
}

} // namespace

QList<Route> webhookRoutes()
{
    return {
        {"GET", "/jobs/{id}/deliveries", Needs::SeeJob, {"limit", "cursor"}, listDeliveries},
        {"POST", "/webhooks/test", Needs::Work, {"project", "job"}, testWebhook},
        {"GET", "/webhooks/key", Needs::Member, {}, showWebhookKey},
    };
}

} // namespace ty::server
