#pragma once

#include "models/domain/cluster/Cluster.h"
#include "models/domain/job/JobStatus.h"
#include "models/domain/job/TrainingProgress.h"
#include "models/domain/spec/JobSpec.h"

namespace ty {

/// One supervised process tree of an attempt.
struct Task {
    QString name;
    JobStatus status = JobStatus::Preparing;
    QString node;
    QList<int> gpus;
    std::optional<qint64> pid;
    std::optional<int> exitCode;
    QString signal; ///< "SIGKILL", if a signal ended it.
    int port = 0;   ///< Where its deployment type has each task listen.

    /// For a table: "0, 1", and "3" or "SIGKILL". A dash if there is nothing to say.
    QString gpuText() const;
    QString exitText() const;
    bool operator==(const Task&) const = default;
};

/// Why there is an attempt.
enum class AttemptOrigin { User, Restart, Retry, Preemption };
constexpr auto enumKeys(AttemptOrigin)
{
    return std::array{"user", "restart", "retry", "preemption"};
}

/// One start of all of a job's tasks.
struct Attempt {
    int number = 1;
    JobStatus status = JobStatus::Queued;
    Reason reason;
    Time queuedAt;
    std::optional<Time> startedAt;
    std::optional<Time> endedAt;
    QList<Task> tasks; ///< Empty until the attempt leaves the queue, or is handed to a cluster.
    QString warning;   ///< From Activate, if the code folder is no longer what the job runs.
    QString health;    ///< The latest warning about the training, such as that its loss has diverged.

    AttemptOrigin origin = AttemptOrigin::User;
    std::optional<Time> notBefore; ///< Of a retry.
    std::optional<Time> runningAt;
    int masterPort = 0;
    bool pauseRequested = false;
    QString decidingTask;              ///< Whose end is the attempt's. Empty is the first.
    std::optional<Time> handedAt;      ///< From then on a cluster may have it, whether or not it has said so.
    QString schedulerId;               ///< What Slurm calls it, or what the names of its Kubernetes objects start with.
    std::optional<Time> expectedStart; ///< As Slurm sees it.
    bool skipsGrace = false;           ///< Its Stop kills at once.
    bool discardsCheckpoints = false;  ///< They are removed once it has stopped.
    /// How long it has run, and held its resources, by its runners' steady clocks. Limits go by these where they are
    /// known.
    std::optional<qint64> ranMs;
    std::optional<qint64> heldMs;
    bool stoppedWithSweep = false; ///< By a Stop of its whole sweep, and not of this job alone.
    bool wasRestored = false;      ///< A cluster had it at a backup that was restored since. No retry follows it.
    /// What the job showed at the end of this attempt. Set when the next attempt begins; until then the job has both.
    QString lastOutput;
    std::optional<TrainingProgress> progress;

    /// `notBefore`, unless the clock has been set back since, which would make the wait longer.
    std::optional<Time> restsUntil() const
    {
        return now() < queuedAt - std::chrono::minutes(1) ? std::nullopt : notBefore;
    }

    std::optional<int> exitCode() const;
    /// "Epoch 3/10 · loss 0.31", or nothing.
    QString figuresText() const;
    bool operator==(const Attempt&) const = default;
};

/// What a list shows of a job, and what the change stream carries.
struct JobSummary {
    QString id;
    QString name;
    QString description;
    QString project;
    QString owner;
    QString cluster;
    QString environment;
    Resources resources; ///< Of all tasks.
    QString gpuType;
    JobStatus status = JobStatus::Queued;
    Reason reason;
    bool stale = false;
    std::optional<int> exitCode;
    int attempt = 1;
    Time createdAt;
    Time listedAt;
    std::optional<Time> startedAt;
    std::optional<Time> endedAt;
    QString lastOutput; ///< The last line that the job printed, as plain text.
    TrainingProgress progress;
    QString group;
    QString groupName;
    QString health;
    int taskCount = 1;
    bool urgent = false;
    bool external = false;
    QString schedulerId;
    bool stoppedWithSweep = false;
    std::optional<Time> deletedAt; ///< Set while it is in the trash.

