#include "ui/pages/common/WebhookTools.h"

#include "models/core/Text.h"
#include "models/document/FieldErrors.h"
#include "ui/pages/common/Verbs.h"
#include "ui/widgets/Controls.h"
#include "ui/widgets/Labels.h"
#include "ui/widgets/Layout.h"

#include <QClipboard>
#include <QGuiApplication>
#include <QTimer>

namespace ty::ui {

QWidget* makeWebhookTester(ServerSession& server, const std::function<std::pair<Webhook, JobSpec>()>& target)
{
    QPushButton* button = makeButton(Tr::tr("Send test"));
    offerWhileLive(button, server);
    auto* outcome = new ElidedLabel(Type::Caption);
    outcome->setAccessibleName(Tr::tr("Outcome of the test"));
    const auto call = std::make_shared<LatestCall>();
    QObject::connect(button, &QPushButton::clicked, outcome, [=, &server] {
        outcome->setText(Tr::tr("Sending…"));
        setColorRole(outcome, ColorRole::Muted);
        const auto [webhook, spec] = target();
        const QString sealedIn = spec.shell.value_or(CallerShell{}).job;
        server.api()
            .testWebhook(webhook, spec.project, sealedIn)
            .then(call->next(), [outcome](const Result<Delivery>& tried) {
                outcome->setText(tried ? tried->message : messagesOrText(tried.error()));
                setColorRole(outcome, tried && tried->state == DeliveryState::Delivered ? ColorRole::Success
                                                                                        : ColorRole::Danger);
            });
    });
    return panel(row({button, {outcome, 1}}));
}

QWidget* makeSigningKeyButton(ServerSession& server)
{
    const QString text = Tr::tr("Copy signing key");
    QPushButton* button = makeButton(text, ButtonKind::Quiet, "key");
    button->setToolTip(Tr::tr("A receiver checks the signatures with it, as Standard Webhooks describes"));
    offerWhileLive(button, server);
    QObject::connect(button, &QPushButton::clicked, button, [=, &server] {
        server.api().webhookKey().then(button, [=](const Result<WebhookKey>& own) {
            if (own)
                QGuiApplication::clipboard()->setText(own->key);
            setLabel(button, own ? Tr::tr("Copied") : Tr::tr("The server did not answer"));
            QTimer::singleShot(std::chrono::seconds(2), button, [=] { setLabel(button, text); });
        });
    });
    return button;
}

} // namespace ty::ui
