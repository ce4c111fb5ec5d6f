#pragma once

#include "app/server/host/JobFiles.h"
#include "app/server/jobs/lifecycle/Transition.h"
#include "app/server/storage/Database.h"
#include "app/server/storage/JobStore.h"

#include <QSet>

namespace ty::server {

/// The record of all jobs: the store, with the unfinished ones also in memory. Every change goes through here, and is
/// announced only once it is on disk.
class JobRepository : public QObject {
    Q_OBJECT
public:
    JobRepository(Database& database, JobStore& store, JobFiles files);

    std::optional<Job> find(const QString& id) const;
    /// Also looks in the trash.
    std::optional<Job> findAnywhere(const QString& id) const;
    Page<Job> list(const JobFilter& filter) const;
    /// The jobs that hold resources.
    const QHash<QString, Job>& started() const { return m_started; }
    QList<Job> startedHere() const;
    /// The unfinished jobs of all clusters, started or not.
    QList<Job> onClusters() const;
    /// A cluster's queue, in order: the urgent jobs, then the rest. Slurm has an order of its own.
    const QList<Job>& waiting(const QString& cluster = localCluster) const;
    qsizetype urgentCount(const QString& cluster = localCluster) const;

    /// Stores a new job, whose one attempt is queued or was imported. If it is known why it will wait, that saves a
    /// second write.
    Job add(const Job& job, const std::optional<Reason>& wait = {});
    /// Stores a change that leaves the status as it is.
    void save(const Job& job);
    /// Stores a waiting job, and gives it this place, which must lie in its own part of the queue.
    void reorder(const Job& job, qsizetype place);
    void addEvent(const QString& id, const JobEvent& event);
    /// Adds an event to the job's current attempt.
    void addNotice(const Job& job, const QString& message, EventLevel level = EventLevel::Info);
    void restore(Job& job);
    /// Removes the job for good, from the list or from the trash.
    void purge(const Job& job);
    /// Calls `step` with each number from 0 up to `count`, in linear time. After every few milliseconds the
    /// changes are stored and other requests get their turn. It ends before the last commit, or with one that has
    /// failed. During a step, waiting() may still have jobs that have left the queue.
    Async<Result<>> changeInSlices(Owner owner, qsizetype count, std::function<void(qsizetype)> step);

signals:
    /// These come before the commit, for what must be stored in the same transaction.
    void adding(const ty::Job& job);
    void saving(const ty::Job& job);
    void moving(const ty::Job& job, ty::JobStatus from);
    void attemptEnded(const ty::Job& job);
    void takenBack(const ty::Job& job);
    /// The job leaves the list, for the trash or for good.
    void removing(const ty::Job& job);
    void purging(const ty::Job& job);

    void changed(const ty::Job& job);
    void eventAdded(const QString& id);
    void removed(const QString& id, const QString& project);
    /// Changes could not be saved, and the memory is back at what the store has.
    void reverted();

private:
    friend class JobController;
    friend class RestoredJobs; ///< It settles a backup while no server runs.

    void apply(const Transition& transition);
    /// `stop` ends the job, unless it has ended.
    Job moveToTrash(const Job& job, const Transition& stop, Duration keptFor);

    void load();
    void changeTogether(const std::function<void()>& change);
    void remember(const Job& job);
    QList<Job>& queueOf(const Job& job);
    void enqueue(const Job& job);
    void dequeue(const Job& job);
    qsizetype placeIn(const QList<Job>& queue, const QString& id);
    void announceRemoval(const Job& job);
    void announce(const Job& job);
    void addSubmissionEvent(const Job& job);

    Database& m_database;
    JobStore& m_store;
    JobFiles m_files;
    QHash<QString, Job> m_started;
    std::map<QString, QList<Job>> m_queues; ///< By cluster.
    QSet<QString> m_waiting;                ///< The ids in all queues.
    qsizetype m_lastPlace = 0;              ///< Where placeIn() last found a job.
    bool m_defersDequeuing = false;
    Time m_lastListed;
};

} // namespace ty::server
