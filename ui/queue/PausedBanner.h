#pragma once

#include "models/client/LiveServer.h"

#include <QWidget>

namespace ty::ui {

/// Shown while the server's own queue is paused, since only the jobs at its front give that as their reason.
QWidget* makePausedBanner(LiveServer& server);

} // namespace ty::ui
