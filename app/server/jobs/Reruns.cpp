#include "app/server/jobs/Reruns.h"

#include "models/domain/JobName.h"
#include "models/domain/Sweep.h"

namespace ty::server {

Reruns::Reruns(JobService& jobs, const QList<Job>& originals) : m_jobs(jobs)
{
    for (const Job& job : originals) {
        if (!job.group.isEmpty() && hasEnded(job.status()))
            ++m_sweeps[job.group].size;
    }
}

Result<Job> Reruns::submit(const Member& member, const Job& original, const QString& warning)
{
    RerunOptions options{.name = original.spec.name, .warning = warning};
    const std::pair series(original.spec.project, original.series);
    const bool isInSeries = original.group.isEmpty() && !original.series.isEmpty();
    if (isInSeries)
        options.name = m_lastNames.value(series, options.name);
    if (m_sweeps.value(original.group).size > 1) {
        Sweep& sweep = m_sweeps[original.group];
        if (sweep.id.isEmpty()) {
            sweep.id = newGroupId();
            sweep.name = m_jobs.freeNameFor(original.spec.project, original.groupName);
        }
        options.group = sweep.id;
        options.groupName = sweep.name;
        if (const QString name = sweep.name + '-' + nameInSweep(original.spec.name, original.groupName);
            !nameFault(name))
            options.name = name;
    }
    Result<Job> job = m_jobs.rerun(member, original.id, options);
    if (job && isInSeries)
        m_lastNames.insert(series, job->spec.name);
    return job;
}

} // namespace ty::server
