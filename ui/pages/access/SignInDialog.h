#pragma once

#include "models/client/session/ServerProfiles.h"
#include "models/client/session/ServerSession.h"

#include <QWidget>

namespace ty::ui {

/// Asks for a server's address, a name and a password, and once about a certificate that is not known.
void openSignInDialog(QWidget* parent, const ServerProfiles& profiles, const QString& url,
                      const std::function<void(const ServerLocator&)>& signedIn);

void openPasswordDialog(QWidget* parent, ServerSession& server);

} // namespace ty::ui
