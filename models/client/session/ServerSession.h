#pragma once

#include "models/client/api/Api.h"
#include "models/presentation/Fit.h"
#include "models/presentation/ItemDetails.h"

#include <QTimer>

namespace ty {

/// A standing connection to the server. It starts a personal server, follows the change stream, and reconnects.
class ServerSession : public QObject {
    Q_OBJECT
public:
    enum class State {
        Connecting, ///< For the first time.
        Live,
        Lost,
        Stopped,   ///< Someone stopped the server, so it is looked for but not started again.
        SignedOut, ///< Its token or its certificate will not do, and trying again would not help.
    };

    explicit ServerSession(ServerLocator locator, QObject* parent = nullptr);

    Api& api() { return m_api; }
    State state() const { return m_state; }
    bool isLive() const { return m_state == State::Live; }
    /// Why it is not live.
    const QString& problem() const { return m_problem; }
    /// These keep their last values while the server is away.
    const ServerInfo& info() const { return m_info; }
    const Library& library() const { return m_library; }
    const Member& member() const { return m_info.member; }
    const QList<ClusterStatus>& clusters() const { return m_clusters; }
    /// Not connected, for a cluster of which the server has not told.
    ClusterStatus statusOf(const QString& cluster) const;
    /// Whether a part of a job would start on its cluster.
    Fit fitOf(const JobSpec& part) const { return Fit::of(part, m_library, m_info.machine, m_clusters); }
    /// Whether the server's disk is another than this computer's.
    bool isRemote() const { return !m_api.locator().isPersonal(); }
    /// "gpu1.example.org", or "This computer".
    QString placeName() const;
    /// How often in a row connecting has failed.
    int failedTries() const { return m_failures; }
    /// What `~` stands for in a path on the server.
    QString home() const;
    /// After a new sign-in.
    void relocate(const ServerLocator& locator);

    /// Shows an item that has just been saved, without waiting to hear of it.
    void adopt(const LibraryItem& item);

    /// Tries at once, and starts a personal server even if it was stopped.
    void connectNow();

signals:
    void stateChanged();
    void machineChanged();
    void libraryChanged(const ty::Library& before);
    void clustersChanged(const QList<ty::ClusterStatus>& before);
    void viewersChanged();
    /// Its order or its rules.
    void queueChanged();
    void auditGrew();
    void membersChanged();
    /// What member() may do.
    void rightsChanged();
    /// All jobs are told of anew, in pages, with the newest first.
    void listingBegan();
    void listingGrew(const QList<ty::JobSummary>& jobs);
    void listingEnded();
    void jobChanged(const ty::JobSummary& job);
    void jobDeleted(const QString& id);

private:
    void attempt();
    /// Connects, and follows the change stream. It only ever ends with an error.
    Async<Result<>> follow(Owner owner);
    void reloadLibrary();
    void reloadRights();
    void reloadClusters();
    void setInfo(const ServerInfo& info);
    void setLibrary(const QList<LibraryItem>& items);
    void handle(const ServerEvent& event);
    void lose(const Error& error);
    void setState(State state, const QString& problem = {});

    Api m_api;
    State m_state = State::Connecting;
    QString m_problem;
    ServerInfo m_info;
    Library m_library;
    QList<ClusterStatus> m_clusters;
    QByteArray m_lastEventId;

    LatestCall m_connection;
    LatestCall m_libraryLoad;
    LatestCall m_rightsLoad;
    LatestCall m_clustersLoad;
    QTimer m_retry;
    int m_failures = 0;
    bool m_mayStart = true;
};

} // namespace ty
