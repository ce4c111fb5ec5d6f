#include "app/cli/support/Command.h"
#include "models/client/api/Pages.h"

namespace ty::cli {
namespace {

void declareDeliveries(Command command)
{
    command.runs([which = command.job(), &json = command.json()](Session& session) -> Result<int> {
        const Job job = TRY(session.findJob(which.job, which.project));
        const QList<Delivery> deliveries = TRY(
            allPages<Delivery>([&](const QString& cursor) { return session.api().deliveries(job.id, cursor); }).wait());
        QList<QStringList> rows{{"TIME", "EVENT", "STATE", "TRIES", "NEXT TRY", "RECEIVER", "RESULT"}};
        for (const Delivery& delivery : deliveries)
            rows << QStringList{timeText(delivery.createdAt),
                                delivery.subject(),
                                keyOf(delivery.state),
                                QString::number(delivery.tries),
                                timeText(delivery.nextTryAt),
                                delivery.url,
                                delivery.message};
        printTableOrJson(json, deliveries, rows);
        return 0;
    });
}

void declareWebhookTest(Command command)
{
    const QString& url = command.text("URL", "The receiver's address");
    const QString& credential =
        command.text("--credential NAME", "Sign with this credential's secret, instead of your key");
    const QString& project = command.text("--project NAME", "The credential's project");
    const bool& json = command.json();
    command.runs([&](Session& session) -> Result<int> {
        const Delivery tried =
            TRY(session.ask(session.api().testWebhook({.url = url, .credential = credential}, project)));
        printLineOrJson(json, tried, tried.message);
        return tried.state == DeliveryState::Delivered ? 0 : 1;
    });
}

} // namespace

void declareWebhook(Command command)
{
    declareDeliveries(command.subcommand("deliveries", "List what a job's webhooks have sent, and what still waits"));
    declareWebhookTest(command.subcommand("test", "Send a test message; exits 0 only if the receiver takes it"));
    Command key = command.subcommand("key", "Print the key with which a receiver checks the signatures");
    key.runs([&json = key.json()](Session& session) -> Result<int> {
        const WebhookKey own = TRY(session.ask(session.api().webhookKey()));
        printLineOrJson(json, own, own.key);
        return 0;
    });
}

} // namespace ty::cli
