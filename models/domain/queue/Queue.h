#pragma once

#include "models/domain/access/Member.h"
#include "models/domain/cluster/Cluster.h"
#include "models/domain/job/Job.h"
#include "models/domain/job/JobStatus.h"
#include "models/domain/queue/QueueRules.h"

namespace ty {

/// Within the job's own part of the queue: the urgent jobs, or the rest.
enum class QueueStep { Top, Up, Down, Bottom };
constexpr auto enumKeys(QueueStep)
{
    return std::array{"top", "up", "down", "bottom"};
}

/// One of the three is given. Beside another job, a job becomes as urgent as that one.
struct QueueMove {
    std::optional<QueueStep> to;
    QString before;
    QString after;
};

struct QueueEntry {
    int place = 1;
    QString id;
    QString name;
    QString project;
    QString owner;
    bool urgent = false;
    Resources resources;
    QString gpuType;
    Reason reason; ///< Without the place in the queue.
    Time queuedAt;
    std::optional<Duration> timeLimit;
    std::optional<Time> startsAt;
    QString schedulerId;
    QString partition;
    bool movable = true; ///< Whether Slurm lets the reader's account move it.

    /// Of another project's job only the size and the place are told. Another user's job on Slurm has no id either.
    bool isForeign() const { return id.isEmpty(); }
    /// "14:05", "Now" or "Unknown"
    QString startText(Time at) const;
};

/// The time for which a job holds its resources, or is expected to.
struct Booking {
    QString id;
    QString name;
    JobStatus status = JobStatus::Queued;
    bool urgent = false;
    QList<int> gpus;
    Time from;
    std::optional<Time> to;
    QString project;
};

struct Queue {
    QString cluster;
    Time at;
    bool paused = false;
    QueuePolicy policy;
    Machine machine;
    int urgentJobs = 0;
    std::optional<Time> waitingSince; ///< Of the job that has waited longest.
    QList<QueueEntry> items;          ///< The first of `machine.waitingJobs`.
    QList<Booking> timeline;
    EngineKind engine = EngineKind::Local;

    const Capabilities& capabilities() const { return capabilitiesOf(engine); }
    QString note; ///< How far the reader's account may reorder a Slurm queue.

    void hideFrom(const Member& reader);
};

/// A task that holds part of a node.
struct NodeTask {
    QString id; ///< Of its job.
    QString name;
    QString project;
    QString owner;
    QString task;
    JobStatus status = JobStatus::Running;
    Resources resources;
    QList<int> gpus;
    Time since;

    /// The tasks of its present attempt, in their order.
    static QList<NodeTask> of(const Job& job);
};

struct NodeReport {
    QString cluster;
    Machine machine;
    QList<NodeTask> tasks;
    // Of a node of Slurm's.
    QString state;
    QString reason;
    QStringList partitions;
    QStringList features;

    void hideFrom(const Member& reader);
    const NodeTask* holderOf(int gpu) const;
    /// "In use", "Used outside", "Withdrawn" or "Free"
    static QString stateOf(const Gpu& gpu);
    /// The job and its task, or the outside processes.
    QString userOf(const Gpu& gpu) const;
};

struct GpuChange {
    GpuMode mode = GpuMode::Normal;
};

} // namespace ty
