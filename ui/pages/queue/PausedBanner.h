#pragma once

#include "models/client/session/ServerSession.h"
#include "ui/widgets/Notices.h"

namespace ty::ui {

/// Shown while a queue of Trainyard's own is paused, since only the jobs at its front give that as their reason.
class PausedBanner : public Banner {
    Q_OBJECT

public:
    explicit PausedBanner(ServerSession& server);

private:
    void askClusters();
    void note(const QString& place, bool isPaused);

    ServerSession& m_server;
    QStringList m_paused;
    LatestCall m_asking;
};

} // namespace ty::ui
