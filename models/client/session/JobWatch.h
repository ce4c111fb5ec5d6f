#pragma once

#include "models/client/session/ServerSession.h"

namespace ty {

/// Follows one job closely, for the views that show its details.
class JobWatch : public QObject {
    Q_OBJECT
public:
    explicit JobWatch(ServerSession& server, QObject* parent = nullptr);

    ServerSession& server() const { return m_server; }
    const QString& id() const { return m_id; }
    /// Null until it has arrived.
    const Job* job() const { return m_job ? &*m_job : nullptr; }
    /// An empty id follows none.
    void follow(const QString& id);

signals:
    /// Another job is followed now, and what was shown of the last one is void.
    void switched();
    void jobChanged(const ty::Job& job);
    // These four also come when a job first arrives, and after a reconnect.
    void eventsChanged();
    void logChanged();
    void metricsChanged();
    void deliveriesChanged();

private:
    void open();
    void handle(const ServerEvent& event);

    ServerSession& m_server;
    QString m_id;
    std::optional<Job> m_job;
    LatestCall m_stream;
    bool m_isFresh = false;
};

} // namespace ty
