#include "models/client/session/JobWatch.h"

#include "models/wire/Wire.h"

namespace ty {

JobWatch::JobWatch(ServerSession& server, QObject* parent) : QObject(parent), m_server(server)
{
    connect(&server, &ServerSession::stateChanged, this, &JobWatch::open);
}

void JobWatch::follow(const QString& id)
{
    if (std::exchange(m_id, id) == id)
        return;
    m_job.reset();
    open();
    emit switched();
}

void JobWatch::open()
{
    QObject* owner = m_stream.next();
    if (m_id.isEmpty() || !m_server.isLive())
        return;
    m_isFresh = true;
    m_server.api()
        .watchJob(m_id, [this](const ServerEvent& event) { handle(event); })
        .then(owner, [this, owner](const Result<>& ended) {
            if (!ended && ended.error().code == ErrorCode::Unreachable)
                QTimer::singleShot(std::chrono::seconds(1), owner, [this] { open(); });
        });
}

void JobWatch::handle(const ServerEvent& event)
{
    bool everything = false;
    if (const auto job = event.type == "job" ? fromJson<Job>(event.data) : Error{}) {
        everything = std::exchange(m_isFresh, false) || !m_job || m_job->status() != job->status()
                     || m_job->attempts.size() != job->attempts.size();
        m_job = *job;
        emit jobChanged(*job);
    }
    if (everything || event.type == "events")
        emit eventsChanged();
    if (everything || event.type == "log")
        emit logChanged();
    if (everything || event.type == "metrics")
        emit metricsChanged();
    if (everything || event.type == "deliveries")
        emit deliveriesChanged();
}

} // namespace ty
