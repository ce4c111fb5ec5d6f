#pragma once

#include "models/client/session/ServerSession.h"

#include <QWidget>

namespace ty::ui {

/// The members, the API tokens and the audit log.
QWidget* makeAccessPage(ServerSession& server);

} // namespace ty::ui
