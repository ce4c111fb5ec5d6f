#include "models/viewmodels/curves/CurveFeed.h"

#include "models/domain/job/Sweep.h"

namespace ty {

CurveFeed::CurveFeed(ServerSession& server, QObject* parent)
    : QObject(parent), m_server(server), m_refresher(std::chrono::milliseconds(500), [this](QObject* owner) {
          m_round = std::exchange(m_stale, {});
          fetchNext(owner);
      })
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

void CurveFeed::fetchNext(QObject* owner)
{
    if (m_round.isEmpty()) {
        m_refresher.finished();
        return;
    }
    const QString id = m_round.takeFirst();
    m_server.api().job(id).then(owner, [=, this](const Result<Job>& job) { fetchCurves(owner, id, job); });
}

void CurveFeed::fetchCurves(QObject* owner, const QString& id, const Result<Job>& job)
{
    const auto take = [=, this](const Result<CurveSet>& update) {
        if (const qsizetype index = indexOf(id); index < m_entries.size()) {
            Entry& entry = m_entries[index];
            entry.problem = update ? QString() : update.error().message;
            for (Curve& curve : entry.curves.curves)
                curve.from = curve.points.size();
            if (update)
                entry.job = *job;
            if (update && !entry.curves.apply(*update))
                reload(id);
            emit changed(index);
        }
        fetchNext(owner);
    };
    if (job)
        m_server.api().curves(id, m_entries.value(indexOf(id)).curves.cursor, m_attempt).then(owner, take);
    else
        take(job.error());
}

} // namespace ty
