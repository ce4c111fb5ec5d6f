#include "app/server/usage/UsageLog.h"

#include "models/domain/job/Estimate.h"
#include "models/presentation/Csv.h"

namespace ty::server {
namespace {

struct HeldByJob {
    QString project;
    QString member;
    Resources resources;
    double price = 0;
    Duration time{0};

    static HeldByJob of(const Job& job)
    {
        return {job.spec.project, job.owner, totalOf(job.spec.tasks()), hourlyCost(job.spec).value_or(Cost{}).total()};
    }

    UsageRow row() const
    {
        const double hours = static_cast<double>(time.count()) / 3'600'000;
        return {project, member, 1, hours * resources.gpus, hours * resources.cpus(), costOf({price}, time).total()};
    }
};

} // namespace

UsageLog::UsageLog(Database& database, const JobRepository& repository) : m_database(database), m_repository(repository)
{
    connect(&repository, &JobRepository::attemptEnded, this, &UsageLog::record);
}

void UsageLog::record(const Job& job)
{
    const Attempt& attempt = job.current();
    if (!attempt.startedAt || !attempt.endedAt)
        return;
    const HeldByJob held = HeldByJob::of(job);
    m_database.write("INSERT OR REPLACE INTO usage VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?)",
                     {job.id, attempt.number, job.spec.cluster, held.project, held.member,
                      toEpochMs(*attempt.startedAt), toEpochMs(*attempt.endedAt), held.resources.gpus,
                      held.resources.milliCpus, held.price});
}

Usage UsageLog::report(const UsageQuery& query, const Member& reader) const
{
    const Time from = query.from.value_or(Time());
    const Time to = std::min(query.to.value_or(Time::max()), now());
    QHash<QString, HeldByJob> jobs;
    for (const Database::Row& row : m_database.read(
             "SELECT job, project, member, milli_cpus, gpus, price, sum(min(ended, ?2) - max(started, ?1)) FROM usage "
             "WHERE ended > ?1 AND started < ?2 AND ?1 < ?2 "
             "AND (?3 = '' OR ?3 = coalesce(nullif(cluster, ''), 'local') COLLATE NOCASE) GROUP BY job",
             {toEpochMs(from), toEpochMs(to), query.cluster.isEmpty() ? QString("") : query.cluster}))
        jobs.insert(row[0].toString(), {row[1].toString(),
                                        row[2].toString(),
                                        {row[3].toLongLong(), 0, row[4].toInt()},
                                        row[5].toDouble(),
                                        Duration(row[6].toLongLong())});
    for (const Job& job : m_repository.started()) {
        if (!query.cluster.isEmpty() && !job.spec.runsOn(query.cluster))
            continue;
        if (const Duration time = to - std::max(from, job.current().startedAt.value_or(to)); time > Duration(0))
            jobs.insert(job.id, jobs.value(job.id, HeldByJob::of(job)))->time += time;
    }

    Usage usage;
    QMap<std::pair<QString, QString>, UsageRow> groups;
    for (const HeldByJob& job : std::as_const(jobs)) {
        if (!reader.sees(job.project) || (!query.project.isEmpty() && job.project != query.project))
            continue;
        const std::pair key(query.by == UsageGrouping::Member ? QString() : job.project,
                            query.by == UsageGrouping::Project ? QString() : job.member);
        groups.insert(key, groups.value(key, {key.first, key.second}))->add(job.row());
        usage.total.add(job.row());
    }
    usage.items = groups.values();
    std::ranges::stable_sort(usage.items, std::greater(),
                             [](const UsageRow& row) { return std::pair(row.gpuHours, row.cpuHours); });
    return usage;
}

QByteArray usageCsv(const Usage& usage)
{
    QByteArray csv = "project,member,jobs,gpu_hours,cpu_hours,cost\n";
    for (const UsageRow& row : usage.items)
        csv += QByteArrayList{csvText(row.project),
                              csvText(row.member),
                              QByteArray::number(row.jobs),
                              QByteArray::number(row.gpuHours, 'f', 4),
                              QByteArray::number(row.cpuHours, 'f', 4),
                              QByteArray::number(row.cost, 'f', 4)}
                   .join(',')
               + '\n';
    return csv;
}

} // namespace ty::server
