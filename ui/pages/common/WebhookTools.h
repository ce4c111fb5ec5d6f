#pragma once

#include "models/client/session/ServerSession.h"

class QWidget;

namespace ty::ui {

/// "Send test", with the outcome beside it. `target` gives the webhook and the job that has it.
QWidget* makeWebhookTester(ServerSession& server, const std::function<std::pair<Webhook, JobSpec>()>& target);

/// Copies the key with which a receiver checks the signatures.
QWidget* makeSigningKeyButton(ServerSession& server);

} // namespace ty::ui
