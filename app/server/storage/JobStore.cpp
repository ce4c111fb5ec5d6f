#include "app/server/storage/JobStore.h"

#include "app/server/storage/StoredDocument.h"
#include "models/core/Text.h"

namespace ty::server {
namespace {

/// A runner reports a failed export as a notice with the level `error`. This gives the last attempt that has one.
constexpr std::string_view lastExportErrorSql =
    "SELECT max(json_extract(event, '$.attempt')) FROM (SELECT job, iif(json_valid(document), document, '{}') AS event "
    "FROM events) WHERE json_extract(event, '$.kind') = 'notice' AND json_extract(event, '$.level') = 'error' AND job "
    "= ";

/// The last attempt that ran decides. An attempt that was ended from outside may have had no time to export.
bool lacksExport(const Job& job, int attemptWithExportError)
{
    if (std::ranges::none_of(job.spec.outputs, [](const Output& output) { return output.to.has_value(); }))
        return false;
    const auto last = std::find_if(job.attempts.rbegin(), job.attempts.rend(),
                                   [](const Attempt& attempt) { return attempt.runningAt.has_value(); });
    if (last == job.attempts.rend())
        return false;
    using enum ReasonCode;
    const QList<ReasonCode> withoutExport{ExportFailed, RunnerLost, Rebooted, NodeFailed, Evicted, Cancelled};
    return last->number == attemptWithExportError || withoutExport.contains(last->reason.code);
}

/// A damaged record gives an empty summary.
JobSummary summaryIn(const QVariant& column)
{
    return fromJson<JobSummary>(column.toByteArray()).value_or({});
}

QStringList idsIn(const QList<Database::Row>& rows)
{
    QStringList ids;
    for (const Database::Row& row : rows)
        ids << row[0].toString();
    return ids;
}

} // namespace

void JobStore::insert(const Job& job)
{
    m_database.write(
        "INSERT INTO jobs (id, project, name, status, snapshot, summary, document, group_id, group_name, series, "
        "queue_order) "
        "VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, (SELECT ifnull(max(queue_order), 0) + 1 FROM jobs WHERE status = "
        "'queued'))",
        {job.id, job.spec.project, job.spec.name, keyOf(job.status()), job.spec.snapshot, toJson(job.summary()),
         toJson(job), job.group, job.groupName, job.series});
}

void JobStore::update(const Job& job)
{
    m_database.write("UPDATE jobs SET status = ?, summary = ?, document = ? WHERE id = ?",
                     {keyOf(job.status()), toJson(job.summary()), toJson(job), job.id});
}

void JobStore::moveToEndOfQueue(const QString& id)
{
    m_database.write("UPDATE jobs SET queue_order = (SELECT ifnull(max(queue_order), 0) + 1 FROM jobs WHERE status = "
                     "'queued') WHERE id = ?",
                     {id});
}

/// Makes room by shifting those ahead, which are few, since most moves are near the front.
void JobStore::moveBefore(const QString& id, const QString& other)
{
    m_database.write("UPDATE jobs SET queue_order = queue_order - 1 WHERE status = 'queued' AND queue_order < (SELECT "
                     "queue_order FROM jobs WHERE id = ?)",
                     {other});
    m_database.write("UPDATE jobs SET queue_order = (SELECT queue_order - 1 FROM jobs WHERE id = ?) WHERE id = ?",
                     {other, id});
}

void JobStore::updatePlace(const Job& job)
{
    update(job);
    const QString name = job.purgeAt ? job.spec.name + '\n' + job.id : job.spec.name;
    const QVariant purgeAt = job.purgeAt ? QVariant(toEpochMs(*job.purgeAt)) : QVariant();
    m_database.write("UPDATE jobs SET name = ?, group_name = ?, purge_at = ? WHERE id = ?",
                     {name, job.groupName, purgeAt, job.id});
    m_database.write("DELETE FROM submissions WHERE job = ?", {job.id}); // The same key now makes a new job.
}

void JobStore::remove(const QString& id)
{
    m_database.write("DELETE FROM jobs WHERE id = ?", {id});
    m_database.write("INSERT OR IGNORE INTO deleted_jobs VALUES (?)", {id});
}

QStringList JobStore::foldersToRemove() const
{
    return idsIn(m_database.read("SELECT id FROM deleted_jobs"));
}

void JobStore::markFolderRemoved(const QString& id)
{
    m_database.write("DELETE FROM deleted_jobs WHERE id = ?", {id});
}

std::function<Result<QList<Job>>()> JobStore::everOnClusters() const
{
    return [file = m_database.file()]() -> Result<QList<Job>> {
        const QList<Database::Row> rows = TRY(Database::readApart(
            file, "SELECT document FROM jobs WHERE json_valid(document) AND document ->> 'clusterFolder' != ''", {}));
        QList<Job> jobs;
        for (const Database::Row& row : rows) {
            if (const Result<Job> job = fromJson<Job>(row[0].toByteArray()))
                jobs << *job;
        }
        return jobs;
    };
}

QList<Job> JobStore::jobsIn(const QList<Database::Row>& rows) const
{
    QList<Job> jobs;
    for (const Database::Row& row : rows) {
        if (Result<Job> job = fromJson<Job>(row[0].toByteArray()); job && !job->attempts.isEmpty())
            jobs << std::move(*job);
        else
            jobs << remainsOf(row[1]);
    }
    return jobs;
}

Job JobStore::remainsOf(const QVariant& number) const
{
    const Database::Row row =
        m_database.read("SELECT id, name, project, snapshot, summary, purge_at FROM jobs WHERE number = ?", {number})
            .first();
    const JobSummary summary = summaryIn(row[4]);
    const Attempt last{
        .number = summary.attempt,
        .status = JobStatus::Failed,
        .reason = {ReasonCode::Damaged, Tr::tr("Its record in the database is damaged. Its folder is as it was.")},
        .queuedAt = summary.createdAt,
        .endedAt = summary.endedAt.value_or(summary.createdAt),
        .tasks = {Task{.name = PlannedTask{}.name(), .status = JobStatus::Failed}}};
    Job job{.id = row[0].toString(),
            .owner = summary.owner,
            .createdAt = summary.createdAt,
            .listedAt = summary.listedAt,
            .attempts = {last}};
    job.spec.name = row[1].toString().section('\n', 0, 0);
    job.spec.project = row[2].toString();
    job.spec.snapshot = row[3].toString();
    if (const qint64 purgeAt = row[5].toLongLong(); purgeAt != 0) {
        job.purgeAt = fromEpochMs(purgeAt);
        job.deletedAt = summary.deletedAt.value_or(summary.createdAt);
    }
    return job;
}

std::optional<Job> JobStore::find(const QString& id) const
{
    const QList<Job> jobs =
        jobsIn(m_database.read("SELECT document, number FROM jobs WHERE id = ? AND purge_at IS NULL", {id}));
    return jobs.isEmpty() ? std::nullopt : std::optional(jobs.first());
}

std::optional<Job> JobStore::findDeleted(const QString& id) const
{
    const QList<Job> jobs =
        jobsIn(m_database.read("SELECT document, number FROM jobs WHERE id = ? AND purge_at IS NOT NULL", {id}));
    return jobs.isEmpty() ? std::nullopt : std::optional(jobs.first());
}

QStringList JobStore::dueForPurge(Time at) const
{
    return idsIn(m_database.read("SELECT id FROM jobs WHERE purge_at <= ?", {toEpochMs(at)}));
}

std::optional<Time> JobStore::nextPurgeAfter(Time at) const
{
    const QList<Database::Row> rows =
        m_database.read("SELECT purge_at FROM jobs WHERE purge_at > ? ORDER BY purge_at LIMIT 1", {toEpochMs(at)});
    return rows.isEmpty() ? std::nullopt : std::optional(fromEpochMs(rows[0][0].toLongLong()));
}

qint64 JobStore::countDeleted(const QString& project) const
{
    return m_database.readValue("SELECT count(*) FROM jobs WHERE purge_at IS NOT NULL AND project = ?", {project})
        .toLongLong();
}

bool JobStore::awaitsCancel(const QString& id) const
{
    return !m_database.read("SELECT 1 FROM cluster_removals WHERE job = ?", {id}).isEmpty();
}

Page<Job> JobStore::list(const JobFilter& filter) const
{
    QStringList statuses;
    for (const JobStatus status : filter.statuses)
        statuses << keyOf(status);
    // Several statements, so that each kind of look-up uses its index.
    static const auto where = [](const std::string& condition) {
        return "SELECT document, number FROM jobs WHERE " + condition
               + " AND ?2 IN ('', project) AND (?3 = '' OR instr(?3, status)) AND number < ?4 AND (?6 OR project IN "
                 "(SELECT value FROM json_each(?7))) AND (purge_at IS NOT NULL) = ?8 ORDER BY number DESC LIMIT ?5";
    };
    static const std::string hasName = "name >= ?1 AND name < ?1 || char(11)"; // In the trash, char(10) follows it.
    static const std::string all = where("?1 = ''");
    static const std::string byName = where(hasName);
    static const std::string byGroup = where("(group_id = ?1 OR group_name = ?1)");
    static const std::string bySeries = where("((" + hasName + ") OR group_name = ?1 OR series = ?1)");
    const auto read = [&](const std::string& sql, const QString& key) {
        const QList<Database::Row> rows =
            m_database.read(sql.c_str(), {key, filter.project, statuses.join(' '), filter.before, filter.limit + 1,
                                          filter.among.contains(allProjects), toJson(filter.among), filter.deleted});
        return Page<Job>{jobsIn(rows.mid(0, filter.limit)), nextCursorOf(rows, filter.limit)};
    };
    if (!filter.group.isEmpty())
        return read(byGroup, filter.group);
    if (!filter.series.isEmpty())
        return read(bySeries, filter.series);
    return read(filter.name.isEmpty() ? all : byName, filter.name);
}

std::optional<QByteArray> JobStore::summaries(qint64& before, const QStringList& among) const
{
    constexpr int limit = 200;
    constexpr qsizetype enoughBytes = 128 * KiB;
    qsizetype bytes = 0;
    QByteArrayList items;
    for (const Database::Row& row :
         m_database.read("SELECT summary, number, json_valid(summary) FROM jobs WHERE purge_at IS NULL AND "
                         "number < ? AND (? OR project IN (SELECT value FROM "
                         "json_each(?))) ORDER BY number DESC LIMIT ?",
                         {before, among.contains(allProjects), toJson(among), limit})) {
        items << (row[2].toBool() ? row[0].toByteArray() : toJson(find(remainsOf(row[1]).id).value().summary()));
        before = row[1].toLongLong();
        bytes += items.last().size();
        if (bytes >= enoughBytes)
            break;
    }
    return items.isEmpty() ? std::nullopt : std::optional('[' + items.join(',') + ']');
}

std::function<Result<QList<JobHeading>>()> JobStore::headings(const QStringList& among) const
{
    return [file = m_database.file(), among]() -> Result<QList<JobHeading>> {
        const QList<Database::Row> rows = TRY(Database::readApart(
            file,
            "SELECT id, name, json_extract(summary, '$.owner'), (SELECT name FROM job_uses WHERE job = id AND kind = "
            "'templates'), "
            "status, json_extract(summary, '$.reasonCode'), json_extract(summary, '$.createdAt') "
            "FROM (SELECT number, id, name, project, status, purge_at, iif(json_valid(summary), summary, '{}') AS "
            "summary FROM jobs) "
            "WHERE purge_at IS NULL AND (? OR project IN (SELECT value FROM json_each(?))) ORDER BY number DESC",
            {among.contains(allProjects), toJson(among)}));
        QList<JobHeading> headings;
        for (const Database::Row& row : rows)
            headings << JobHeading{row[0].toString(),
                                   row[1].toString(),
                                   row[2].toString(),
                                   row[3].toString(),
                                   fromKey<JobStatus>(row[4].toString()).value_or(JobStatus::Queued),
                                   fromKey<ReasonCode>(row[5].toString()).value_or(ReasonCode::Unknown),
                                   parseTime(row[6].toString()).value_or(Time())};
        return headings;
    };
}

std::function<Result<QList<JobOnDisk>>()> JobStore::jobsOnDisk() const
{
    static const std::string sql =
        "SELECT summary, iif(has_outputs, document, ''), iif(has_outputs, (" + std::string(lastExportErrorSql)
        + "listed.id), 0), id, name, project FROM (SELECT *, instr(document, '\"outputs\":') AS has_outputs "
          "FROM jobs) AS listed ORDER BY number DESC";
    return [file = m_database.file()]() -> Result<QList<JobOnDisk>> {
        const QList<Database::Row> rows = TRY(Database::readApart(file, sql.c_str(), {}));
        QList<JobOnDisk> jobs;
        for (const Database::Row& row : rows) {
            const Result<JobSummary> job = fromJson<JobSummary>(row[0].toByteArray());
            if (!job) { // Nothing says that its outputs are anywhere else.
                jobs << JobOnDisk{
                    row[3].toString(), row[4].toString().section('\n', 0, 0), row[5].toString(), {}, JobStatus::Failed};
                jobs.last().exportFailed = true;
                continue;
            }
            jobs << JobOnDisk{job->id, job->name, job->project, job->owner, job->status, job->endedAt};
            jobs.last().deletedAt = job->deletedAt;
            if (const QByteArray document = row[1].toByteArray(); !document.isEmpty()) {
                const Result<Job> whole = fromJson<Job>(document);
                jobs.last().exportFailed = !whole || lacksExport(*whole, row[2].toInt());
            }
        }
        return jobs;
    };
}

bool JobStore::exportFailed(const Job& job) const
{
    static const std::string sql = std::string(lastExportErrorSql) + '?';
    return lacksExport(job, m_database.readValue(sql.c_str(), {job.id}).toInt());
}

QList<Job> JobStore::unfinished() const
{
    QList<Job> jobs =
        jobsIn(m_database.read("SELECT document, number FROM jobs WHERE status IN ('queued', 'preparing', "
                               "'running', 'paused', 'stopping') ORDER BY queue_order"));
    jobs.removeIf([](const Job& job) { return job.current().reason.code == ReasonCode::Damaged; });
    return jobs;
}

Time JobStore::lastListed() const
{
    const QVariant summary = m_database.readValue(
        "SELECT summary FROM jobs WHERE iif(json_valid(summary), json_extract(summary, '$.external') "
        "IS NOT 1, 0) ORDER BY number DESC LIMIT 1");
    return summaryIn(summary).listedAt;
}

bool JobStore::hasName(const QString& project, const QString& name) const
{
    const char* sql =
        "SELECT 1 FROM jobs WHERE (name = ?1 OR group_name = ?1) AND project = ?2 AND purge_at IS NULL LIMIT 1";
    return !name.isEmpty() && !m_database.read(sql, {name, project}).isEmpty();
}

bool JobStore::usesSnapshot(const QString& snapshot) const
{
    return !m_database.read("SELECT 1 FROM jobs WHERE snapshot = ? LIMIT 1", {snapshot}).isEmpty();
}

void JobStore::addUse(const QString& id, const ItemKey& item)
{
    m_database.write("INSERT OR IGNORE INTO job_uses VALUES (?, ?, ?, ?)", columnsOf(item) << id);
}

ItemUses JobStore::jobsUsing(const ItemKey& item, const QStringList& among) const
{
    ItemUses uses;
    for (const Database::Row& row :
         m_database.read("SELECT id, jobs.name, jobs.project, status, count(*) OVER () FROM "
                         "job_uses JOIN jobs ON id = job WHERE purge_at IS NULL AND kind = ? "
                         "AND job_uses.name = ? AND job_uses.project = ? AND (? OR jobs.project IN (SELECT value FROM "
                         "json_each(?))) ORDER BY status IN "
                         "('stopped', 'completed', 'failed'), number DESC "
                         "LIMIT 20",
                         columnsOf(item) << among.contains(allProjects) << toJson(among))) {
        uses.jobs << ItemUses::Use{row[0].toString(), row[1].toString(), row[2].toString(),
                                   fromKey<JobStatus>(row[3].toString()).value_or(JobStatus::Queued)};
        uses.jobCount = row[4].toLongLong();
    }
    return uses;
}

void JobStore::setSealedSpec(const QString& id, const QByteArray& sealed)
{
    m_database.write("INSERT OR REPLACE INTO job_secrets VALUES (?, ?)", {id, sealed});
}

QByteArray JobStore::sealedSpec(const QString& id) const
{
    return m_database.readValue("SELECT sealed FROM job_secrets WHERE job = ?", {id}).toByteArray();
}

void JobStore::addSubmission(const Submission& submission)
{
    m_database.write("INSERT INTO submissions VALUES (?, ?, ?)",
                     {submission.key, submission.fingerprint, submission.jobId});
}

std::optional<Submission> JobStore::findSubmission(const QString& key) const
{
    const auto rows = m_database.read("SELECT fingerprint, job FROM submissions WHERE idempotency_key = ?", {key});
    return rows.isEmpty() ? std::nullopt
                          : std::optional(Submission{key, rows[0][0].toByteArray(), rows[0][1].toString()});
}

/// The column `time` gives the order. A status never comes before the one that it follows, whatever the clock has done.
void JobStore::addEvent(const QString& id, const JobEvent& event)
{
    m_database.write("INSERT INTO events (job, time, document) SELECT id, max(?1, ifnull((SELECT time FROM events "
                     "WHERE ?4 AND job = ?3 AND iif(json_valid(document), json_extract(document, '$.kind'), '') = "
                     "'status' ORDER BY time DESC LIMIT "
                     "1), 0)), ?2 FROM jobs WHERE id = ?3",
                     {toEpochMs(event.time), toJson(event), id, event.kind == EventKind::Status});
}

QList<JobEvent> JobStore::events(const QString& id) const
{
    QList<JobEvent> events;
    for (const Database::Row& row :
         m_database.read("SELECT document, time FROM events WHERE job = ? ORDER BY time, number", {id})) {
        if (Result<JobEvent> event = fromJson<JobEvent>(row[0].toByteArray()))
            events << std::move(*event);
        else
            events << JobEvent{.time = fromEpochMs(row[1].toLongLong()),
                               .kind = EventKind::Notice,
                               .level = EventLevel::Warning,
                               .message = Tr::tr("The record of this event is damaged.")};
    }
    return events;
}

void JobStore::saveScan(const TaskKey& key, const ScanProgress& progress)
{
    m_database.write("INSERT OR REPLACE INTO log_scans SELECT id, ?, ?, ?, ?, ? FROM jobs WHERE id = ?",
                     {key.attempt, key.task, progress.bytes, progress.line, progress.found, key.job});
}

ScanProgress JobStore::scan(const TaskKey& key) const
{
    const auto rows =
        m_database.read("SELECT bytes, line, found FROM log_scans WHERE job = ? AND attempt = ? AND task = ?",
                        {key.job, key.attempt, key.task});
    return rows.isEmpty() ? ScanProgress{}
                          : ScanProgress{rows[0][0].toLongLong(), rows[0][1].toLongLong(), rows[0][2].toInt()};
}

void JobStore::addDuration(const QString& likeness, Duration took)
{
    m_database.write("INSERT INTO durations (likeness, milliseconds) VALUES (?, ?)", {likeness, qint64{took.count()}});
    m_database.write("DELETE FROM durations WHERE number IN (SELECT number FROM durations WHERE likeness = ? ORDER BY "
                     "number DESC LIMIT -1 OFFSET 5)",
                     {likeness});
}

QList<Duration> JobStore::durations(const QString& likeness) const
{
    QList<Duration> took;
    for (const Database::Row& row :
         m_database.read("SELECT milliseconds FROM durations WHERE likeness = ?", {likeness}))
        took << Duration(row[0].toLongLong());
    return took;
}

} // namespace ty::server
