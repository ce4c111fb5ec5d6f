#pragma once

#include "models/client/session/ServerSession.h"
#include "models/client/session/ServerProfiles.h"

#include <QWidget>

namespace ty::ui {

/// Asks for a server's address, a name and a password, and once about a certificate that is not known.
void openSignInDialog(QWidget* parent, const ServerBook& book, const QString& url,
                      const std::function<void(const ServerLocator&)>& signedIn);

void openPasswordDialog(QWidget* parent, LiveServer& server);

} // namespace ty::ui
