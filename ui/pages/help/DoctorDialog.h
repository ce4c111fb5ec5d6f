#pragma once

#include "models/client/session/ServerSession.h"

class QWidget;

namespace ty::ui {

/// Runs the checks of `trainctl doctor`, and shows each finding with its remedy.
void openDoctor(QWidget* parent, ServerSession& server);

} // namespace ty::ui
