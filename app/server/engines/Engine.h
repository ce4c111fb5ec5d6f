#pragma once

#include "app/common/protocol/Launch.h"
#include "app/server/engines/AttemptObservation.h"
#include "app/server/engines/ClusterConnection.h"
#include "app/server/host/JobFiles.h"
#include "models/domain/queue/Queue.h"

#include <QSet>

namespace ty::server {

/// What a task gets and the job's record must not show.
struct AttemptInputs {
    run::Secrets secrets;
    JobSpec unmaskedSpec;
    QStringList readableJobs; ///< The owner's other jobs in whose folders the spec names a path.
    QStringList urgentAhead;  ///< The cluster's ids of the urgent jobs that wait there.
};

/// A job as it is stored. An engine gets nothing that is not on disk yet, so a crash never loses track of what it did.
struct AttemptOrder {
    Job job;
    std::function<Result<AttemptInputs>()> inputs; ///< Only for the main thread.
    ExternalFiles external;
};

/// The part of a job that an engine must act on: the attempt, Stop and Pause.
inline auto intentOf(const Job& job)
{
    return std::tuple(job.current().number, job.status() == JobStatus::Stopping, job.current().pauseRequested,
                      job.current().skipsGrace);
}

/// What an attempt must have stored before its engine may start it.
struct Assignment {
    QList<Task> tasks;
    int masterPort = 0;
    QString schedulerId; ///< Empty if the cluster chooses it.
    QString volume;
};

/// Something that a cluster still has of a job. It is stored until the engine has released it.
struct AttemptHandle {
    QString id;     ///< Only its engine knows what this means.
    QString folder; ///< Set if the job's files are to go too.

    bool operator==(const AttemptHandle&) const = default;
};

/// The machine of an engine whose jobs Trainyard's scheduler places.
class Host {
public:
    virtual ~Host() = default;

    /// Total capacity; reservations are not subtracted.
    virtual Machine machine() const = 0;
    /// Ports on which tasks can listen, and none of `taken`.
    virtual QList<int> freePorts(qsizetype count, const QSet<int>& taken) const = 0;
    /// The compute processes on each GPU, whoever started them.
    virtual Deferred<QMap<int, QList<GpuProcess>>> gpuProcesses() const = 0;
};

/// The queue of a cluster that has its own. `known` is Trainyard's unfinished jobs there, of all members.
class RemoteQueue {
public:
    struct Move {
        Member member;
        QString schedulerId;
        QueueMove where;            ///< Other jobs go by the cluster's ids too.
        bool followsUrgent = false; ///< Then `where` counts only if no other job is urgent.
    };

    virtual ~RemoteQueue() = default;

    /// As of the engine's last refresh().
    virtual Queue view(const Member& reader, const QList<Job>& known, qsizetype limit) const = 0;
    /// Gives the job's new place from 1, or 0 if it no longer waits.
    virtual Call<qsizetype> move(const Move& move, const QList<Job>& known) = 0;
};

/// The cluster's ids of those jobs that are urgent and queued.
inline QStringList urgentIdsAmong(const QList<Job>& jobs)
{
    QStringList ids;
    for (const Job& job : jobs) {
        if (job.spec.isUrgent() && job.status() == JobStatus::Queued)
            ids << job.current().schedulerId;
    }
    return ids;
}

/// Runs jobs in one place: on the server's computer, or on one cluster as one account. An engine gets orders and
/// reports observations. It never changes a job; the JobController does.
class Engine : public QObject {
    Q_OBJECT

public:
    ClusterConnection& connection() const { return *m_connection; }
    const ClusterStatus& status() const { return m_connection->status(); }
    const Capabilities& capabilities() const { return capabilitiesOf(status().engine); }

    // Before a job exists. `account` is the member's on the server.

    /// What `~` stands for in the job's parameters and variables.
    virtual QString homeOf(const Account& account) const { return account.home(); }
    /// Gives a resolved spec's paths the meaning that they have where it runs.
    virtual JobSpec localized(const JobSpec& spec, const Account& /*account*/) const { return spec; }
    /// Why the spec can never run here, as far as that is known without asking the cluster.
    virtual QList<FieldError> validate(const JobSpec& spec, const Member& member, const Account& account) const = 0;
    /// Asks the cluster about the spec's paths.
    virtual Call<> checkPaths(const JobSpec& /*spec*/) const { return Call<>::of({}); }
    virtual QString warning(const JobSpec& /*spec*/) const { return {}; }
    /// What the cluster would be sent, for a person to read.
    virtual QString preview(const JobSpec& /*spec*/) const { return {}; }
    /// Where a new job's files will be. Empty if that is on the server's own disk.
    virtual QString folderFor(const QString& /*jobId*/) const { return {}; }

    // Attempts.

    /// How many more waiting jobs it takes now. The scheduler decides that for an engine that has a host().
    virtual qsizetype openSlots() const { return 0; }
    virtual Assignment assign(const Job& /*job*/) const { return {}; }
    /// Starts, stops or pauses the attempt to match the order, and observes it until forget(). Idempotent, also across
    /// restarts of the server: an attempt that was launched is found, and never launched twice.
    virtual void ensure(const AttemptOrder& order) = 0;
    /// The job has ended, or has been deleted.
    virtual void forget(const QString& jobId) = 0;
    /// What would have to be released if the job's attempt were given up now. Empty if nothing.
    virtual QString handleOf(const Job& /*job*/) const { return {}; }
    /// Tries until it works, and then emits released().
    virtual void release(const AttemptHandle& /*handle*/) {}

    // Access. All but the local engine must be connected.

    /// The account through which the job's files are read.
    virtual std::shared_ptr<const Account> files(const Job& job) const = 0;
    /// The run folder of a running task, as a terminal or a tunnel gets into it.
    virtual Result<TaskFolder> exec(const Job& job, const TaskKey& task) const = 0;
    /// Brings status().nodes and queue() up to date. However many ask, the cluster is asked once in a while.
    virtual Call<> refresh() { return Call<>::of({}); }
    /// The names of the nodes that a task's `node` stands for.
    virtual QStringList nodesIn(const QString& node) const { return {node}; }
    /// Null unless the capabilities say `placesJobs`.
    virtual Host* host() { return nullptr; }
    /// Null unless the capabilities say `ownsQueue`.
    virtual RemoteQueue* queue() { return nullptr; }

signals:
    void observed(const ty::server::AttemptObservation& observation);
    void logGrew(const QString& jobId);
    void samplesGrew(const QString& jobId);
    void released(const ty::server::AttemptHandle& handle);
    /// openSlots() or the host's machine may have changed.
    void capacityChanged();
    /// All external jobs that the cluster has, whether or not they are listed.
    void discovered(const QList<ty::server::DiscoveredJob>& jobs);
    /// An external job has turned out to be no job of its own.
    void dissolved(const QString& jobId);

protected:
    explicit Engine(std::unique_ptr<ClusterConnection> connection) : m_connection(std::move(connection)) {}

private:
    std::unique_ptr<ClusterConnection> m_connection;
};

/// What an engine for a cluster is made with.
struct EngineSetup {
    QString cluster;
    const Account& local; ///< Whose ssh or kubectl it uses.
    JobFiles files;
    QString runnerProgram;
};

} // namespace ty::server
