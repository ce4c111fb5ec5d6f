#pragma once

#include "app/common/protocol/RunFolder.h"
#include "models/domain/job/Job.h"

#include <variant>

namespace ty::server {

/// What is known of one task. Each report holds all the facts so far, so a lost one does no harm.
struct TaskReport {
    enum class End {
        Recorded, ///< The runner wrote `result`.
        RunnerLost,
        Rebooted,
        NoRunner, ///< See `problem`.
    };

    QString jobId;
    std::string launchId;
    std::vector<run::Event> events;
    run::Progress progress;
    bool isPaused = false;
    /// How the task ended, while its runner still waits for the other tasks.
    std::optional<run::TaskResult> exit;
    /// Set only once no process of the task is left.
    std::optional<End> end;
    run::TaskResult result;
    QString problem;

    // From a cluster.
    QString node;
    QList<int> gpus;
    bool isSuspended = false;
    std::optional<Reason> imposed; ///< Why the whole job has ended, whatever its tasks made of that.

    const run::Event* find(run::EventType type) const
    {
        const auto found = std::ranges::find(events, type, &run::Event::type);
        return found == events.end() ? nullptr : &*found;
    }

    /// Marks the runner as lost at `time`, unless the task's end is known.
    void endAsLost(Time time)
    {
        if (end)
            return;
        end = End::RunnerLost;
        result.timeMs = toEpochMs(time);
    }
};

/// From the text of `events.jsonl`, whose last line may be unfinished.
std::vector<run::Event> eventsIn(const std::string& lines);

/// What an engine can see of an attempt. Each may be reported any number of times, and counts once.
namespace seen {

struct Reachability {
    bool isStale = false; ///< The cluster cannot be reached, so the status is only what was last known.
};

/// The cluster has the attempt, under this id.
struct Accepted {
    QString schedulerId;
    QString notice;
};

struct Waiting {
    Reason reason;
    std::optional<EventLevel> event; ///< Set if a new reason also belongs in the job's history.
    std::optional<Time> expectedStart;
};

/// The attempt has its nodes.
struct Placed {
    Time time;
    QStringList nodes; ///< In the order of the tasks. Empty if only their runners can tell.
};

/// The cluster has given up a waiting attempt, which gets another turn.
struct Returned {
    Reason reason;
    Duration rest{};
};

/// The attempt has ended without having had its nodes.
struct NeverStarted {
    Reason reason;
};

struct Tasks {
    QList<TaskReport> reports; ///< In the order of the tasks. A task that has not been heard of has no launch id.

    bool haveAllEnded() const
    {
        return std::ranges::all_of(reports, [](const TaskReport& report) { return report.end.has_value(); });
    }
};

/// For the job's history, which gets each message once.
struct Notice {
    QString message;
    EventLevel level = EventLevel::Info;
    Time time;
};

// An external job has no runner, so its engine says itself how it is.

struct ExternalRun {
    QString nodes;
    Time since;
    std::optional<bool> isSuspended;
};

struct ExternalOutput {
    QString lastLine;
};

struct ExternalRequeue {
    Reason reason;
    QString schedulerId;
};

struct ExternalEnd {
    JobStatus status = JobStatus::Failed;
    Reason reason;
    Time time;
    std::optional<int> exitCode;
    QString signal;
};

} // namespace seen

using Seen = std::variant<seen::Reachability, seen::Accepted, seen::Waiting, seen::Placed, seen::Returned,
                          seen::NeverStarted, seen::Tasks, seen::Notice, seen::ExternalRun, seen::ExternalOutput,
                          seen::ExternalRequeue, seen::ExternalEnd>;

/// It is dropped if the job has moved on to another attempt, or the attempt to another id.
struct AttemptObservation {
    QString jobId;
    int attempt = 1;
    QString schedulerId; ///< Empty if the observation holds under any id.
    Seen what;
};

/// Where an external job writes. `key` tells the job from any other, though the cluster's ids come round again.
struct ExternalFiles {
    QString key;
    QString output;
    QString errors;

    bool operator==(const ExternalFiles&) const = default;
};

/// A job that the account has started on its cluster without Trainyard.
struct DiscoveredJob {
    ExternalFiles files;
    QString schedulerId;
    Time submittedAt;
    Reason reason;
    JobSpec spec; ///< Without a project. Its name may be taken.
};

Reason stoppedBeforeStart();
Reason suspendedReason();
/// A task's reason, as that of a job with several.
Reason failureOf(const QString& task, const Reason& reason);

} // namespace ty::server
