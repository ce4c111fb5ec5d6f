#pragma once

#include "app/server/storage/Database.h"
#include "models/domain/access/Member.h"
#include "models/domain/job/Job.h"
#include "models/domain/library/LibraryItem.h"
#include "models/domain/queue/Usage.h"

namespace ty::server {

struct JobFilter {
    QString name;
    QString project;
    QList<JobStatus> statuses;
    qint64 before = std::numeric_limits<qint64>::max(); ///< The `next` of the page before.
    int limit = 100;
    QString group;                  ///< Its id or its name.
    QStringList among{allProjects}; ///< The projects that the reader sees.
    QString series;                 ///< The jobs and sweeps that have this name, or one that was made from it.
    bool deleted = false;           ///< Lists the trash instead.
};

/// Enough of a job to choose among all of them.
struct JobHeading {
    QString id;
    QString name;
    QString owner;
    QString templateName;
    JobStatus status = JobStatus::Queued;
    ReasonCode reason = ReasonCode::Unknown;
    Time createdAt;
};

/// What makes a repeated submission recognisable.
struct Submission {
    QString key;
    QByteArray fingerprint;
    QString jobId;
    QString series; ///< For Job::series.
};

/// How far a log has been searched for errors.
struct ScanProgress {
    qint64 bytes = 0;
    qint64 line = 1;
    int found = 0;
};

/// The tables of jobs. A damaged record harms no other. Reads throw if the file is damaged, and leave out the trash
/// unless they say otherwise.
class JobStore {
public:
    explicit JobStore(Database& database) : m_database(database) {}

    void insert(const Job& job);
    void update(const Job& job);
    void moveToEndOfQueue(const QString& id);
    void moveBefore(const QString& id, const QString& other);
    /// Stores a job that has gone into the trash, or has come out of it.
    void updatePlace(const Job& job);
    /// Also notes that the job's folder is still to be removed.
    void remove(const QString& id);
    QStringList foldersToRemove() const;
    void markFolderRemoved(const QString& id);

    std::optional<Job> find(const QString& id) const;
    std::optional<Job> findDeleted(const QString& id) const;
    /// The jobs whose time in the trash is over.
    QStringList dueForPurge(Time at) const;
    std::optional<Time> nextPurgeAfter(Time at) const;
    qint64 countDeleted(const QString& project) const;
    /// Whether a cluster has yet to confirm that it has cancelled the job, which was deleted before it had ended.
    bool awaitsCancel(const QString& id) const;
    /// Newest first.
    Page<Job> list(const JobFilter& filter) const;
    /// A JSON array of summaries, newest first. Moves `before` on, and gives nothing past the last.
    std::optional<QByteArray> summaries(qint64& before, const QStringList& among) const;
    /// Of these projects, newest first.
    /// It reads every job, so this gives the work for another thread.
    std::function<Result<QList<JobHeading>>()> headings(const QStringList& among) const;
    /// Of every job, also in the trash, without `bytes`. This gives the work for another thread too.
    std::function<Result<QList<JobOnDisk>>()> jobsOnDisk() const;
    /// The jobs that have a folder on a cluster, also in the trash. This too is work for another thread.
    std::function<Result<QList<Job>>()> everOnClusters() const;
    /// Whether the job's folder may hold the only copy of outputs that were to be exported.
    bool exportFailed(const Job& job) const;
    /// In the order of the queue, once the urgent ones are put first.
    QList<Job> unfinished() const;
    /// The `listedAt` of the newest submission.
    Time lastListed() const;
    /// Whether a job or a sweep has it.
    bool hasName(const QString& project, const QString& name) const;
    /// The jobs in the trash count too.
    bool usesSnapshot(const QString& snapshot) const;

    void addUse(const QString& id, const ItemKey& item);
    /// Unfinished jobs first, and then the newest.
    ItemUses jobsUsing(const ItemKey& item, const QStringList& among = {allProjects}) const;

    /// The encrypted values of the job's sensitive parameters.
    void setSealedSpec(const QString& id, const QByteArray& sealed);
    QByteArray sealedSpec(const QString& id) const;

    void addSubmission(const Submission& submission);
    std::optional<Submission> findSubmission(const QString& key) const;

    void addEvent(const QString& id, const JobEvent& event);
    QList<JobEvent> events(const QString& id) const;

    /// Only the last five of each likeness are kept. They outlive their jobs.
    void addDuration(const QString& likeness, Duration took);
    QList<Duration> durations(const QString& likeness) const;

    void saveScan(const TaskKey& key, const ScanProgress& progress);
    ScanProgress scan(const TaskKey& key) const;

private:
    /// The rows have a document and its number.
    QList<Job> jobsIn(const QList<Database::Row>& rows) const;
    /// What the other columns say of a job whose document is damaged.
    Job remainsOf(const QVariant& number) const;

    Database& m_database;
};

} // namespace ty::server
