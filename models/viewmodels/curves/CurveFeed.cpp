#include "models/viewmodels/curves/CurveFeed.h"

#include "models/domain/job/Sweep.h"

namespace ty {

CurveFeed::CurveFeed(ServerSession& server, QObject* parent)
    : QObject(parent), m_server(server),
      m_refresher(std::chrono::milliseconds(500), [this](QObject* owner) { spawn(fetchStale(owner)); })
{
    connect(&server, &ServerSession::jobChanged, this, [this](const JobSummary& job) {
        const std::optional<Job> known = m_entries.value(indexOf(job.id)).job;
        if (!known || known->progress != job.progress || known->status() != job.status)
            reload(job.id);
    });
    connect(&server, &ServerSession::jobDeleted, this, [this](const QString& id) {
        if (m_entries.removeIf([&id](const Entry& entry) { return entry.id == id; }) > 0)
            emit changed(-1);
    });
    connect(&server, &ServerSession::stateChanged, this, [this] {
        for (const Entry& entry : m_server.isLive() ? m_entries : QList<Entry>())
            reload(entry.id);
    });
}

void CurveFeed::follow(const QStringList& ids, int attempt)
{
    m_attempt = attempt;
    m_entries.clear();
    for (const QString& id : ids)
        m_entries << Entry{id};
    m_stale = ids;
    m_refresher.restart();
    emit changed(-1);
}

QString CurveFeed::nameOf(const Entry& entry) const
{
    if (!entry.job)
        return {};
    const bool isOneSweep = std::ranges::all_of(
        m_entries, [&entry](const Entry& other) { return !other.job || other.job->group == entry.job->group; });
    return nameInSweep(entry.job->spec.name, isOneSweep ? entry.job->groupName : QString());
}

void CurveFeed::reload(const QString& id)
{
    if (indexOf(id) == m_entries.size() || m_stale.contains(id))
        return;
    m_stale << id;
    m_refresher.request();
}

Async<> CurveFeed::fetchStale(Owner owner)
{
    for (const QStringList ids = std::exchange(m_stale, {}); const QString& id : ids) {
        const Result<> fetched = co_await fetch(owner, id);
        const qsizetype index = indexOf(id);
        if (index == m_entries.size())
            continue;
        m_entries[index].problem = fetched ? QString() : fetched.error().message;
        for (Curve& curve : m_entries[index].curves.curves) {
            if (!fetched)
                curve.from = curve.points.size();
        }
        emit changed(index);
    }
    m_refresher.finished();
}

Async<Result<>> CurveFeed::fetch(Owner owner, QString id)
{
    Api& api = m_server.api();
    const Job job = CO_TRY(co_await api.job(id).on(owner));
    JobResults results;
    if (m_wantsResults)
        results = CO_TRY(co_await api.results(id).on(owner));
    const QString cursor = m_entries.value(indexOf(id)).curves.cursor;
    const CurveSet update = CO_TRY(co_await api.curves(id, cursor, m_attempt).on(owner));
    if (const qsizetype index = indexOf(id); index < m_entries.size()) {
        m_entries[index].job = job;
        m_entries[index].results = results;
        if (!m_entries[index].curves.apply(update))
            reload(id);
    }
    co_return {};
}

} // namespace ty
