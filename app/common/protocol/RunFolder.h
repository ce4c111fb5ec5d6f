#pragma once

#include "app/common/protocol/Launch.h"
#include "app/common/system/File.h"
#include "app/common/system/Process.h"

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

// The contract between a runner and the server; docs/architecture.md describes it. Members may be added, and readers
// ignore those they do not know. Any other change needs a new version, and the server must go on reading the old.
namespace ty::run {

/// What `stop` holds if the task gets no time to save. Otherwise it is empty.
inline constexpr const char* stopAtOnce = "now";

/// The files of one task of one attempt.
struct RunFolder {
    std::string path;

    // Written by the server.
    std::string launch() const { return path + "/launch.json"; }
    std::string stop() const { return path + "/stop"; }
    std::string pause() const { return path + "/pause"; }
    // Written by the runner.
    std::string claim() const { return path + "/claim.json"; }
    std::string events() const { return path + "/events.jsonl"; }
    std::string progress() const { return path + "/progress.json"; }
    std::string log() const { return path + "/log"; }
    std::string lineIndex() const { return path + "/log.index"; }
    std::string logTimes() const { return path + "/log.times"; }
    /// Paths, each ended by a zero byte.
    std::string eventFiles() const { return path + "/event-files"; }
    /// The event file at the full path `original` as the attempt left it, since a later attempt may clear its folder.
    std::string keptEventFile(const std::string& original) const { return path + "/kept" + original; }
    /// The same for the other files that may hold results, and for checkpoints in folders that other runs use too.
    std::string resultFiles() const { return path + "/result-files"; }
    std::string checkpointFiles() const { return path + "/checkpoint-files"; }
    /// What has been read from the event files and the result files.
    std::string store() const { return path + "/store"; }
    std::string pythonEnvironment() const { return path + "/python/environment"; }
    /// The files and folders that the task's Pythons have made, each ended by a zero byte.
    std::string pythonWrites() const { return path + "/python/written"; }
    std::string pythonDefaults() const { return path + "/python/args.json"; }
    /// What is appended to the command, each ended by a zero byte.
    std::string resumeArguments() const { return path + "/resume"; }
    /// The copies in the checkpoint folder that `checkpoints.from` has brought, each ended by a zero byte.
    std::string firstCheckpoint() const { return path + "/first-checkpoint"; }
    std::string guardedFiles() const { return path + "/guarded"; }
    std::string samples() const { return path + "/samples"; }
    std::string result() const { return path + "/result.json"; }
    /// The time at which someone last typed in a session, or used a tool in the job.
    std::string activity() const { return path + "/activity"; }
    std::string paused() const { return path + "/paused"; }
    std::string reserve() const { return path + "/reserve"; }

    // For the other runners of the attempt.
    std::string attempt() const { return path.substr(0, path.rfind('/')); }
    std::string ready() const { return path + "/ready"; }
    std::string chosenCheckpoint() const { return attempt() + "/checkpoint"; }
    std::string exit() const { return path + "/exit.json"; }
    std::string verdict() const { return attempt() + "/verdict.json"; }
    /// The verdict that a task which is apart would have written. The first task's sidecar takes one of them.
    std::string wish() const { return path + "/wish.json"; }
    /// On a cluster: the runner has ended without a result.
    std::string lost() const { return path + "/lost"; }

    /// The folder that holds all of the job's attempts.
    std::string attempts() const { return attempt().substr(0, attempt().rfind('/')); }
    /// The same task's.
    RunFolder inAttempt(int number) const
    {
        return {attempts() + '/' + std::to_string(number) + path.substr(path.rfind('/'))};
    }
};

/// `log.index` holds one 64-bit number for each full block of the log: the line feeds up to the end of that block.
constexpr std::int64_t indexBlockBytes = 128 << 10;

/// Counts a log as it is written.
struct LineCount {
    std::int64_t bytes = 0;
    std::int64_t lines = 0;

    /// Gives what `log.index` gains by these bytes.
    std::string take(std::string_view written);
};

/// A record of `log.times`: the log's bytes from this offset on were written at about this time.
struct LogTime {
    std::int64_t offset = 0;
    std::int64_t timeMs = 0;
};

/// The exit code of the `view` verb where the system allows no network namespace.
constexpr int noPrivateNetwork = 125;

/// Only one runner can create this file, which is what makes starting a runner twice harmless.
struct Claim {
    int version = formatVersion;
    sys::ProcessId runner;
    std::string cgroup;
    bool canPause = true; ///< The released server pauses no runner without this.
    std::string node;     ///< On a cluster, as are the GPUs.
    std::vector<int> gpus;
};

enum class EventType {
    Unknown,
    Started,
    StartFailed,
    TimeLimit,
    OutputBlocked,
    OutputResumed,
    Notice,
    Warning,
    Exporting,
    ExportFailed,
    CostLimit,
    BackgroundFailed
};

struct Event {
    std::int64_t timeMs = 0;
    EventType type = EventType::Unknown;
    pid_t pid = 0;
    int error = 0; ///< The errno of a failed exec.
    std::string message;
    std::string stage; ///< Of a failed start: "data", "image", "environment", or empty.
};

/// What the preparation is busy with.
struct Progress {
    std::string message;
    double fraction = -1; ///< Negative if unknown.

    bool operator==(const Progress&) const = default;
};

/// Why the runner ended the task, if it did.
enum class EndCause { Itself, StopRequest, TimeLimit, RunnerSignalled, CostLimit, PeerFailed, WorkDone, Idle };

/// How an attempt ends, for all of its tasks.
struct Verdict {
    EndCause cause = EndCause::PeerFailed;
    bool restarts = false;

    EndCause causeForOthers() const { return cause == EndCause::RunnerSignalled ? EndCause::PeerFailed : cause; }
};

struct TaskResult {
    std::int64_t timeMs = 0;
    EndCause cause = EndCause::Itself;
    int exitCode = -1; ///< -1 if it did not exit.
    int signal = 0;
    bool outOfMemory = false;              ///< The kernel killed a process for want of memory as the task ended.
    std::int64_t exitedAtMs = 0;           ///< Of the command.
    std::int64_t ranMs = 0;                ///< 0 if the task was not started.
    std::int64_t heldMs = 0;               ///< With the preparation and the exports.
    EndCause teamCause = EndCause::Itself; ///< The verdict's.
    bool restarts = false;                 ///< The runner has claimed the next attempt.
    bool wasKilled = false;                ///< A process outlasted the grace time.

    bool isSuccess() const { return cause == EndCause::WorkDone || (cause == EndCause::Itself && exitCode == 0); }
};

/// One line of JSON, for Launch, Secrets, Claim, Event, Progress, Verdict, TaskResult, and what Cluster.h and Pod.h
/// have.
template <class T>
std::string serialize(const T& value);
template <class T>
std::optional<T> parse(std::string_view text);

template <class T>
std::optional<T> read(const std::string& path)
{
    return parse<T>(sys::readSmallFile(path).value_or(""));
}

/// Throws if the folder has no launch that this runner understands.
Launch readLaunch(const RunFolder& folder);

/// Reads one line, and not a byte more. Throws if that is not the secrets.
Secrets readSecrets(int fd);

void appendEvent(const RunFolder& folder, Event event);

std::int64_t wallClockMs();

} // namespace ty::run
