#include "ui/queue/PausedBanner.h"

namespace ty::ui {

PausedBanner::PausedBanner(LiveServer& server) : m_server(server)
{
    connect(&server, &LiveServer::queueChanged, &m_refresher, &Refresher::request);
    connect(&server, &LiveServer::stateChanged, this, [this] {
        m_refresher.setActive(m_server.isLive());
        m_refresher.request();
    });
}

void PausedBanner::fetch(QObject* owner)
{
    m_server.api().queue(localCluster, 0).then(owner, [this](const Result<Queue>& queue) {
        m_refresher.finished();
        if (queue && queue->paused)
            announce(tr("The queue of %1 is paused, so nothing that waits there starts.")
                         .arg(m_server.isRemote() ? m_server.placeName() : tr("this computer")),
                     Ink::Warning);
        else
            hide();
    });
}

} // namespace ty::ui
