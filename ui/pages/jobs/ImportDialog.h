#pragma once

#include "models/client/session/ServerSession.h"

#include <QWidget>

namespace ty::ui {

/// Asks for a folder, and imports its runs into the project. Closing the dialog stops that.
void chooseRunsToImport(QWidget* parent, ServerSession& server, const QString& project);

} // namespace ty::ui
