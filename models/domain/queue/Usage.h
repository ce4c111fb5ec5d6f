#pragma once

#include "models/core/Units.h"
#include "models/domain/job/JobStatus.h"

namespace ty {

enum class UsageGrouping { Both, Project, Member };
constexpr auto enumKeys(UsageGrouping)
{
    return std::array{"both", "project", "member"};
}

struct UsageQuery {
    UsageGrouping by = UsageGrouping::Both;
    std::optional<Time> from;
    std::optional<Time> to;
    QString project;
    QString cluster;
};

/// What jobs have held, whether or not they used it. What the rows are not grouped by is empty.
struct UsageRow {
    QString project;
    QString member;
    qint64 jobs = 0;
    double gpuHours = 0;
    double cpuHours = 0;
    double cost = 0;

    void add(const UsageRow& other);
};

struct Usage {
    QList<UsageRow> items; ///< Most GPU hours first.
    UsageRow total;

    /// With the titles first and the total last.
    QList<QStringList> table(UsageGrouping by) const;
};

struct JobOnDisk {
    QString id;
    QString name;
    QString project;
    QString owner;
    JobStatus status = JobStatus::Queued;
    std::optional<Time> endedAt;
    qint64 bytes = 0;
    std::optional<Time> deletedAt; ///< Set while it is in the trash.
    bool exportFailed = false;     ///< Its folder may hold the only copy of its outputs.
};

struct BackupProgress {
    qint64 copiedBytes = 0;
    qint64 totalBytes = 0; ///< 0 until the files have been measured.

    /// "Copied 1.2 GiB of 4 GiB"
    QString text() const;
};

/// One source's place in the download cache.
struct CachedSource {
    QString id;
    QString name;
    Time fetchedAt;
    bool inUse = false;
    qint64 bytes = 0;
};

/// Largest first.
struct DiskUse {
    QList<JobOnDisk> jobs;
    QList<CachedSource> cache;
    qint64 snapshotBytes = 0;
    qint64 freeBytes = 0; ///< In `jobsFolder`.
    QString jobsFolder;   ///< Has the `jobs` and the `snapshots` that new jobs go to.

    /// With the trash.
    qint64 jobBytes() const;
    qint64 trashBytes() const;
    qint64 cacheBytes() const;
};

/// What to remove, by id. In the answer, what was removed.
struct CleanUp {
    QStringList jobs;
    QStringList cache;
    QStringList refusals; ///< Why each of the others stays.

    static CleanUp of(const DiskUse& chosen);
    QString summary() const;
};

struct CleanUpRule {
    Duration olderThan{0};
    QList<JobStatus> statuses;
    bool takesCache = false;
    QString project;
    bool takesTrash = false; ///< The jobs there go by when they were deleted, whatever their status.

    /// The preview: never an unfinished job, a download that one uses, or a job whose export failed.
    DiskUse select(DiskUse all, Time at) const;
    /// Tells of the jobs that match, but stay because their export failed. Empty if there is none.
    QString sparedText(const DiskUse& all, Time at) const;

private:
    bool matches(const JobOnDisk& job, Time at) const;
};

/// "3 jobs and 1 download, 4.2 GiB"
QString describeChoice(const DiskUse& chosen);

} // namespace ty
