#pragma once

#include "models/client/LiveServer.h"
#include "models/items/Refresher.h"
#include "ui/widgets/Notices.h"

namespace ty::ui {

/// Shown while the server's own queue is paused, since only the jobs at its front give that as their reason.
class PausedBanner : public Banner {
    Q_OBJECT
public:
    explicit PausedBanner(LiveServer& server);

private:
    void fetch(QObject* owner);

    LiveServer& m_server;
    Refresher m_refresher{std::chrono::milliseconds(500), [this](QObject* owner) { fetch(owner); }};
};

} // namespace ty::ui