    /// Of the latest attempt, up to `at` if it has not ended.
    std::optional<Duration> runTime(Time at) const
    {
        return startedAt ? std::optional(endedAt.value_or(at) - *startedAt) : std::nullopt;
    }
    /// A job that is stopping for an urgent one would return, so a Stop still applies to it.
    std::optional<QString> whyNot(JobAction action) const;
    /// Whether this is the row that stands for a sweep's jobs.
    bool isSweep() const { return !group.isEmpty() && id == group; }
    /// "Epoch 3/10 · 4 min left", or nothing.
    QString progressText(Time at) const;
    /// How far a running job is, or the result of a completed one. Else their last output, and of others the reason.
    QString progressOrReason(Time at = now()) const;
    bool operator==(const JobSummary&) const = default;
};

struct Job {
    QString id;
    QString owner;
    Time createdAt;
    Time listedAt; ///< What lists go by: `createdAt`, or later if that would put it before an earlier submission.
    JobSpec spec;
    QList<Attempt> attempts; ///< Never empty. The last one gives the job its status.
    QString lastOutput;
    QString commandLine;
    QString workFolder;
    QString outputFolder;
    QString checkpointFolder;
    TrainingProgress progress;
    QString group; ///< The id of the sweep that it is part of.
    QString groupName;
    QString account;       ///< On a team server, the Unix account that it runs as.
    QString clusterFolder; ///< Its folder on its cluster.
    bool stale = false;    ///< Its cluster cannot be reached, so this is only what was last known.
    bool external = false; ///< Was started with plain sbatch. Trainyard only watches it, and can stop it.

    EngineKind engine = EngineKind::Local;
    /// The name that its own was made from, if the user gave none: `train` for `train`, `train-2` and `train-3`.
    QString series;
    QString rerunOf;               ///< The id of the job that it repeats.
    std::optional<Time> deletedAt; ///< Set while it is in the trash.
    std::optional<Time> purgeAt;   ///< When the trash removes it for good.
    QString volume;                ///< On Kubernetes, the claim that has its folder. Empty without one.

    const Capabilities& capabilities() const { return capabilitiesOf(engine); }
    Attempt& current() { return attempts.last(); }
    const Attempt& current() const { return attempts.last(); }
    JobStatus status() const { return current().status; }
    /// The attempts since the job was last submitted or activated.
    QList<Attempt> sinceActivation() const;
    /// Since it last left the queue.
    int restartsUsed() const;
    /// The number of the attempt with which it did so. Restarts keep the resources that it got then.
    int firstOfRestarts() const { return current().number - restartsUsed(); }
    int retriesUsed() const;
    JobSummary summary() const;
    bool operator==(const Job&) const = default;
};

/// Where an output that has a destination is copied: by default a folder for the job there, and one for the output in
/// that.
QString exportPlaceOf(const Job& job, const Output& output);

/// A checkpoint's path below the folder that it lies in, with `output/` in front if that is the job's outputs.
QString checkpointName(const Job& job, const QString& path);

/// One task of one attempt of one job.
struct TaskKey {
    QString job;
    int attempt = 1;
    QString task;

    QString toString() const { return job + '-' + QString::number(attempt) + '-' + task; }
};

struct StopOptions {
    bool now = false; ///< With no time to save. This also applies to a job that is already stopping.
    bool discardCheckpoints = false;
    QString note; ///< For the event history.
};

enum class EventKind { Status, Log, Notice, Health };
constexpr auto enumKeys(EventKind)
{
    return std::array{"status", "log", "notice", "health"};
}

enum class EventLevel { Info, Warning, Error };
constexpr auto enumKeys(EventLevel)
{
    return std::array{"info", "warning", "error"};
}

struct JobEvent {
    Time time;
    int attempt = 1;
    EventKind kind = EventKind::Status;
    EventLevel level = EventLevel::Info;
    std::optional<JobStatus> status;
    QString message;
    QString task;
    std::optional<qint64> line; ///< In that task's log, from 1.
    QString code;               ///< Of a warning about the training's health.

    bool operator==(const JobEvent&) const = default;
};

/// What deleting a job would remove, and what of the user's it would leave.
struct Footprint {
    qint64 logBytes = 0;
    qint64 outputBytes = 0;
    qint64 checkpointBytes = 0;
    qint64 codeBytes = 0;
    QStringList kept;
};

template <class T>
struct Page {
    QList<T> items;
    std::optional<QString> next;
};

} // namespace ty
