#include "app/server/jobs/actions/JobTrash.h"

#include "app/server/host/Settings.h"
#include "models/core/Text.h"
#include "models/domain/job/JobName.h"

namespace ty::server {
namespace {

Result<> checkRemoval(JobAction action, const Job& job, const FileUsers& users)
{
    if (const std::optional<QString> why = job.summary().whyNot(action))
        return Error{ErrorCode::Conflict, *why};
    if (const std::optional<QString> why = users.whyNeeded(job))
        return Error{ErrorCode::Conflict, *why};
    return {};
}

} // namespace

Duration JobTrash::keptFor()
{
    return durationSetting("TRAINYARD_TRASH_TIME", std::chrono::days(7));
}

JobTrash::JobTrash(const JobStore& store, JobRepository& repository, JobController& controller,
                   const LibraryService& library)
    : m_store(store), m_repository(repository), m_controller(controller), m_library(library)
{
    spawn(purgeExpired());
}

Result<Job> JobTrash::put(Job job, const QString& member, const FileUsers& users)
{
    TRY(checkRemoval(JobAction::Delete, job, users));
    const QString why =
        job.stale ? tr("Deleted while %1 could not be reached.").arg(job.spec.cluster) : tr("Deleted while it waited.");
    job = m_controller.moveToTrash(job, keptFor(), why);
    m_repository.addNotice(job, tr("Moved to the trash by %1.").arg(member));
    return job;
}

Result<Job> JobTrash::restore(Job job, const QString& member, SweepNames& sweepNames)
{
    if (const std::optional<QString> why = job.summary().whyNot(JobAction::Restore))
        return Error{ErrorCode::Conflict, *why};
    if (!job.group.isEmpty()) {
        if (!sweepNames.contains(job.group))
            sweepNames.insert(job.group, sweepNameFor(job));
        job.groupName = sweepNames.value(job.group);
    }
    const QString before = job.spec.name;
    job.spec.name = freeName(before, [&](const QString& name) { return m_store.hasName(job.spec.project, name); });
    m_repository.restore(job);
    m_repository.addNotice(job, tr("Restored from the trash by %1.").arg(member));
    if (job.spec.name != before)
        m_repository.addNotice(job,
                               tr("Renamed from %1, since another job has taken that name.").arg(inQuotes(before)));
    return job;
}

QString JobTrash::sweepNameFor(const Job& job) const
{
    if (const Page<Job> listed = m_store.list({.limit = 1, .group = job.group}); !listed.items.isEmpty())
        return listed.items.first().groupName;
    return freeName(job.groupName, [&](const QString& name) { return m_store.hasName(job.spec.project, name); });
}

Result<Job> JobTrash::purge(const Job& job, const FileUsers& users)
{
    TRY(checkRemoval(JobAction::Purge, job, users));
    m_repository.purge(job);
    return job;
}

/// A job whose files are in use stays until a later round. Timers stand still while a laptop sleeps, so a round is
/// never more than an hour away.
Async<> JobTrash::purgeExpired()
{
    const Duration longest = std::min<Duration>(keptFor(), std::chrono::hours(1));
    for (Duration rest{};;) {
        co_await delay(rest).on(this);
        const Time time = now();
        const QStringList due = m_store.dueForPurge(time);
        const auto expire = [this, due, users = due.isEmpty() ? nullptr : fileUsers()](qsizetype i) {
            const std::optional<Job> job = m_repository.findAnywhere(due[i]);
            const bool isStillInTrash = job && job->deletedAt;
            if (isStillInTrash && purge(*job, *users))
                emit expiring(*job);
        };
        std::ignore = co_await m_repository.changeInSlices(this, due.size(), expire);
        rest = std::min(longest, m_store.nextPurgeAfter(time).value_or(time + longest) - time);
    }
}

} // namespace ty::server
