#include "models/domain/queue/Usage.h"

#include "models/core/Text.h"

#include <QLocale>

#include <numeric>

namespace ty {
namespace {

template <class Entries>
qint64 bytesOfAll(const Entries& entries)
{
    return std::accumulate(entries.begin(), entries.end(), qint64{0},
                           [](qint64 sum, const auto& entry) { return sum + entry.bytes; });
}

QString jobsAndDownloads(qsizetype jobs, qsizetype downloads)
{
    const QString jobText = counted(static_cast<double>(jobs), Tr::tr("job"), Tr::tr("jobs"));
    const QString downloadText = counted(static_cast<double>(downloads), Tr::tr("download"), Tr::tr("downloads"));
    if (downloads == 0)
        return jobText;
    return jobs == 0 ? downloadText : Tr::tr("%1 and %2").arg(jobText, downloadText);
}

} // namespace

void UsageRow::add(const UsageRow& other)
{
    jobs += other.jobs;
    gpuHours += other.gpuHours;
    cpuHours += other.cpuHours;
    cost += other.cost;
}

QList<QStringList> Usage::table(UsageGrouping by) const
{
    QList<QStringList> rows{{Tr::tr("Project"), Tr::tr("Member"), Tr::tr("Jobs"), Tr::tr("GPU hours"),
                             Tr::tr("CPU hours"), Tr::tr("Cost")}};
    const QLocale locale;
    for (const UsageRow& row : items + QList{total})
        rows << QStringList{row.project,
                            row.member,
                            locale.toString(row.jobs),
                            locale.toString(row.gpuHours, 'f', 2),
                            locale.toString(row.cpuHours, 'f', 2),
                            formatMoney(row.cost)};
    for (QStringList& row : rows) {
        if (by != UsageGrouping::Both)
            row.removeAt(by == UsageGrouping::Project ? 1 : 0);
    }
    rows.last().first() = Tr::tr("Total");
    return rows;
}

QString BackupProgress::text() const
{
    if (totalBytes == 0)
        return Tr::tr("Copying the database, and measuring the files");
    return Tr::tr("Copied %1 of %2").arg(formatSize(copiedBytes), formatSize(std::max(copiedBytes, totalBytes)));
}

qint64 DiskUse::jobBytes() const
{
    return bytesOfAll(jobs);
}

qint64 DiskUse::trashBytes() const
{
    QList<JobOnDisk> deleted = jobs;
    deleted.removeIf([](const JobOnDisk& job) { return !job.deletedAt; });
    return bytesOfAll(deleted);
}

qint64 DiskUse::cacheBytes() const
{
    return bytesOfAll(cache);
}

CleanUp CleanUp::of(const DiskUse& chosen)
{
    return {.jobs = textsOf(chosen.jobs, &JobOnDisk::id), .cache = textsOf(chosen.cache, &CachedSource::id)};
}

QString CleanUp::summary() const
{
    if (jobs.isEmpty() && cache.isEmpty())
        return Tr::tr("Nothing was removed.");
    return Tr::tr("Removed %1.").arg(jobsAndDownloads(jobs.size(), cache.size()));
}

bool CleanUpRule::matches(const JobOnDisk& job, Time at) const
{
    if (!project.isEmpty() && job.project != project)
        return false;
    if (job.deletedAt)
        return takesTrash && *job.deletedAt <= at - olderThan;
    return hasEnded(job.status) && statuses.contains(job.status) && job.endedAt.value_or(at) <= at - olderThan;
}

QString CleanUpRule::sparedText(const DiskUse& all, Time at) const
{
    QStringList names;
    for (const JobOnDisk& job : all.jobs) {
        if (job.exportFailed && matches(job, at))
            names << inQuotes(job.name);
    }
    if (names.isEmpty())
        return {};
    constexpr qsizetype named = 3;
    if (names.size() > named)
        names = names.first(named) << Tr::tr("%L1 more").arg(names.size() - named);
    return Tr::tr("Kept, because the export failed and there may be no other copy: %1.").arg(names.join(", "));
}

DiskUse CleanUpRule::select(DiskUse all, Time at) const
{
    all.jobs.removeIf([&](const JobOnDisk& job) { return job.exportFailed || !matches(job, at); });
    all.cache.removeIf(
        [&](const CachedSource& source) { return !takesCache || source.inUse || source.fetchedAt > at - olderThan; });
    return all;
}

QString describeChoice(const DiskUse& chosen)
{
    return jobsAndDownloads(chosen.jobs.size(), chosen.cache.size()) + ", "
           + formatSize(chosen.jobBytes() + chosen.cacheBytes());
}

} // namespace ty
