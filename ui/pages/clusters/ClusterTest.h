#pragma once

#include "models/client/session/ServerSession.h"

class QWidget;

namespace ty::ui {

/// Connects to a cluster and checks each step, in a dialog that also asks what ssh asks.
void openClusterTest(QWidget* parent, ServerSession& server, const QString& cluster);

} // namespace ty::ui
