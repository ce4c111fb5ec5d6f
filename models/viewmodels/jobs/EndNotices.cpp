#include "models/viewmodels/jobs/EndNotices.h"

#include "models/core/Text.h"
#include "models/viewmodels/jobs/SweepSummary.h"

namespace ty {

EndNotices::EndNotices(ServerSession& server, QObject* parent) : QObject(parent), m_server(server)
{
    connect(&server, &ServerSession::jobChanged, this, &EndNotices::take);
    connect(&server, &ServerSession::jobDeleted, this,
            [this](const QString& id) { announceIfOver(m_unfinished.take(id)); });
    connect(&server, &ServerSession::listingGrew, this, [this](const QList<JobSummary>& jobs) {
        for (const JobSummary& job : jobs)
            take(job);
    });
}

void EndNotices::take(const JobSummary& job)
{
    if (!hasEnded(job.status) && job.owner == m_server.info().user)
        m_unfinished.insert(job.id, job.group);
    if (!hasEnded(job.status) || !m_unfinished.remove(job.id))
        return;
    m_ended[job.group].insert(job.id, job);
    announceIfOver(job.group);
}

void EndNotices::announceIfOver(const QString& sweep)
{
    if (!m_ended.contains(sweep) || (!sweep.isEmpty() && !m_unfinished.key(sweep).isEmpty()))
        return;
    const QHash<QString, JobSummary> members = m_ended.take(sweep);
    QList<const JobSummary*> all;
    for (const JobSummary& member : members)
        all << &member;
    const JobSummary& job = *all.first();
    if (all.size() > 1) {
        emit ended(sweep, tr("The sweep %1 has ended").arg(inQuotes(job.groupName)), sweepSummary(all).reason.text);
        return;
    }
    QString title = tr("%1 has been stopped");
    if (job.status == JobStatus::Completed)
        title = tr("%1 has completed");
    else if (job.status == JobStatus::Failed)
        title = tr("%1 has failed");
    emit ended(job.id, title.arg(inQuotes(job.name)), (job.progressOrReason() + '\n' + job.health).trimmed());
}

} // namespace ty
