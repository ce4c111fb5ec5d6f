#include "app/server/jobs/actions/Reruns.h"

#include "models/domain/job/JobName.h"
#include "models/domain/job/Sweep.h"

namespace ty::server {

Result<> checkNothingIsOverwritten(const Job& original)
{
    const bool hasRun =
        std::ranges::any_of(original.attempts, [](const Attempt& attempt) { return attempt.startedAt.has_value(); });
    if (!hasRun || !hasEnded(original.status()))
        return {};
    QString place = original.spec.workdir;
    for (const Output& output : original.spec.outputs) {
        if (place.isEmpty() && output.to && !output.at.isEmpty() && !output.at.contains("{id}"))
            place = exportPlaceOf(original, output);
    }
    if (place.isEmpty())
        return {};
    const QString message =
        Tr::tr("The new job would write to %1, and could overwrite what this one has left there.").arg(place);
    return Error{
        ErrorCode::Conflict, message + ' ' + Tr::tr("To allow that, give --overwrite."), {{"overwrite", message}}};
}

QMap<QString, QString> Reruns::newSweepsFor(const QList<Job>& originals)
{
    QHash<QString, int> sizes;
    QMap<QString, QString> ids;
    for (const Job& job : originals) {
        if (!job.group.isEmpty() && hasEnded(job.status()) && ++sizes[job.group] == 2)
            ids.insert(job.group, newGroupId());
    }
    return ids;
}

Reruns::Reruns(SubmitService& jobs, const JobStore& store, QMap<QString, QString> newSweeps)
    : m_jobs(jobs), m_store(store), m_newSweeps(std::move(newSweeps))
{
}

QString Reruns::nameOfNewSweep(const QString& id, const Job& original)
{
    QString& name = m_sweepNames[id];
    if (name.isEmpty()) {
        const QList<Job> begun = m_store.list({.limit = 1, .group = id}).items; // By a batch that was interrupted.
        name =
            begun.isEmpty() ? m_jobs.freeNameFor(original.spec.project, original.groupName) : begun.first().groupName;
    }
    return name;
}

Result<Job> Reruns::submit(const Member& member, const Job& original, const QString& warning)
{
    RerunOptions options{.name = original.spec.name, .warning = warning};
    const std::pair series(original.spec.project, original.series);
    const bool isInSeries = original.group.isEmpty() && !original.series.isEmpty();
    if (isInSeries)
        options.name = m_lastNames.value(series, options.name);
    if (m_newSweeps.contains(original.group)) {
        options.group = m_newSweeps[original.group];
        options.groupName = nameOfNewSweep(options.group, original);
        if (const QString name = options.groupName + '-' + nameInSweep(original.spec.name, original.groupName);
            !nameError(name))
            options.name = name;
    }
    Result<Job> job = m_jobs.rerun(member, original.id, options);
    if (job && isInSeries)
        m_lastNames.insert(series, job->spec.name);
    return job;
}

} // namespace ty::server
