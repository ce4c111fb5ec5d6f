#include "app/server/storage/ClusterStore.h"

#include "models/core/Units.h"

namespace ty::server {

void ClusterStore::addRemoval(const ClusterRemoval& removal)
{
    m_database.write("INSERT OR REPLACE INTO cluster_removals VALUES (?, ?, ?, ?)",
                     {removal.job, removal.cluster, removal.account, removal.folder});
}

QList<ClusterRemoval> ClusterStore::removals() const
{
    QList<ClusterRemoval> removals;
    for (const Database::Row& row : m_database.read("SELECT job, cluster, account, folder FROM cluster_removals"))
        removals << ClusterRemoval{row[0].toString(), row[1].toString(), row[2].toString(), row[3].toString()};
    return removals;
}

void ClusterStore::markRemoved(const QString& job, const QString& folder)
{
    m_database.write("DELETE FROM cluster_removals WHERE job = ? AND folder = ?", {job, folder});
}

void ClusterStore::saveExternal(const ExternalJob& external)
{
    m_database.write("INSERT OR REPLACE INTO external_jobs VALUES (?, ?, ?, ?, ?)",
                     {external.key, external.job, external.output, external.errors, toEpochMs(now())});
}

std::optional<ExternalJob> ClusterStore::findExternal(const QString& keyOrJob) const
{
    const Database::Row row =
        m_database.read("SELECT key, job, output, errors FROM external_jobs WHERE key = ?1 OR job = ?1", {keyOrJob})
            .value(0);
    if (row.isEmpty())
        return std::nullopt;
    return ExternalJob{row[0].toString(), row[1].toString(), row[2].toString(), row[3].toString()};
}

void ClusterStore::pruneExternals()
{
    m_database.write("DELETE FROM external_jobs WHERE saved < ? AND job NOT IN (SELECT id FROM jobs)",
                     {toEpochMs(now() - std::chrono::weeks(26))});
}

} // namespace ty::server
