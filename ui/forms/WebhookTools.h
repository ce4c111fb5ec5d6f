#pragma once

#include "models/client/LiveServer.h"

class QWidget;

namespace ty::ui {

/// "Send test", with the outcome beside it. `target` gives the webhook and its project.
QWidget* makeWebhookTester(LiveServer& server, const std::function<std::pair<Webhook, QString>()>& target);

/// Copies the key with which a receiver checks the signatures.
QWidget* makeSigningKeyButton(LiveServer& server);

} // namespace ty::ui
