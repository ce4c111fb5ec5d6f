#include "ui/pages/queue/PausedBanner.h"

#include "models/client/transfer/Placement.h"

namespace ty::ui {

PausedBanner::PausedBanner(ServerSession& server) : m_server(server)
{
    connect(&server, &ServerSession::machineChanged, this, [this, &server] {
        note(server.isRemote() ? server.placeName() : tr("this computer"), server.info().machine.queuePaused);
    });
    connect(&server, &ServerSession::queueChanged, this, &PausedBanner::askClusters);
    connect(&server, &ServerSession::libraryChanged, this, [this](const Library& before) {
        for (const QString& cluster : clusterNames(before)) {
            if (!m_server.library().find(LibraryKind::Cluster, cluster))
                note(cluster, false);
        }
        askClusters();
    });
}

void PausedBanner::askClusters()
{
    QObject* owner = m_asking.next();
    const auto canBePaused = [](const Capabilities& cluster) { return !cluster.ownsQueue; };
    for (const QString& cluster : clusterNames(m_server.library(), canBePaused))
        m_server.api().queue(cluster, 0).then(owner, [this, cluster](const Result<Queue>& queue) {
            note(cluster, queue && queue->paused);
        });
}

void PausedBanner::note(const QString& place, bool isPaused)
{
    if (m_paused.contains(place) == isPaused)
        return;
    if (isPaused)
        m_paused.append(place);
    else
        m_paused.removeOne(place);
    if (m_paused.isEmpty())
        hide();
    else
        announce((m_paused.size() == 1 ? tr("The queue of %1 is paused, so nothing that waits there starts.")
                                       : tr("The queues of %1 are paused, so nothing that waits there starts."))
                     .arg(QLocale(QLocale::English).createSeparatedList(m_paused)),
                 ColorRole::Warning);
}

} // namespace ty::ui
