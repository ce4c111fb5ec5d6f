#include "models/domain/Usage.h"

#include "models/domain/Estimate.h"
#include "models/domain/Text.h"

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

qint64 DiskUse::jobBytes() const
{
    return bytesOfAll(jobs);
}

qint64 DiskUse::cacheBytes() const
{
    return bytesOfAll(cache);
}

CleanUp CleanUp::of(const DiskUse& chosen)
{
    CleanUp cleanUp;
    for (const JobOnDisk& job : chosen.jobs)
        cleanUp.jobs << job.id;
    for (const CachedSource& source : chosen.cache)
        cleanUp.cache << source.id;
    return cleanUp;
}

QString CleanUp::summary() const
{
    if (jobs.isEmpty() && cache.isEmpty())
        return Tr::tr("Nothing was removed.");
    return Tr::tr("Removed %1.").arg(jobsAndDownloads(jobs.size(), cache.size()));
}

DiskUse CleanUpRule::select(DiskUse all, Time at) const
{
    all.jobs.removeIf([&](const JobOnDisk& job) {
        return !hasEnded(job.status) || !statuses.contains(job.status) || job.endedAt.value_or(at) > at - olderThan
               || (!project.isEmpty() && job.project != project);
    });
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
