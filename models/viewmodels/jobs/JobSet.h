#pragma once

#include "models/domain/job/Job.h"

#include <QHash>
#include <QObject>
#include <QSet>
#include <QTimer>

#include <memory>

namespace ty {

/// The jobs and sweeps at one moment. A copy costs nothing, and another thread may read it.
struct JobShelf {
    struct Sweep {
        int slot = -1;
        QList<int> members;
    };

    /// A job keeps its slot, and no other ever gets it. That of a deleted job is null.
    QList<std::shared_ptr<const JobSummary>> jobs;
    QHash<QString, Sweep> sweeps;

    const JobSummary& at(int slot) const { return *jobs.at(slot); }
    /// The sweep of a job that has one, and else the job.
    const JobSummary& headOf(const JobSummary& job) const;
    QList<const JobSummary*> membersOf(const QString& group) const;
};

/// Every job, as the change stream tells of them, and a summary of each sweep. Changes that come in quick succession
/// are taken together.
class JobSet : public QObject {
    Q_OBJECT

public:
    explicit JobSet(QObject* parent = nullptr);

    /// A snapshot's pages show as they come. At its end, the jobs that it has not had are removed.
    void beginListing();
    void addPage(const QList<JobSummary>& jobs);
    void endSnapshot();
    void put(const JobSummary& job);
    void remove(const QString& id);
    /// Applies the changes that wait.
    void settle();
    /// Moves the run times on. While the server is away, nobody calls this, and they stand still.
    void setClock(Time time);

    const JobShelf& shelf() const { return m_shelf; }
    /// -1 if there is no such job.
    int slotOf(const QString& id) const { return m_slots.value(id, -1); }
    const JobSummary* find(const QString& id) const { return m_shelf.jobs.value(slotOf(id)).get(); }
    bool isGone(int slot) const { return !m_shelf.jobs.at(slot) || m_leaving.contains(slot); }
    /// An empty project is all of them, and no statuses are all of them.
    int count(const QList<JobStatus>& statuses, const QString& project = {}) const;
    QList<const JobSummary*> staleJobs() const;
    /// Whether a snapshot has come to its end.
    bool isWhole() const { return m_isWhole; }
    Time clock() const { return m_clock; }

signals:
    /// Deleted jobs are among them, and can be read until this returns.
    void changed(const QList<int>& slotNumbers);
    /// The run times of these have moved on.
    void ticked(const QList<int>& slotNumbers);
    void countsChanged();

private:
    void settleSoon();
    void store(JobSummary job);
    void drop(const QString& id);
    void summarize(const QString& group);
    void tally(const JobSummary& job, int slot, int change);
    void announce();

    JobShelf m_shelf;
    QHash<QString, int> m_slots;
    QSet<QString> m_texts; ///< Those that many jobs have alike are kept once.
    QSet<int> m_ticking;
    QSet<int> m_stale;
    QMap<std::pair<QString, JobStatus>, int> m_counts; ///< By project and status.
    Time m_clock = now();
    std::vector<bool> m_unconfirmed; ///< By slot, during a snapshot.

    QList<std::variant<JobSummary, QString>> m_waiting; ///< A job, or the id of a deleted one.
    QTimer m_rest;
    QSet<int> m_changed;
    QSet<int> m_leaving;
    QSet<QString> m_changedSweeps;
    bool m_haveCountsChanged = false;
    bool m_isWhole = false;
};

} // namespace ty
