#include "app/server/engines/Engine.h"

namespace ty::server {

QStringList urgentIdsAmong(const QList<Job>& jobs)
{
    QStringList ids;
    for (const Job& job : jobs) {
        if (job.spec.isUrgent() && job.status() == JobStatus::Queued)
            ids << job.current().schedulerId;
    }
    return ids;
}

} // namespace ty::server
