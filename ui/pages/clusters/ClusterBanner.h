#pragma once

#include "models/client/session/ServerSession.h"
#include "models/viewmodels/jobs/JobSet.h"

class QWidget;

namespace ty::ui {

/// Tells of a cluster that waits for a sign-in, or that is out of reach while the member has jobs there.
QWidget* makeClusterBanner(ServerSession& server, const JobSet& jobs);

} // namespace ty::ui
